//! A block of front matter, and its values.

use serde_json::Value;

use super::block::FencedBlock;
use super::key::{YamlKey, keys_of};
use super::syntax::Vocabulary;
use crate::format::yaml::{self, YamlError};
use crate::model::limits::{FRONT_MATTER_BYTES, FRONT_MATTER_KEYS};
use crate::model::{Code, Diagnostic, JsonObject};

pub struct FrontMatter<'a> {
    pub block: FencedBlock<'a>,
    /// In the order of the file. A name may stand twice.
    pub keys: Vec<YamlKey<'a>>,
}

/// A key with its value.
pub struct Property<'a> {
    pub name: String,
    pub value: Value,
    /// `None` for a key in a form of YAML that takes a parser to see.
    pub key: Option<&'a YamlKey<'a>>,
    /// False if the value is no YAML, and was taken as typed.
    pub is_yaml: bool,
}

impl<'a> FrontMatter<'a> {
    /// Fails on a block that never ends, or is past a limit.
    pub fn of(block: FencedBlock<'a>, vocabulary: &dyn Vocabulary) -> Result<Self, Diagnostic> {
        if !block.is_closed {
            return Err(Diagnostic::new(
                block.line,
                "the front matter never ends",
                "Close it with a `---` line",
            ));
        }
        if block.yaml.len() > FRONT_MATTER_BYTES {
            return Err(past_limit(
                &block,
                &format!("has more than {} MiB", FRONT_MATTER_BYTES >> 20),
            ));
        }
        let keys = keys_of(&block, vocabulary);
        check_key_count(&block, keys.len())?;
        Ok(Self { block, keys })
    }

    /// Returns the keys with their values, in the order of the file. Fails only past a limit.
    pub fn properties(&self) -> Result<Vec<Property<'_>>, Diagnostic> {
        if let Some(object) = yaml::read_plain(self.block.yaml) {
            return Ok(self.properties_in(object));
        }
        match yaml::read(self.block.yaml) {
            Ok(Value::Object(object)) => {
                check_key_count(&self.block, object.len())?;
                Ok(self.properties_in(object))
            }
            Err(limit @ YamlError::TooManyAliases) => {
                Err(past_limit(&self.block, &limit.to_string()))
            }
            _ => self.keys.iter().map(read_alone).collect(),
        }
    }

    fn properties_in(&self, object: JsonObject) -> Vec<Property<'_>> {
        let property = |(name, value): (String, Value)| Property {
            key: self.keys.iter().find(|key| key.name == name),
            name,
            value,
            is_yaml: true,
        };
        object.into_iter().map(property).collect()
    }
}

fn read_alone<'a>(key: &'a YamlKey<'a>) -> Result<Property<'a>, Diagnostic> {
    let yaml_value = key.yaml_value()?;
    Ok(Property {
        name: key.name.into(),
        is_yaml: yaml_value.is_some(),
        value: yaml_value.unwrap_or_else(|| key.typed_value()),
        key: Some(key),
    })
}

fn check_key_count(block: &FencedBlock, count: usize) -> Result<(), Diagnostic> {
    if count > FRONT_MATTER_KEYS {
        return Err(past_limit(
            block,
            &format!("has more than {FRONT_MATTER_KEYS} keys"),
        ));
    }
    Ok(())
}

fn past_limit(block: &FencedBlock, what: &str) -> Diagnostic {
    let fix = "Shorten it, or move its data to a file of its own";
    Diagnostic::new(block.line, format!("the front matter {what}"), fix)
        .with_code(Code::LimitExceeded)
}

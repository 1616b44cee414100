//! Reads the values of front matter.

use std::slice;

use serde_json::Value;

use super::block::FrontMatter;
use crate::format::plain_yaml;
use crate::format::source::line_at;
use crate::model::{Diagnostic, JsonObject};

impl FrontMatter {
    /// Returns the keys and their values, without those that JSON cannot hold.
    pub fn read(&self, text: &str) -> Result<JsonObject, Diagnostic> {
        let yaml = &text[self.yaml.clone()];
        if let Some(object) = plain_yaml::read(yaml) {
            return Ok(object);
        }
        // serde_yaml's own value type is the one that notices a repeated key.
        let mapping: Option<serde_yaml::Mapping> = serde_yaml::from_str(yaml)
            .map_err(|error| invalid_yaml(&error, line_at(text, self.yaml.start)))?;
        let mut object = JsonObject::new();
        for (key, value) in mapping.unwrap_or_default() {
            if let Some(key) = key.as_str()
                && let Ok(value) = serde_json::to_value(value)
            {
                object.insert(key.to_owned(), value);
            }
        }
        Ok(object)
    }

    /// Returns `value` with its numbers as the text that was typed, if reading changed the spelling
    /// of one: `1.10` is not `1.1`.
    pub fn numbers_as_typed(&self, text: &str, key: &str, value: &Value) -> Option<Value> {
        let items = match value {
            Value::Array(items) => items.as_slice(),
            scalar => slice::from_ref(scalar),
        };
        if !items.iter().any(Value::is_number) {
            return None;
        }
        let key_lines = self
            .keys(text)
            .into_iter()
            .find(|found| found.name == key)?;
        let (_, spelled) = text[key_lines.range].split_once(':')?;
        if value.is_array() {
            let typed: Vec<String> = serde_yaml::from_str(spelled).ok()?;
            let mut pairs = items.iter().zip(&typed);
            let has_changed = pairs.any(|(item, typed)| is_respelled_number(item, typed));
            has_changed.then(|| typed.into())
        } else {
            let typed: String = serde_yaml::from_str(spelled).ok()?;
            is_respelled_number(value, &typed).then(|| typed.into())
        }
    }
}

fn is_respelled_number(value: &Value, typed: &str) -> bool {
    value
        .as_number()
        .is_some_and(|number| number.to_string() != typed)
}

/// `first_line` is the line of the file on which the YAML starts.
fn invalid_yaml(error: &serde_yaml::Error, first_line: usize) -> Diagnostic {
    let line_in_yaml = error.location().map_or(1, |location| location.line());
    // The position in serde_yaml's message counts from the block, and would mislead.
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    Diagnostic::new(
        first_line + line_in_yaml - 1,
        format!("the front matter is not valid YAML ({reason})"),
        "Write `key: value`, each key once, with quotes around a value that holds `: `",
    )
}

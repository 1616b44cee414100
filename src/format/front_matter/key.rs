//! One top-level key of front matter, with the lines of its value.

use std::ops::Range;

use serde_json::Value;

use super::block::FencedBlock;
use super::syntax::{Vocabulary, is_continuation, split_key};
use super::typed::read_as_typed;
use crate::format::source::lines;
use crate::format::yaml::{self, YamlError};
use crate::model::{Code, Diagnostic, excerpt};

pub struct YamlKey<'a> {
    pub name: &'a str,
    /// All behind the colon, with the lines that continue it.
    pub typed: &'a str,
    pub line: usize,
    /// The whole lines that the key and its value take.
    pub(super) range: Range<usize>,
    pub(super) margin: &'a str,
}

/// Returns the keys of a block, in the order of the file.
pub fn keys_of<'a>(block: &FencedBlock<'a>, vocabulary: &dyn Vocabulary) -> Vec<YamlKey<'a>> {
    let mut keys: Vec<YamlKey> = Vec::new();
    let mut value_start = 0;
    for (line_number, line) in (block.line + 1..).zip(lines(block.yaml)) {
        let text = block.unindented(line.text);
        let text_end = line.start + line.text.len();
        let range = block.yaml_start + line.start..block.yaml_start + line.end;
        if let Some(key) = split_key(text, vocabulary)
            && !keys
                .last()
                .is_some_and(|above| vocabulary.continues(above.name, key.name))
        {
            value_start = text_end - key.value.len();
            keys.push(YamlKey {
                name: key.name,
                typed: key.value,
                line: line_number,
                range,
                margin: block.margin,
            });
        } else if !line.is_blank()
            && !text.starts_with('#')
            && let Some(current) = keys.last_mut()
        {
            current.typed = &block.yaml[value_start..text_end];
            current.range.end = range.end;
        }
    }
    keys
}

impl YamlKey<'_> {
    /// Returns its value, or `None` if that is not valid YAML. Fails on one that is past a limit.
    pub fn yaml_value(&self) -> Result<Option<Value>, Diagnostic> {
        // A text in quotes holds no nesting, however many brackets it has.
        if let Ok(text) = serde_json::from_str::<String>(self.typed) {
            return Ok(Some(text.into()));
        }
        let yaml = format!("{}key: {}\n", self.margin, self.typed);
        let mut read = yaml::read(&yaml);
        if read == Err(YamlError::Invalid) && yaml.contains('\t') {
            read = yaml::read(&with_spaces_for_indents(&yaml));
        }
        match read {
            Ok(Value::Object(mut object)) if object.len() == 1 => Ok(object.remove("key")),
            Ok(_) | Err(YamlError::Invalid) => Ok(None),
            Err(limit) => Err(self
                .problem(&limit.to_string(), "Make it simpler")
                .with_code(Code::LimitExceeded)),
        }
    }

    /// Returns its value as a text or a list of texts, whatever YAML would make of it.
    pub fn typed_value(&self) -> Value {
        read_as_typed(self.typed)
    }

    /// Returns the further lines of its value, each with its number and without the block's indent.
    pub fn lines_below(&self) -> impl Iterator<Item = (usize, &str)> {
        let below = self.typed.lines().skip(1);
        (self.line + 1..).zip(below.map(|line| line.strip_prefix(self.margin).unwrap_or(line)))
    }

    /// Returns the number of the first line below it that is neither indented nor a list's item.
    pub fn first_line_of_prose(&self) -> Option<usize> {
        let (number, _) = self
            .lines_below()
            .find(|(_, line)| !is_continuation(line))?;
        Some(number)
    }

    /// Returns a diagnostic at its line. `what` continues a sentence about the key.
    pub fn problem(&self, what: &str, fix: &str) -> Diagnostic {
        Diagnostic::new(
            self.line,
            format!("`{}` {what}", excerpt(self.name, 40)),
            fix,
        )
    }
}

/// YAML forbids tabs as indents.
fn with_spaces_for_indents(yaml: &str) -> String {
    let mut spaced = String::new();
    for line in yaml.lines() {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        spaced.push_str(&format!("{}{rest}\n", indent.replace('\t', "  ")));
    }
    spaced
}

//! Entries and values as text for a reader, with every credential withheld.

use serde_json::Value;

use crate::model::field::{HASHES, STATUS};
use crate::model::{Entry, Status, clean_text};
use crate::team::leaks;

pub struct Redactor<'a> {
    pub allowed_secrets: &'a [String],
}

impl Redactor<'_> {
    /// A text that holds a credential is withheld whole, as a key can run over many lines.
    pub fn text(&self, text: &str) -> String {
        match leaks::in_text(text, self.allowed_secrets) {
            Some(kind) => withheld(kind),
            None => clean_text(text),
        }
    }

    /// Returns an entry's text, and then a line for each field.
    pub fn entry(&self, entry: &Entry) -> String {
        let mut lines = self.text(&entry.text) + "\n";
        for (key, value) in entry.fields.iter() {
            let is_default = key == STATUS.key && entry.get(STATUS) == Some(Status::Active);
            if !is_default && key != HASHES.key {
                lines += &format!("[{}: {}]\n", self.text(key), self.value(key, value));
            }
        }
        lines
    }

    /// Returns a line for each leaf or list item, such as `build.test: cargo test`, sorted by key.
    pub fn section(&self, key: &str, value: &Value) -> String {
        self.leaves(&self.text(key), key, value)
    }

    fn leaves(&self, path: &str, key: &str, value: &Value) -> String {
        let line = |leaf| format!("{path}: {}\n", self.value(key, leaf));
        match value {
            Value::Object(object) if !object.is_empty() => {
                let mut members: Vec<(&String, &Value)> = object.iter().collect();
                members.sort_by_key(|(key, _)| *key);
                let mut lines = String::new();
                for (key, member) in members {
                    let member_path = format!("{path}.{}", self.text(key));
                    lines += &self.leaves(&member_path, key, member);
                }
                lines
            }
            Value::Array(items) if !items.is_empty() => items.iter().map(line).collect(),
            leaf => line(leaf),
        }
    }

    fn value(&self, key: &str, value: &Value) -> String {
        if let Some(kind) = leaks::in_value(key, value, self.allowed_secrets) {
            return withheld(kind);
        }
        match value {
            Value::String(text) => clean_text(text),
            Value::Array(items) if !items.is_empty() => {
                let items: Vec<String> = items.iter().map(|item| self.value(key, item)).collect();
                items.join(", ")
            }
            other => other.to_string(),
        }
    }
}

fn withheld(kind: &str) -> String {
    format!("(withheld: it holds {kind})")
}

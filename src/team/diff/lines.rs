//! Entries and values as lines for a reader, with every credential withheld.

use serde_json::Value;

use crate::model::field::{HASHES, STATUS};
use crate::model::{Entry, Status, clean_text};
use crate::team::leaks;

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub allowed_secrets: &'a [String],
}

impl Shown<'_> {
    /// A text that holds a credential is withheld whole, as a key can run over many lines.
    pub fn text(self, text: &str) -> String {
        leaks::in_text(text, self.allowed_secrets).map_or_else(|| clean_text(text), withheld)
    }

    /// Its text, then a line for each field.
    pub fn entry(self, entry: &Entry) -> String {
        let mut lines = self.text(&entry.text) + "\n";
        for (key, value) in entry.fields.iter() {
            let is_default = key == STATUS.key && entry.get(STATUS) == Some(Status::Active);
            if !is_default && key != HASHES.key {
                lines += &format!("[{}: {}]\n", self.text(key), self.value(key, value));
            }
        }
        lines
    }

    /// A line for each leaf or item of a list, such as `build.test: cargo test`. Keys are sorted.
    pub fn section(self, key: &str, value: &Value) -> String {
        self.leaves(&self.text(key), key, value)
    }

    fn leaves(self, path: &str, key: &str, value: &Value) -> String {
        let line = |value| format!("{path}: {}\n", self.value(key, value));
        match value {
            Value::Object(map) if !map.is_empty() => {
                let mut pairs = Vec::from_iter(map);
                pairs.sort_by_key(|(key, _)| *key);
                let below = |key: &str| format!("{path}.{}", self.text(key));
                pairs
                    .into_iter()
                    .map(|(key, it)| self.leaves(&below(key), key, it))
                    .collect()
            }
            Value::Array(items) if !items.is_empty() => items.iter().map(line).collect(),
            leaf => line(leaf),
        }
    }

    fn value(self, key: &str, value: &Value) -> String {
        match (leaks::in_value(key, value, self.allowed_secrets), value) {
            (Some(kind), _) => withheld(kind),
            (None, Value::String(text)) => clean_text(text),
            (None, Value::Array(items)) if !items.is_empty() => {
                Vec::from_iter(items.iter().map(|item| self.value(key, item))).join(", ")
            }
            (None, other) => other.to_string(),
        }
    }
}

fn withheld(kind: &str) -> String {
    format!("(withheld: it holds {kind})")
}

/// `text` with a sign in front of each line.
pub fn signed(sign: char, text: &str) -> Vec<(char, String)> {
    text.lines().map(|line| (sign, line.into())).collect()
}

/// The lines that differ, among a few that do not.
pub fn compared(old: &str, new: &str) -> Vec<(char, String)> {
    let patch = diffy::create_patch(old, new);
    if patch.hunks().is_empty() {
        return signed('!', new);
    }
    let hunks = patch.hunks().iter().map(|hunk| {
        Vec::from_iter(hunk.lines().iter().flat_map(|line| match line {
            diffy::Line::Context(line) => signed(' ', line),
            diffy::Line::Delete(line) => signed('-', line),
            diffy::Line::Insert(line) => signed('+', line),
        }))
    });
    Vec::from_iter(hunks).join(&(' ', "…".into()))
}

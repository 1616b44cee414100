//! How what is no entry, such as a section of the project memory, reads in the briefing.

use serde_json::Value;

use super::budget::{BriefingItem, Need};
use crate::memory::project_memory::GUESSED_KEY;
use crate::rendering;

const GUESS_LABEL: &str = "a guess from a manifest: what the repo's docs say comes first";

pub fn bullet(kind: &'static str, text: &str) -> BriefingItem {
    BriefingItem {
        id: None,
        kind,
        text: rendering::bullet(text, &[]),
        need: Need::Useful,
    }
}

/// Returns a section of the project memory as lines: one for each key of an object, or one in all.
pub fn section_items(name: &'static str, section: &Value) -> Vec<BriefingItem> {
    let guessed = section.get(GUESSED_KEY).filter(|_| name == "build");
    let guessed = guessed.and_then(Value::as_array);
    let labelled: Vec<(String, &Value)> = match section {
        Value::Object(keys) => keys
            .iter()
            .filter(|(key, _)| guessed.is_none() || *key != GUESSED_KEY)
            .map(|(key, value)| (format!("{name}.{key}"), value))
            .collect(),
        other => vec![(name.into(), other)],
    };
    let mut items = Vec::new();
    for (key, value) in labelled {
        let Some(line) = key_and_value(&key, value) else {
            continue;
        };
        let mut item = bullet(name, &line);
        if guessed.is_some_and(|guessed| is_among(guessed, value)) {
            item.text = rendering::bullet(&line, &[GUESS_LABEL.into()]);
        }
        items.push(item);
    }
    items
}

/// A command that someone has changed is no longer the guess.
fn is_among(guessed: &[Value], value: &Value) -> bool {
    match value {
        Value::Array(commands) => commands.iter().all(|command| guessed.contains(command)),
        command => guessed.contains(command),
    }
}

/// Returns `key: value`, or `None` if the value says nothing.
fn key_and_value(key: &str, value: &Value) -> Option<String> {
    let text = plain_text(value);
    (!text.is_empty()).then(|| format!("{key}: {text}"))
}

/// Returns JSON without its punctuation, and without what is empty.
fn plain_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => {
            let texts: Vec<_> = items
                .iter()
                .map(plain_text)
                .filter(|text| !text.is_empty())
                .collect();
            texts.join(if items.iter().any(Value::is_object) {
                "; "
            } else {
                ", "
            })
        }
        Value::Object(keys) => {
            let pairs: Vec<_> = keys
                .iter()
                .filter_map(|(key, value)| key_and_value(key, value))
                .collect();
            pairs.join(", ")
        }
        scalar => scalar.to_string(),
    }
}

//! How one thing reads in the briefing.

use serde_json::Value;

use super::budget::{Item, Need};
use crate::memory::journal;
use crate::memory::project_memory::urgency_of;
use crate::model::field::*;
use crate::model::{Entry, Kind, Scope};

/// Further lines are indented, so that stored text cannot pass for a part of the briefing.
pub fn bullet(kind: &'static str, text: &str) -> Item {
    Item {
        kind,
        text: format!("- {}\n", text.replace('\n', "\n  ")),
        need: Need::Useful,
    }
}

/// The entry whole, then in brackets what is known about it, `remarks` and its id.
pub fn entry_item(entry: &Entry, remarks: Vec<String>) -> Item {
    let date = entry.time.map(|time| time.date());
    let facts: Vec<Option<String>> = match entry.kind {
        Kind::Priority => {
            let remarks = if remarks.is_empty() {
                String::new()
            } else {
                format!(" [{}]", remarks.join(", "))
            };
            return Item {
                kind: entry.kind.name(),
                text: format!("{}{remarks}\n", entry.text),
                need: Need::Always,
            };
        }
        Kind::Directive => vec![(urgency_of(entry) == Urgency::High).then(|| "high".into())],
        Kind::Working => vec![date],
        Kind::Task => {
            let name = entry
                .get(TASK)
                .map_or("task".into(), |name| format!("ATLAS task_id {name}"));
            vec![Some(name), entry.get(STATUS).map(|it| it.to_string()), date]
        }
        Kind::Goal => vec![
            entry
                .get(PRIORITY)
                .map(|rank| format!("priority {}", rank.0)),
            Some(journal::status_of(entry))
                .filter(|it| *it != Status::Active)
                .map(|it| it.to_string()),
        ],
        Kind::Memory => {
            vec![(entry.location.file.scope == Scope::User).then(|| "the user's own".into())]
        }
        Kind::Note => vec![
            entry
                .get(CATEGORY)
                .map(|category| format!("{category} note")),
        ],
        kind => vec![Some(kind.to_string()), date],
    };
    let mut text = entry
        .get(TITLE)
        .map_or_else(String::new, |title| title + ": ")
        + &entry.text;
    for field in [CONTEXT, REASONING, PREDICTION, LEARNINGS] {
        let key = field.key;
        text.extend(entry.get(field).map(|value| format!("; {key}: {value}")));
    }
    let facts: Vec<_> = facts
        .into_iter()
        .flatten()
        .chain(remarks)
        .chain([format!("id {}", entry.id)])
        .collect();
    bullet(entry.kind.name(), &format!("{text} [{}]", facts.join(", ")))
}

/// A section of the project memory as lines: one for each key of an object, or one in all.
pub fn section_items(name: &'static str, section: &Value) -> Vec<Item> {
    let lines: Vec<(String, String)> = match section {
        Value::Object(keys) => keys
            .iter()
            .map(|(key, it)| (format!("{name}.{key}"), plain(it)))
            .collect(),
        other => vec![(name.into(), plain(other))],
    };
    let said = lines.iter().filter(|(_, value)| !value.is_empty());
    said.map(|(key, value)| bullet(name, &format!("{key}: {value}")))
        .collect()
}

/// JSON without its punctuation, and without what is empty.
fn plain(value: &Value) -> String {
    let joined = |parts: Vec<String>, gap| {
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(gap)
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => joined(
            items.iter().map(plain).collect(),
            if items.iter().any(Value::is_object) {
                "; "
            } else {
                ", "
            },
        ),
        Value::Object(keys) => {
            let pairs = keys
                .iter()
                .map(|(key, it)| (key, plain(it)))
                .filter(|(_, it)| !it.is_empty());
            joined(
                pairs.map(|(key, it)| format!("{key}: {it}")).collect(),
                ", ",
            )
        }
        scalar => scalar.to_string(),
    }
}

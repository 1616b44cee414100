//! How one entry, or one section of the project memory, reads in the briefing.

use serde_json::Value;

use super::budget::{BriefingItem, Need};
use crate::memory::journal;
use crate::memory::project_memory::urgency_of;
use crate::model::field::{
    CATEGORY, CONTEXT, LEARNINGS, PREDICTION, PRIORITY, REASONING, STATUS, TASK, TITLE,
};
use crate::model::{Entry, Kind, Scope, Status, Time, Urgency};

/// Further lines are indented, so that stored text cannot pass for a part of the briefing.
pub fn bullet(kind: &'static str, text: &str) -> BriefingItem {
    BriefingItem {
        kind,
        text: format!("- {}\n", text.replace('\n', "\n  ")),
        need: Need::Useful,
    }
}

/// Returns the entry whole, and then in brackets what is known about it, `remarks` and its id.
pub fn entry_item(entry: &Entry, remarks: Vec<String>) -> BriefingItem {
    if entry.kind == Kind::Priority {
        return priority_item(entry, &remarks);
    }
    let mut text = match entry.get(TITLE) {
        Some(title) => format!("{title}: {}", entry.text),
        None => entry.text.clone(),
    };
    for field in [CONTEXT, REASONING, PREDICTION, LEARNINGS] {
        let key = field.key;
        if let Some(value) = entry.get(field) {
            text.push_str(&format!("; {key}: {value}"));
        }
    }
    let mut labels = labels_of(entry);
    labels.extend(remarks);
    labels.push(format!("id {}", entry.id));
    bullet(
        entry.kind.name(),
        &format!("{text} [{}]", labels.join(", ")),
    )
}

fn priority_item(entry: &Entry, remarks: &[String]) -> BriefingItem {
    let text = if remarks.is_empty() {
        format!("{}\n", entry.text)
    } else {
        format!("{} [{}]\n", entry.text, remarks.join(", "))
    };
    BriefingItem {
        kind: entry.kind.name(),
        text,
        need: Need::Always,
    }
}

/// Returns what the entry's own fields say about it, as far as that helps with its kind.
fn labels_of(entry: &Entry) -> Vec<String> {
    let date = entry.time.map(Time::local_date);
    let labels = match entry.kind {
        Kind::Directive => vec![(urgency_of(entry) == Urgency::High).then(|| "high".into())],
        Kind::Working => vec![date],
        Kind::Task => vec![
            Some(
                entry
                    .get(TASK)
                    .map_or("task".into(), |name| format!("ATLAS task_id {name}")),
            ),
            entry.get(STATUS).map(|status| status.to_string()),
            date,
        ],
        Kind::Goal => {
            let status = journal::status_of(entry);
            vec![
                entry
                    .get(PRIORITY)
                    .map(|rank| format!("priority {}", rank.0)),
                (status != Status::Active).then(|| status.to_string()),
            ]
        }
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
    labels.into_iter().flatten().collect()
}

/// Returns a section of the project memory as lines: one for each key of an object, or one in all.
pub fn section_items(name: &'static str, section: &Value) -> Vec<BriefingItem> {
    let labelled: Vec<(String, &Value)> = match section {
        Value::Object(keys) => keys
            .iter()
            .map(|(key, value)| (format!("{name}.{key}"), value))
            .collect(),
        other => vec![(name.into(), other)],
    };
    let lines = labelled
        .iter()
        .filter_map(|(label, value)| key_and_value(label, value));
    lines.map(|line| bullet(name, &line)).collect()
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

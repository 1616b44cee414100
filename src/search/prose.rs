//! What of an entry is searched.

use std::borrow::Cow;

use serde_json::Value;

use crate::model::Entry;
use crate::model::field::*;

const HEADING_CHARS: usize = 200;
const SEARCHED: [&str; 10] = [
    TITLE.key,
    TOPIC.key,
    TAGS.key,
    CATEGORY.key,
    CONTEXT.key,
    REASONING.key,
    PREDICTION.key,
    LEARNINGS.key,
    PARAMETERS.key,
    FILES.key,
];

/// Its text, then each value of its searched fields.
pub fn passages(entry: &Entry) -> Vec<Cow<'_, str>> {
    let mut passages = vec![Cow::Borrowed(&*entry.text)];
    let searched = entry
        .fields
        .iter()
        .filter(|(key, _)| SEARCHED.contains(key));
    searched.for_each(|(_, value)| push_leaves(value, &mut passages));
    passages
}

/// What names its subject: a title, a topic, or a short first line with more below it.
pub fn headings(entry: &Entry) -> impl Iterator<Item = &str> {
    let first_line = entry.text.split_once('\n').map(|(line, _)| line);
    let named = [TITLE.key, TOPIC.key].map(|key| entry.fields.raw(key)?.as_str());
    named
        .into_iter()
        .flatten()
        .chain(first_line.filter(|it| it.chars().count() <= HEADING_CHARS))
}

pub fn ends_in_question(entry: &Entry) -> bool {
    entry.text.trim_end().ends_with(['?', '？', '؟'])
}

fn push_leaves<'a>(value: &'a Value, into: &mut Vec<Cow<'a, str>>) {
    match value {
        Value::String(text) => into.push(text.into()),
        Value::Number(number) => into.push(number.to_string().into()),
        Value::Array(items) => items.iter().for_each(|item| push_leaves(item, into)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            into.push(key.into());
            push_leaves(value, into);
        }),
        Value::Null | Value::Bool(_) => {}
    }
}

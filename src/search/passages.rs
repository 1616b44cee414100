//! Which text of an entry is searched, and how much each word of it counts.

use std::borrow::Cow;

use serde_json::Value;

use super::terms::is_stop_word;
use super::words::{WordRole, each_word};
use crate::model::Entry;
use crate::model::field::{
    CATEGORY, COMMANDS, CONTEXT, ERRORS, FILES, LEARNINGS, PARAMETERS, PREDICTION, REASONING, TAGS,
    TOPIC,
};

const SEARCHED_FIELDS: [&str; 9] = [
    TOPIC.key,
    CATEGORY.key,
    CONTEXT.key,
    REASONING.key,
    PREDICTION.key,
    LEARNINGS.key,
    PARAMETERS.key,
    COMMANDS.key,
    ERRORS.key,
];
const MAX_HEADING_CHARS: usize = 200;
/// How many times a word counts in a heading of the usual length.
const HEADING_WEIGHT: f32 = 3.0;
const USUAL_HEADING_WORDS: f32 = 7.0;
/// BM25's b, for headings: the fewer words name a subject, the more each says about it.
const HEADING_B: f32 = 0.75;

/// Returns the entry's text, and then its names and each value of its searched fields.
pub fn passages(entry: &Entry) -> Vec<Cow<'_, str>> {
    let mut passages = vec![entry.text_or_properties()];
    passages.extend(entry.names().into_iter().map(Cow::Owned));
    if entry.text.is_empty() && entry.is_note() {
        return passages;
    }
    passages.extend(entry.summaries().map(Cow::Owned));
    for list in [TAGS, FILES] {
        passages.extend(entry.get(list).into_iter().flatten().map(Cow::Owned));
    }
    for (key, value) in entry.fields.iter() {
        if SEARCHED_FIELDS.contains(&key) {
            push_leaves(value, &mut passages);
        }
    }
    passages
}

fn push_leaves<'a>(value: &'a Value, passages: &mut Vec<Cow<'a, str>>) {
    match value {
        Value::String(text) => passages.push(text.into()),
        Value::Number(number) => passages.push(number.to_string().into()),
        Value::Array(items) => {
            for item in items {
                push_leaves(item, passages);
            }
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                passages.push(key.into());
                push_leaves(value, passages);
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}

/// Calls `take` with each folded word of an entry and how many times it counts there. Returns
/// the entry's length.
pub fn each_indexed_word(entry: &Entry, mut take: impl FnMut(&str, u32)) -> u32 {
    let mut length = 0;
    for passage in passages(entry) {
        each_word(&passage, |word, role| {
            length += u32::from(adds_length(word, role));
            take(word, 1);
        });
    }
    for heading in headings(entry) {
        // Its passage has counted each word once.
        let extra = heading_weight(&heading) - 1;
        each_word(&heading, |word, _| take(word, extra));
    }
    length
}

fn adds_length(word: &str, role: WordRole) -> bool {
    role.is_in_sequence() && !is_stop_word(word)
}

/// Returns what names the entry's subject: a name, a topic, or a short first line with more below.
fn headings(entry: &Entry) -> Vec<Cow<'_, str>> {
    let mut headings: Vec<Cow<str>> = entry.name().into_iter().map(Cow::Owned).collect();
    if let Some(Value::String(topic)) = entry.fields.raw(TOPIC.key) {
        headings.push(topic.into());
    }
    if let Some((first_line, _)) = entry.text.split_once('\n')
        && first_line.chars().count() <= MAX_HEADING_CHARS
    {
        headings.push(first_line.into());
    }
    headings
}

/// Returns a whole number, so that it can be indexed as repeats and costs a search nothing.
fn heading_weight(heading: &str) -> u32 {
    let mut length = 0;
    each_word(heading, |word, role| {
        length += u32::from(adds_length(word, role));
    });
    let damping = 1.0 - HEADING_B + HEADING_B * length.max(1) as f32 / USUAL_HEADING_WORDS;
    ((HEADING_WEIGHT / damping).round() as u32).max(2)
}

pub fn ends_in_question(entry: &Entry) -> bool {
    entry.text.trim_end().ends_with(['?', '？', '؟'])
}

//! Reads a file as one entry.

use serde_json::Value;

use super::body::read_body;
use super::notices::{misplaced_front_matter, unclear_time, values_cut_by_comments};
use crate::format::codec::{ParsedFile, RawEntry};
use crate::format::front_matter::{self, FrontMatter};
use crate::model::{Diagnostic, Fields, Id, Kind, Time};

/// The keys that can give an entry its time, best first.
const TIME_KEYS: [&str; 3] = ["time", "date", "created"];

pub fn parse(kind: Kind, text: &str) -> Result<ParsedFile, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(ParsedFile::default());
    }
    let mut entry = RawEntry {
        written_id: None,
        kind,
        time: None,
        text: String::new(),
        fields: Fields::default(),
        line: 1,
        range: 0..text.len(),
    };
    let mut notices = Vec::new();
    let mut body = text;
    if let Some(matter) = front_matter::find(text)? {
        read_front_matter(text, &matter, &mut entry, &mut notices)?;
        notices.extend(values_cut_by_comments(kind, text, &matter));
        body = &text[matter.body_start..];
    } else if let Some(notice) = misplaced_front_matter(kind, text) {
        notices.push(notice);
    }
    entry.text = read_body(kind, body, &mut entry.fields);
    Ok(ParsedFile {
        entries: vec![entry],
        notices,
    })
}

/// Sets the id, time and fields of `entry`.
fn read_front_matter(
    text: &str,
    matter: &FrontMatter,
    entry: &mut RawEntry,
    notices: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    for (key, value) in matter.read(text)? {
        let lowercase_key = key.to_lowercase();
        if lowercase_key == "id" {
            // Another tool's id, such as a slug, is kept in the file and means nothing here.
            if let Some(id) = Id::from_json(&value) {
                entry.written_id = Some(id);
            }
        } else if lowercase_key == "time" {
            entry.time = Time::from_json(&value);
            if entry.time.is_none() {
                notices.push(unclear_time(text));
            }
        } else if let Some(field) = entry.kind.field_spec(&lowercase_key) {
            let as_typed: Option<Value> = if field.takes_words() {
                matter.numbers_as_typed(text, &key, &value)
            } else {
                None
            };
            entry.fields.set_raw(field.key, as_typed.unwrap_or(value));
        } else {
            entry.fields.set_raw(key, value);
        }
    }
    if entry.time.is_none() {
        entry.time = time_from_fields(&entry.fields);
    }
    Ok(())
}

fn time_from_fields(fields: &Fields) -> Option<Time> {
    TIME_KEYS
        .iter()
        .filter_map(|key| fields.raw(key))
        .find_map(Time::from_json)
}

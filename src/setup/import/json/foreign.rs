//! Turns another program's record, which has no `text`, into a memory.

use std::path::Path;

use super::{keys, mulch};
use crate::model::field::SOURCE;
use crate::model::note::time_in_fields;
use crate::model::{Entry, JsonObject, Kind};
use crate::setup::import::foreign_fields::{set_aside_unusable, turn_topic_into_tag};
use crate::setup::import::notes::{ImportedNote, ORIGINAL_ID, STDIN, record_address};
use crate::setup::import::position::SourcePosition;
use crate::setup::import::report::ImportReport;

const HEADLINE_KEYS: [&str; 2] = ["title", "name"];
/// Best first. The others stay fields.
const BODY_KEYS: [&str; 11] = [
    "content",
    "memory",
    "body",
    "note",
    "fact",
    "observation",
    "lesson",
    "rule",
    "decision",
    "description",
    "summary",
];
/// These follow the body, each under its label.
const LABELLED_KEYS: [&str; 3] = ["Rationale", "Resolution", "Solution"];

/// The file that records come from.
pub struct RecordFile<'a> {
    pub address: String,
    /// The path from the folder that is imported.
    pub name: &'a str,
    pub real_path: &'a Path,
}

/// Takes out the keys that make up the record's text, and joins them. Takes nothing if there is no
/// more than a name.
pub fn take_text(record: &mut JsonObject) -> Option<String> {
    let body = BODY_KEYS.iter().find_map(|key| take_words(record, key));
    let labelled: Vec<String> = LABELLED_KEYS
        .iter()
        .filter_map(|key| Some(format!("{key}: {}", take_words(record, key)?)))
        .collect();
    if body.is_none() && labelled.is_empty() {
        return None;
    }
    let headline = HEADLINE_KEYS.iter().find_map(|key| take_words(record, key));
    let opening = match (headline, body) {
        (Some(headline), Some(body)) if body.starts_with(&headline) => Some(body),
        (Some(headline), Some(body)) => Some(format!("{headline}: {body}")),
        (headline, body) => headline.or(body),
    };
    let paragraphs: Vec<String> = opening.into_iter().chain(labelled).collect();
    Some(paragraphs.join("\n\n"))
}

/// Takes `key` if it holds a text that is not blank.
fn take_words(record: &mut JsonObject, key: &str) -> Option<String> {
    let words = keys::find(record, key)?.as_str()?.trim().to_owned();
    if words.is_empty() {
        return None;
    }
    keys::take(record, key);
    Some(words)
}

pub fn to_note(
    origin: &SourcePosition,
    text: &str,
    mut record: JsonObject,
    file: Option<&RecordFile>,
    report: &mut ImportReport,
) -> ImportedNote {
    let mut entry = Entry::undated(Kind::Memory, text);
    if let Some(id) = keys::take_unless_blank(&mut record, "id") {
        entry.fields.set_raw(ORIGINAL_ID, id);
    }
    // A memory's file gives our own keys back in lower case.
    for (mut key, value) in record {
        if Kind::Memory.field_spec(&key).is_some() || key.eq_ignore_ascii_case("time") {
            key.make_ascii_lowercase();
        }
        entry.fields.set_raw(key, value);
    }
    entry.time = time_in_fields(&entry.fields);
    keys::report_unclear_date(origin, &entry.fields, report);
    set_aside_unusable(&mut entry);
    entry.fields.retain(|key, _| key != "time");
    turn_topic_into_tag(&mut entry);
    mulch::add_folders_to_files(&mut entry);
    if let Some(file) = file {
        mulch::add_what_the_path_says(&mut entry, file.real_path);
        if entry.fields.raw(SOURCE.key).is_none() {
            entry.fields.set(SOURCE, Some(file.name.to_owned()));
        }
    }
    ImportedNote {
        origin: origin.clone(),
        address: record_address(file.map_or(STDIN, |file| &file.address), &entry),
        path: None,
        entry,
        has_own_id: false,
    }
}

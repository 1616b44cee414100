//! Turns one object of JSON Lines into an entry.

use serde_json::Value;

use super::keys::{find, report_unclear_date, take, take_unless_blank};
use crate::model::field::{FieldSpec, METADATA, TITLE};
use crate::model::note::time_in_fields;
use crate::model::{Entry, Fields, Id, JsonObject, Kind, Storage, Time, clean_text};
use crate::setup::export::NESTED_FIELDS;
use crate::setup::import::batch::ImportedEntry;
use crate::setup::import::notes::ORIGINAL_ID;
use crate::setup::import::position::SourcePosition;
use crate::setup::import::report::ImportReport;

/// The keys that stand for `time` on a line that has none.
const OTHER_TIME_KEYS: [&str; 3] = ["timestamp", "date", "created"];

/// Returns the entry that `line` describes, or the reason to skip it.
pub fn to_entry(
    origin: &SourcePosition,
    mut line: JsonObject,
    report: &mut ImportReport,
) -> Result<ImportedEntry, String> {
    let kind = take_kind(&mut line)?;
    let own_id = take_id(&mut line);
    let text = take_text(&mut line, own_id.is_some())?;
    let is_exported = own_id.is_some() && line.contains_key("time");
    let mut entry = Entry::undated(kind, &text);
    entry.time = take_time(&mut line)?;
    if entry.time.is_none() && !is_exported {
        entry.time = take_other_time(&mut line);
    }
    let mut time = entry.time;
    if time.is_none() && !is_exported {
        let fields: Fields = line.clone().into_iter().collect();
        report_unclear_date(origin, &fields, report);
        time = time_in_fields(&fields);
    }

    if let Some(Value::Object(nested)) = line.get(NESTED_FIELDS).cloned() {
        line.shift_remove(NESTED_FIELDS);
        line.extend(nested);
    }
    let mut unknown = set_fields(&mut entry, line);
    move_to_metadata(&mut entry, &mut unknown);
    for key in unknown.keys() {
        let reason = format!("the field `{key}`, which a {kind} entry cannot hold");
        report.leave_out(origin, reason);
    }
    if !is_exported {
        check_field_types(&entry)?;
    }
    // A date that stays among the fields goes into a derived id only as that field.
    let mut item = ImportedEntry::new(origin.clone(), entry, own_id);
    item.entry.time = time;
    Ok(item)
}

/// Returns whether the record's `kind` is one of ours.
pub fn names_a_kind(record: &JsonObject) -> bool {
    let kind = find(record, "kind").and_then(Value::as_str);
    kind.is_some_and(|word| word.parse().is_ok_and(Kind::is_stored))
}

fn take_kind(line: &mut JsonObject) -> Result<Kind, String> {
    match take_unless_blank(line, "kind") {
        Some(Value::String(word)) => match word.parse() {
            Ok(Kind::Doc) => Err("a `doc` is read from its own file, and is not stored".into()),
            Ok(Kind::Section) => Err("a `section` is set with project_memory_write".into()),
            parsed => parsed.map_err(|reason| format!("the kind {reason}")),
        },
        Some(_) => Err("`kind` must be a string".into()),
        None => Ok(Kind::Memory),
    }
}

/// Takes an id of our own form. Any other stays on the line, as `original_id`.
fn take_id(line: &mut JsonObject) -> Option<Id> {
    let value = take_unless_blank(line, "id")?;
    let id = Id::from_json(&value);
    if id.is_none() {
        line.insert(ORIGINAL_ID.into(), value);
    }
    id
}

fn take_text(line: &mut JsonObject, has_own_id: bool) -> Result<String, String> {
    match take(line, "text") {
        // A person may have typed a heading or front matter alone, and an export keeps that.
        Some(Value::String(text)) if has_own_id || !text.trim().is_empty() => Ok(text),
        Some(Value::String(_) | Value::Null) | None => {
            Err("`text` is missing or empty, and no key such as `content` stands for it".into())
        }
        Some(_) => Err("`text` must be a string".into()),
    }
}

fn take_time(line: &mut JsonObject) -> Result<Option<Time>, String> {
    let Some(value) = take_unless_blank(line, "time") else {
        return Ok(None);
    };
    let time = Time::from_json(&value)
        .ok_or("`time` is not one certain date. Write it as 2026-01-26 or 2026-01-26T09:30:00Z")?;
    Ok(Some(time))
}

/// Takes the first of [`OTHER_TIME_KEYS`] that holds a certain date.
fn take_other_time(line: &mut JsonObject) -> Option<Time> {
    for key in OTHER_TIME_KEYS {
        if let Some(time) = line.get(key).and_then(Time::from_json) {
            line.shift_remove(key);
            return Some(time);
        }
    }
    None
}

/// Sets each field in the form in which its file will give it back. Returns the fields that this
/// kind of entry has no room for.
fn set_fields(entry: &mut Entry, fields: JsonObject) -> JsonObject {
    let mut unknown = JsonObject::new();
    for (key, value) in fields {
        if value.is_null() {
            continue;
        }
        match (entry.kind.storage(), entry.kind.field_spec(&key)) {
            (Storage::List { .. }, _) | (Storage::Folder(_), None) => {
                entry.fields.set_raw(key, value);
            }
            (Storage::Folder(_), Some(field)) => entry.fields.set_raw(field.key, value),
            (_, Some(field)) if field.is_prose => {
                let prose = to_prose(&field, &value);
                entry.fields.set_raw(field.key, prose.into());
            }
            (_, Some(field)) => entry.fields.set_raw(field.key, value),
            (_, None) => {
                unknown.insert(key, value);
            }
        }
    }
    unknown
}

fn to_prose(field: &FieldSpec, value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), clean_text);
    if field.key == TITLE.key {
        text.replace('\n', " ")
    } else {
        text
    }
}

/// Moves unknown fields into `metadata`, the one field of a journal entry that takes anything.
/// A field stays in `unknown` if `metadata` has another value under its key.
fn move_to_metadata(entry: &mut Entry, unknown: &mut JsonObject) {
    if unknown.is_empty() || entry.kind.field_spec(METADATA.key).is_none() {
        return;
    }
    let mut metadata = match entry.get(METADATA) {
        Some(Value::Object(metadata)) => metadata,
        Some(_) => return,
        None => JsonObject::new(),
    };
    for (key, value) in unknown.iter() {
        metadata.entry(key).or_insert_with(|| value.clone());
    }
    unknown.retain(|key, value| metadata.get(key) != Some(value));
    entry.fields.set(METADATA, Some(metadata.into()));
}

fn check_field_types(entry: &Entry) -> Result<(), String> {
    for (key, value) in entry.fields.iter() {
        if let Some(field) = entry.kind.field_spec(key)
            && !(field.accepts)(value)
        {
            return Err(format!("`{}` must be {}", field.key, field.expected));
        }
    }
    Ok(())
}

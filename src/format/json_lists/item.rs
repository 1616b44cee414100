//! One item of a list as an entry, and back.

use std::iter;
use std::ops::Range;

use serde_json::Value;

use crate::format::codec::{IdBasis, RawEntry};
use crate::format::json_print::inline;
use crate::model::note::time_in_fields;
use crate::model::{
    Entry, Fields, Id, JsonObject, Kind, Storage, Time, clean_text, id_time_of_value,
};

/// The keys that may hold an item's text, if its kind's own key does not.
const OTHER_TEXT_KEYS: [&str; 4] = ["content", "text", "note", "rule"];
const WRITTEN_TIME_KEY: &str = "timestamp";
const TIME_KEYS: [&str; 2] = [WRITTEN_TIME_KEY, "time"];

/// Reads the item at `line` and `range` as an entry. Returns `None` for an empty one.
pub fn read_item(kind: Kind, item: Value, line: usize, range: Range<usize>) -> Option<RawEntry> {
    let mut entry = RawEntry {
        written_id: None,
        id_basis: IdBasis::default(),
        kind,
        time: None,
        text: String::new(),
        fields: Fields::default(),
        line,
        range,
    };
    let text = match item {
        Value::Null => return None,
        Value::Object(object) if object.is_empty() => return None,
        Value::Object(mut object) => match take_text(kind, &mut object) {
            Some(text) => {
                read_other_keys(object, &mut entry);
                text
            }
            None => inline(&Value::Object(object)),
        },
        Value::String(text) => text,
        other => inline(&other),
    };
    entry.text = clean_text(&text);
    if entry.text.is_empty() {
        None
    } else {
        Some(entry)
    }
}

/// Removes the item's text from it, and returns that.
fn take_text(kind: Kind, item: &mut JsonObject) -> Option<String> {
    let key = find_text_key(kind, item)?;
    match item.shift_remove(key)? {
        Value::String(text) => Some(text),
        _ => None,
    }
}

/// Sets the id, time and fields of `entry`.
fn read_other_keys(item: JsonObject, entry: &mut RawEntry) {
    let is_marked_undated = item.get(WRITTEN_TIME_KEY) == Some(&Value::Null);
    for (key, value) in item {
        if entry.id_basis.time.is_none() && TIME_KEYS.contains(&key.as_str()) {
            entry.id_basis.time = id_time_of_value(&value);
        }
        if key == "id" {
            entry.written_id = Id::from_json(&value);
        } else if entry.time.is_none()
            && TIME_KEYS.contains(&key.as_str())
            && let Some(time) = Time::from_json(&value)
        {
            entry.time = Some(time);
        } else {
            entry.fields.set_raw(key, value);
        }
    }
    if entry.time.is_none() && !is_marked_undated {
        entry.time = time_in_fields(&entry.fields);
    }
}

pub fn new_item(entry: &Entry) -> Value {
    let mut item = JsonObject::new();
    item.insert("id".into(), entry.id.into());
    if let Some(time) = entry.time {
        item.insert(WRITTEN_TIME_KEY.into(), time.to_string().into());
    } else if time_in_fields(&entry.fields).is_some() {
        item.insert(WRITTEN_TIME_KEY.into(), Value::Null);
    }
    item.insert(own_text_key(entry.kind).into(), entry.text.as_str().into());
    insert_fields(&mut item, &entry.fields);
    Value::Object(item)
}

/// Returns `stored`, which holds `old`, changed to hold `new`. Where it can, it changes only the
/// keys that differ, so the item keeps its own spelling of the rest.
pub fn updated_item(stored: &Value, old: &Entry, new: &Entry) -> Value {
    let Value::Object(stored) = stored else {
        return new_item(new);
    };
    let Some(text_key) = find_text_key(old.kind, stored) else {
        return new_item(new);
    };
    if old.time != new.time {
        return new_item(new);
    }

    let mut item = stored.clone();
    if !old.location.has_written_id {
        item.insert("id".into(), new.id.into());
    }
    if old.text != new.text {
        item.insert(text_key.into(), new.text.as_str().into());
    }
    let is_removed = |key: &str| old.fields.raw(key).is_some() && new.fields.raw(key).is_none();
    item.retain(|key, _| !is_removed(key));
    insert_fields(&mut item, &new.fields);
    Value::Object(item)
}

fn insert_fields(item: &mut JsonObject, fields: &Fields) {
    for (key, value) in fields.iter() {
        item.insert(key.into(), value.clone());
    }
}

/// Returns the key under which a new item of this kind has its text.
fn own_text_key(kind: Kind) -> &'static str {
    match kind.storage() {
        Storage::List { text_key, .. } => text_key,
        _ => "text",
    }
}

fn find_text_key(kind: Kind, item: &JsonObject) -> Option<&'static str> {
    iter::once(own_text_key(kind))
        .chain(OTHER_TEXT_KEYS)
        .find(|key| item.get(*key).is_some_and(Value::is_string))
}

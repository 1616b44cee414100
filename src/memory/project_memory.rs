//! project-memory.json: sections of any shape, and two lists of entries.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use super::input::required_text;
use super::removed_keys::removed_keys;
use crate::format::{Document, SCHEMA_KEY, kind_of_key, list_key_in};
use crate::guards;
use crate::model::field::{CATEGORY, CONTEXT, URGENCY};
use crate::model::{Entry, Error, JsonObject, Kind, Result, Storage, Time, Urgency, digest};
use crate::store::{PROJECT_MEMORY, Txn};
use crate::workspace::Call;

/// In `build`, it lists the commands that `init` guessed from a manifest and never ran.
pub const GUESSED_KEY: &str = "guessed";
/// The sections that the tools and the briefing know by name, the most needed first.
pub const USUAL_SECTIONS: [&str; 4] = ["build", "techStack", "conventions", "structure"];

/// Returns the usual key of the list of entries that `key` names, if it names one.
fn usual_list_key(key: &str) -> Option<&'static str> {
    match kind_of_key(key)?.storage() {
        Storage::List { key, .. } => Some(key),
        _ => None,
    }
}

/// Returns the project memory, with each list under its present name.
pub fn read(call: &Call) -> Result<JsonObject> {
    let mut memory = JsonObject::new();
    let Some(document) = call.read(PROJECT_MEMORY)? else {
        return Ok(memory);
    };
    for (key, value) in document.json()? {
        if key == SCHEMA_KEY {
            continue;
        }
        let key = usual_list_key(&key).map_or(key, String::from);
        if let Some(earlier) = memory.get_mut(&key) {
            // The file has this list under several keys.
            let mut items = into_items(earlier.take());
            items.extend(into_items(value));
            *earlier = Value::Array(items);
        } else {
            memory.insert(key, value);
        }
    }
    Ok(memory)
}

/// Reads any value as a list: null is an empty one, and a lone value is a list of one.
fn into_items(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        lone => vec![lone],
    }
}

#[derive(Default)]
pub struct Written {
    pub removed_keys: Vec<String>,
    /// Lists that a replacement kept because it did not name them.
    pub kept_lists: Vec<String>,
    /// How many notes and directives are no longer there.
    pub removed_entries: usize,
}

/// Merges `new` into the project memory, or replaces the project memory by it.
pub fn write(call: &Call, new: &JsonObject, is_merge: bool) -> Result<Written> {
    call.write(|txn| {
        let before = txn.read(PROJECT_MEMORY)?;
        let mut memory = match &before {
            Some(document) => document.json()?,
            None => JsonObject::new(),
        };
        let new = with_list_keys_of(&memory, new);
        let mut old_sections = memory.clone();
        old_sections.retain(|key, _| kind_of_key(key).is_none());
        let mut written = Written::default();
        if is_merge {
            merge_sections(&mut memory, new);
        } else {
            written.kept_lists = replace_sections(&mut memory, new);
        }
        written.removed_keys = removed_keys(&old_sections, &memory);
        txn.set_json(PROJECT_MEMORY, &memory)?;
        let after = txn.read(PROJECT_MEMORY)?;
        for old in entries_of(&before)
            .iter()
            .filter(|old| old.guard_mode().is_some())
        {
            let new = entries_of(&after).iter().find(|new| new.id == old.id);
            guards::protect(call, old, new.map(Arc::as_ref))?;
        }
        written.removed_entries = count_removed(entries_of(&before), entries_of(&after));
        Ok(written)
    })
}

/// Returns the sections, which are all but the lists of entries.
pub fn sections(call: &Call) -> Result<JsonObject> {
    let mut memory = read(call)?;
    memory.retain(|key, _| kind_of_key(key).is_none());
    Ok(memory)
}

/// Returns what tells one value of a section from another, and from its absence.
pub fn section_digest(value: Option<&Value>) -> String {
    digest(value.map(Value::to_string).unwrap_or_default())
}

/// Sets one section, or removes it for `None`, and returns what it held. Fails unless that still
/// has the [`section_digest`] `seen`.
pub fn replace_section(
    call: &Call,
    key: &str,
    value: Option<&Value>,
    seen: &str,
) -> Result<Option<Value>> {
    if key == SCHEMA_KEY || kind_of_key(key).is_some() {
        return Err(Error::invalid(format!(
            "A section's `name` cannot be {key}, which has a meaning of its own."
        )));
    }
    call.write(|txn| {
        let mut memory = txn.json(PROJECT_MEMORY)?.unwrap_or_default();
        if section_digest(memory.get(key)) != seen {
            return Err(Error::invalid(format!(
                "The section {key} has changed since it was read, so nothing was written."
            )));
        }
        let old = match value {
            Some(value) => memory.insert(key.into(), value.clone()),
            None => memory.shift_remove(key),
        };
        txn.set_json(PROJECT_MEMORY, &memory)?;
        Ok(old)
    })
}

/// Returns `new`, with each list under the key that `old` has it under.
fn with_list_keys_of(old: &JsonObject, new: &JsonObject) -> JsonObject {
    let mut renamed = JsonObject::new();
    for (key, value) in new {
        let is_only_list_of = |kind: &Kind| {
            let same_kind = new.keys().filter(|other| kind_of_key(other) == Some(*kind));
            same_kind.count() == 1
        };
        let key = match kind_of_key(key).filter(is_only_list_of) {
            Some(kind) => list_key_in(old, kind).unwrap_or(key),
            None => key,
        };
        renamed.insert(key.to_owned(), value.clone());
    }
    renamed
}

/// Replaces all sections by those of `new`, but keeps a list of entries that `new` does not name.
/// Returns the names of those lists.
fn replace_sections(memory: &mut JsonObject, new: JsonObject) -> Vec<String> {
    let mut kept_lists = Vec::new();
    memory.retain(|key, _| {
        if let Some(kind) = kind_of_key(key)
            && list_key_in(&new, kind).is_none()
        {
            kept_lists.extend(usual_list_key(key).map(String::from));
            return true;
        }
        key == SCHEMA_KEY || new.contains_key(key)
    });
    memory.extend(new);
    kept_lists
}

/// Merges `new` in. No note or directive is lost, whatever shape either side's list has.
fn merge_sections(memory: &mut JsonObject, mut new: JsonObject) {
    for (key, new_value) in &mut new {
        if kind_of_key(key).is_some()
            && let Some(old_value) = memory.get_mut(key)
            && old_value != new_value
        {
            *old_value = Value::Array(into_items(old_value.take()));
            *new_value = Value::Array(into_items(new_value.take()));
        }
    }
    merge_objects(memory, new);
}

/// Recurses into objects and adds missing array items. Anything else takes the new value.
fn merge_objects(target: &mut JsonObject, new: JsonObject) {
    for (key, value) in new {
        match (target.get_mut(&key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => merge_objects(old, new),
            (Some(Value::Array(old)), Value::Array(new)) => add_missing_items(old, new),
            (_, value) => {
                target.insert(key, value);
            }
        }
    }
}

fn add_missing_items(items: &mut Vec<Value>, new: Vec<Value>) {
    let mut known: HashSet<Value> = items.iter().cloned().collect();
    for item in new {
        if known.insert(item.clone()) {
            items.push(item);
        }
    }
}

/// Counts the entries of `before` whose text is not in `after`.
fn count_removed(before: &[Arc<Entry>], after: &[Arc<Entry>]) -> usize {
    let remaining: HashSet<&String> = after.iter().map(|entry| &entry.text).collect();
    before
        .iter()
        .filter(|entry| !remaining.contains(&entry.text))
        .count()
}

/// A file that does not exist has no entries.
fn entries_of(document: &Option<Arc<Document>>) -> &[Arc<Entry>] {
    match document {
        Some(document) => document.entries(),
        None => &[],
    }
}

/// What came of adding a note or a directive.
pub enum Addition {
    New,
    Repeat,
    /// The same directive was there with another priority.
    Reprioritised,
}

/// Adds a note, unless its category has the same text already.
pub fn add_note(call: &Call, category: &str, text: &str) -> Result<(Arc<Entry>, Addition)> {
    let category = required_text("category", category)?;
    let note = dated_now(Kind::Note, &required_text("content", text)?).with(CATEGORY, category);
    let has_same_category = |other: &Entry| other.get(CATEGORY) == note.get(CATEGORY);
    call.write(|txn| match find_repeat(txn, &note, has_same_category)? {
        Some(existing) => Ok((existing, Addition::Repeat)),
        None => Ok((txn.add(note.clone())?, Addition::New)),
    })
}

/// Adds a directive. If one has the same text and context already, only its urgency may change.
pub fn add_directive(
    call: &Call,
    text: &str,
    context: Option<String>,
    urgency: Option<Urgency>,
) -> Result<(Arc<Entry>, Addition)> {
    let directive = dated_now(Kind::Directive, &required_text("directive", text)?)
        .with(URGENCY, urgency.unwrap_or(Urgency::Normal))
        .with(CONTEXT, context);
    let has_same_context = |other: &Entry| other.get(CONTEXT) == directive.get(CONTEXT);
    call.write(|txn| {
        let Some(existing) = find_repeat(txn, &directive, has_same_context)? else {
            return Ok((txn.add(directive.clone())?, Addition::New));
        };
        if urgency.is_none_or(|urgency| urgency == urgency_of(&existing)) {
            return Ok((existing, Addition::Repeat));
        }
        let changed = Entry::clone(&existing).with(URGENCY, urgency);
        guards::protect(call, &existing, Some(&changed))?;
        let stored = txn.update(&existing, &changed, true)?;
        Ok((stored, Addition::Reprioritised))
    })
}

pub fn urgency_of(directive: &Entry) -> Urgency {
    directive.get(URGENCY).unwrap_or(Urgency::Normal)
}

fn dated_now(kind: Kind, text: &str) -> Entry {
    Entry {
        time: Some(Time::now().whole_seconds()),
        ..Entry::undated(kind, text)
    }
}

/// Returns the first stored entry that has the kind and text of `new`, and passes `also_matches`.
fn find_repeat(
    txn: &mut Txn,
    new: &Entry,
    also_matches: impl Fn(&Entry) -> bool,
) -> Result<Option<Arc<Entry>>> {
    let document = txn.read(PROJECT_MEMORY)?;
    let repeat = entries_of(&document)
        .iter()
        .find(|entry| entry.kind == new.kind && entry.text == new.text && also_matches(entry));
    Ok(repeat.cloned())
}

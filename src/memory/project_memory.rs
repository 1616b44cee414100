//! project-memory.json: sections of any shape, and two lists of entries.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::required_text;
use crate::format::kind_of_key;
use crate::model::field::{CATEGORY, CONTEXT, URGENCY};
use crate::model::{Entry, Kind, Result, Storage, Time, Urgency};
use crate::store::{PROJECT_MEMORY, Txn};
use crate::workspace::Call;

type Object = Map<String, Value>;

/// Tells an editor where the schema is. It is no part of the memory.
const SCHEMA_KEY: &str = "$schema";

/// The document, with each list under its present name.
pub fn read(call: &Call) -> Result<Object> {
    let document = call.read(PROJECT_MEMORY)?;
    let mut memory = Object::new();
    for (key, value) in document
        .map(|it| it.json())
        .transpose()?
        .unwrap_or_default()
    {
        let key = list_names(&key).map_or(key, |[name, _]| name.into());
        match memory.get_mut(&key) {
            Some(first) => {
                *first = [into_items(first.take()), into_items(value)]
                    .concat()
                    .into()
            }
            None if key == SCHEMA_KEY => {}
            None => drop(memory.insert(key, value)),
        }
    }
    Ok(memory)
}

/// The name and the older spelling of the list under `key`, if it is a list of entries.
fn list_names(key: &str) -> Option<[&'static str; 2]> {
    match kind_of_key(key)?.storage() {
        Storage::List { key, alias, .. } => Some([key, alias]),
        _ => None,
    }
}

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
    /// Notes and directives that are no longer there.
    pub removed_entries: usize,
}

pub fn write(call: &Call, new: &Object, is_merge: bool) -> Result<Written> {
    call.write(|txn| {
        let before = txn.read(PROJECT_MEMORY)?;
        let old = before
            .as_ref()
            .map(|it| it.json())
            .transpose()?
            .unwrap_or_default();
        let new = in_spelling_of(&old, new);
        let mut written = Written::default();
        let mut target = old.clone();
        if is_merge {
            merge_sections(&mut target, new);
        } else {
            for key in old
                .keys()
                .filter(|key| !new.contains_key(*key) && *key != SCHEMA_KEY)
            {
                match list_names(key) {
                    Some(names) if !names.iter().any(|name| new.contains_key(*name)) => {
                        written.kept_lists.push(names[0].into());
                    }
                    _ => written
                        .removed_keys
                        .extend(target.shift_remove(key).map(|_| key.clone())),
                }
            }
            target.extend(new);
        }
        txn.set_json(PROJECT_MEMORY, &target)?;
        let after = txn.read(PROJECT_MEMORY)?;
        let texts: HashSet<_> = after
            .iter()
            .flat_map(|it| it.entries())
            .map(|it| &it.text)
            .collect();
        let earlier = before.iter().flat_map(|document| document.entries());
        written.removed_entries = earlier.filter(|entry| !texts.contains(&entry.text)).count();
        Ok(written)
    })
}

/// `new`, with each list under the name that the file has for it.
fn in_spelling_of(old: &Object, new: &Object) -> Object {
    let spelled = |key: &String| {
        let names = list_names(key).filter(|names| !names.iter().all(|it| new.contains_key(*it)));
        let own = names.and_then(|names| names.into_iter().find(|name| old.contains_key(*name)));
        own.map_or_else(|| key.clone(), String::from)
    };
    new.iter()
        .map(|(key, value)| (spelled(key), value.clone()))
        .collect()
}

/// Merging never takes a note or directive away, whatever shape either side has.
fn merge_sections(target: &mut Object, mut new: Object) {
    for (key, value) in new.iter_mut().filter(|(key, _)| list_names(key).is_some()) {
        if let Some(old) = target.get_mut(key).filter(|old| *old != value) {
            *old = into_items(old.take()).into();
            *value = into_items(value.take()).into();
        }
    }
    merge(target, new);
}

/// Recurses into objects and adds missing array items. Anything else takes the new value.
pub fn merge(target: &mut Object, new: Object) {
    for (key, value) in new {
        match (target.get_mut(&key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => merge(old, new),
            (Some(Value::Array(old)), Value::Array(new)) => {
                let mut known: HashSet<Value> = old.iter().cloned().collect();
                old.extend(new.into_iter().filter(|item| known.insert(item.clone())));
            }
            (_, value) => drop(target.insert(key, value)),
        }
    }
}

pub enum Addition {
    New,
    Repeat,
    /// The same directive was there with another priority.
    Reprioritised,
}

pub fn add_note(call: &Call, category: &str, text: &str) -> Result<(Arc<Entry>, Addition)> {
    let category = required_text("category", category)?;
    let note = dated(Kind::Note, &required_text("content", text)?).with(CATEGORY, category);
    call.write(
        |txn| match find(txn, &note, |it| it.get(CATEGORY) == note.get(CATEGORY))? {
            Some(known) => Ok((known, Addition::Repeat)),
            None => Ok((txn.add(note.clone())?, Addition::New)),
        },
    )
}

pub fn add_directive(
    call: &Call,
    text: &str,
    context: Option<String>,
    urgency: Option<Urgency>,
) -> Result<(Arc<Entry>, Addition)> {
    let new = dated(Kind::Directive, &required_text("directive", text)?)
        .with(URGENCY, urgency.unwrap_or(Urgency::Normal))
        .with(CONTEXT, context);
    let differs = |known: &Entry| urgency.is_some_and(|it| it != urgency_of(known));
    call.write(
        |txn| match find(txn, &new, |it| it.get(CONTEXT) == new.get(CONTEXT))? {
            Some(known) if differs(&known) => {
                let changed = Entry::clone(&known).with(URGENCY, urgency);
                Ok((txn.update(&known, &changed, true)?, Addition::Reprioritised))
            }
            Some(known) => Ok((known, Addition::Repeat)),
            None => Ok((txn.add(new.clone())?, Addition::New)),
        },
    )
}

pub fn urgency_of(directive: &Entry) -> Urgency {
    directive.get(URGENCY).unwrap_or(Urgency::Normal)
}

fn dated(kind: Kind, text: &str) -> Entry {
    Entry {
        time: Some(Time::now().whole_seconds()),
        ..Entry::undated(kind, text)
    }
}

fn find(txn: &mut Txn, like: &Entry, also: impl Fn(&Entry) -> bool) -> Result<Option<Arc<Entry>>> {
    let document = txn.read(PROJECT_MEMORY)?;
    let mut entries = document.iter().flat_map(|document| document.entries());
    Ok(entries
        .find(|it| it.kind == like.kind && it.text == like.text && also(it))
        .cloned())
}

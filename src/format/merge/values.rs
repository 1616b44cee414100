//! Merges JSON by value: objects key by key, lists item by item.

use std::collections::HashMap;

use serde_json::Value;

use super::conflict::Conflict;
use super::keys::{ItemKey, KeyedList};
use super::order::ordered_union;
use super::sides::Sides;
use crate::model::{Entry, JsonObject};

/// One side's notes and directives, by their list's key and then in the order of its items.
pub type EntryLists<'a> = HashMap<String, Vec<Option<&'a Entry>>>;

/// Whose value stands where there is a conflict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    Base,
    Ours,
    Theirs,
}

pub struct MergedObject {
    pub object: JsonObject,
    pub conflicts: Vec<Conflict>,
}

pub fn merge(
    objects: Sides<&JsonObject>,
    entry_lists: Sides<&EntryLists>,
    winner: Winner,
) -> MergedObject {
    let mut merger = ValueMerger {
        winner,
        entry_lists,
        conflicts: Vec::new(),
    };
    let object = merger.merge_objects("", objects);
    MergedObject {
        object,
        conflicts: merger.conflicts,
    }
}

/// In its methods, `path` names the value being merged, as in `build.test`.
struct ValueMerger<'a> {
    winner: Winner,
    entry_lists: Sides<&'a EntryLists<'a>>,
    conflicts: Vec<Conflict>,
}

impl ValueMerger<'_> {
    fn merge_objects(&mut self, path: &str, objects: Sides<&JsonObject>) -> JsonObject {
        let keys = objects.map(|object| object.keys().collect());
        let mut merged = JsonObject::new();
        for key in ordered_union(&keys, |_, _| false) {
            let key_path = if path.is_empty() {
                key.clone()
            } else {
                format!("{path}.{key}")
            };
            let values = objects.map(|object| object.get(key));
            if let Some(value) = self.merge_values(&key_path, values) {
                merged.insert(key.clone(), value);
            }
        }
        merged
    }

    /// Returns `None` if the value is deleted.
    fn merge_values(&mut self, path: &str, values: Sides<Option<&Value>>) -> Option<Value> {
        if let Some(changed) = values.trivial_merge() {
            return changed.cloned();
        }
        let Sides { base, ours, theirs } = values;
        let both = |test: fn(&Value) -> bool| ours.is_some_and(test) && theirs.is_some_and(test);
        if self.holds_entries(path) || both(Value::is_array) {
            return Some(self.merge_lists(path, values.map(as_list)).into());
        }
        if both(Value::is_object) {
            let empty = JsonObject::new();
            let objects = values.map(|value| value.and_then(Value::as_object).unwrap_or(&empty));
            return Some(self.merge_objects(path, objects).into());
        }
        // Null is how a template says that nothing is known yet.
        if base.is_none() && [ours, theirs].contains(&Some(&Value::Null)) {
            return ours.filter(|ours| !ours.is_null()).or(theirs).cloned();
        }

        let texts = values.map(|value| value.map(display_text));
        let conflict = Conflict::new(path.into(), texts.as_ref().map(Option::as_deref));
        self.conflicts.push(conflict);
        match self.winner {
            Winner::Base => base.cloned(),
            Winner::Ours => ours.cloned(),
            Winner::Theirs => theirs.cloned(),
        }
    }

    fn holds_entries(&self, path: &str) -> bool {
        self.entry_lists.ours.contains_key(path) || self.entry_lists.theirs.contains_key(path)
    }

    fn merge_lists(&mut self, path: &str, lists: Sides<&[Value]>) -> Vec<Value> {
        let entries = self
            .entry_lists
            .map(|lists| lists.get(path).map(Vec::as_slice).unwrap_or_default());
        let base = JsonList::new(lists.base, entries.base, None);
        let ours = JsonList::new(lists.ours, entries.ours, Some(&base));
        let theirs = JsonList::new(lists.theirs, entries.theirs, Some(&base));
        let sides = Sides { base, ours, theirs };
        let sides = sides.as_ref();

        let mut merged = Vec::new();
        for key in item_order(sides) {
            if let Some(item) = self.merge_item(path, key, sides) {
                merged.push(item);
            }
        }
        merged
    }

    /// Returns `None` if the item is deleted.
    fn merge_item(&mut self, path: &str, key: &ItemKey, lists: Sides<&JsonList>) -> Option<Value> {
        let values = lists.map(|list| list.value(key));
        let ids = lists.map(|list| list.keyed.entry(key).map(|entry| entry.id));
        // An edit that was only inferred may well be a new entry, so it beats a deletion.
        if let Some(only) = values.ours.xor(values.theirs)
            && ids.ours.or(ids.theirs) != ids.base
        {
            return Some(only.clone());
        }
        self.merge_values(&format!("{path}[{}]", key.name), values)
    }
}

/// One side's version of a list.
struct JsonList<'a> {
    values: &'a [Value],
    keyed: KeyedList<'a>,
}

impl<'a> JsonList<'a> {
    fn new(values: &'a [Value], entries: &[Option<&'a Entry>], base: Option<&Self>) -> Self {
        let mut entries = entries.to_vec();
        entries.resize(values.len(), None);
        let names = values
            .iter()
            .zip(&entries)
            .map(|(value, entry)| match entry {
                Some(entry) => entry.id.to_string(),
                None => item_name(value),
            })
            .collect();
        Self {
            values,
            keyed: KeyedList::new(names, entries, base.map(|base| &base.keyed)),
        }
    }

    fn value(&self, key: &ItemKey) -> Option<&'a Value> {
        Some(&self.values[self.keyed.index_of(key)?])
    }
}

/// Returns the keys of ours and theirs. Entries that both added at one place go in order of time.
fn item_order<'a>(lists: Sides<&'a JsonList>) -> Vec<&'a ItemKey> {
    let time = |key: &ItemKey| {
        let list = if lists.ours.value(key).is_some() {
            lists.ours
        } else {
            lists.theirs
        };
        list.keyed.entry(key)?.time
    };
    let keys = lists.map(|list| list.keyed.keys.iter().collect());
    ordered_union(&keys, |a, b| match (time(a), time(b)) {
        (Some(a), Some(b)) => a < b,
        _ => false,
    })
}

/// Returns what identifies an item: an object's name, if it has one, or else the whole value.
fn item_name(item: &Value) -> String {
    let name = ["id", "name", "path"].iter().find_map(|key| item.get(key));
    let mut name = name.unwrap_or(item).clone();
    name.sort_all_objects();
    name.to_string()
}

/// Returns a value as a conflict quotes it. A note or directive goes by its text, which its id and
/// time would crowd out of an excerpt.
fn display_text(value: &Value) -> String {
    let entry_text = value.get("content").or_else(|| value.get("directive"));
    match entry_text.unwrap_or(value) {
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

/// A value that is no list counts as a list of one.
fn as_list(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        None | Some(Value::Null) => &[],
        Some(lone) => std::slice::from_ref(lone),
    }
}

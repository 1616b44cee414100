//! JSON by value: objects key by key, lists item by item.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::sequence::{Key, edited, numbered, union};
use super::{Conflict, Sides};
use crate::model::Entry;

type Object = Map<String, Value>;

/// A side's notes and directives, by their list's key and then in the order of its items.
pub type Listed<'a> = HashMap<String, Vec<Option<&'a Entry>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    Base,
    Ours,
    Theirs,
}

pub struct Merger<'a> {
    /// Whose value stands where there is a conflict.
    pub winner: Winner,
    pub listed: Sides<&'a Listed<'a>>,
    pub conflicts: Vec<Conflict>,
}

impl Merger<'_> {
    pub fn objects(&mut self, path: &str, objects: Sides<&Object>) -> Object {
        let keys = objects.map(|object| Vec::from_iter(object.keys()));
        let merged = union(keys.as_ref().map(|it| &it[..]), |_, _| false)
            .into_iter()
            .filter_map(|key| {
                let below = if path.is_empty() {
                    key.clone()
                } else {
                    format!("{path}.{key}")
                };
                Some((
                    key.clone(),
                    self.values(&below, objects.map(|object| object.get(key)))?,
                ))
            });
        merged.collect()
    }

    fn values(&mut self, path: &str, values: Sides<Option<&Value>>) -> Option<Value> {
        if let Some(changed) = values.changed() {
            return changed.cloned();
        }
        let Sides { base, ours, theirs } = values;
        let holds_entries = [self.listed.ours, self.listed.theirs]
            .iter()
            .any(|it| it.contains_key(path));
        let both = |is: fn(&Value) -> bool| ours.is_some_and(is) && theirs.is_some_and(is);
        if holds_entries || both(Value::is_array) {
            return Some(self.lists(path, values.map(items)).into());
        }
        if both(Value::is_object) {
            let empty = Object::new();
            return Some(
                self.objects(
                    path,
                    values.map(|it| it.and_then(Value::as_object).unwrap_or(&empty)),
                )
                .into(),
            );
        }
        // Null is how a template says that nothing is known yet.
        if base.is_none() && [ours, theirs].contains(&Some(&Value::Null)) {
            return ours.filter(|ours| !ours.is_null()).or(theirs).cloned();
        }
        let shown = values.map(|value| value.map(in_words));
        self.conflicts.push(Conflict::new(
            path.into(),
            shown.as_ref().map(Option::as_deref),
        ));
        match self.winner {
            Winner::Base => base,
            Winner::Ours => ours,
            Winner::Theirs => theirs,
        }
        .cloned()
    }

    fn lists(&mut self, path: &str, lists: Sides<&[Value]>) -> Vec<Value> {
        let base = Items::new(lists.base, self.listed.base.get(path), None);
        let ours = Items::new(lists.ours, self.listed.ours.get(path), Some(&base));
        let theirs = Items::new(lists.theirs, self.listed.theirs.get(path), Some(&base));
        let sides = Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        };
        let time = |key: &Key| ours.get(key).or(theirs.get(key))?.1?.time;
        let precedes = |one: &Key, other: &Key| {
            time(one)
                .zip(time(other))
                .is_some_and(|(one, other)| one < other)
        };
        let keys = sides.map(|side| Vec::from_iter(&side.keys));
        let merged = union(keys.as_ref().map(|it| &it[..]), precedes)
            .into_iter()
            .filter_map(|key| {
                let found = sides.map(|side| side.get(key));
                let ids = found.map(|item| item.and_then(|(_, entry)| entry).map(|entry| entry.id));
                match (found.ours, found.theirs) {
                    // An edit that was only inferred may well be a new entry, so it stays.
                    (Some((only, _)), None) | (None, Some((only, _)))
                        if ids.ours.or(ids.theirs) != ids.base =>
                    {
                        Some(only.clone())
                    }
                    _ => self.values(
                        &format!("{path}[{}]", key.0),
                        found.map(|item| item.map(|(value, _)| value)),
                    ),
                }
            });
        merged.collect()
    }
}

/// A note or directive goes by its text, which its id and time would crowd out of an excerpt.
fn in_words(value: &Value) -> String {
    let text = ["content", "directive"]
        .iter()
        .find_map(|key| value.get(key))
        .unwrap_or(value);
    text.as_str()
        .map_or_else(|| value.to_string(), String::from)
}

/// A value that is no list counts as a list of one.
fn items(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        None | Some(Value::Null) => &[],
        Some(lone) => std::slice::from_ref(lone),
    }
}

struct Items<'a> {
    keys: Vec<Key>,
    items: Vec<(&'a Value, Option<&'a Entry>)>,
    places: HashMap<Key, usize>,
}

impl<'a> Items<'a> {
    fn new(
        values: &'a [Value],
        entries: Option<&Vec<Option<&'a Entry>>>,
        base: Option<&Self>,
    ) -> Self {
        let entry_at = |place: usize| *entries?.get(place)?;
        let items: Vec<_> = values
            .iter()
            .enumerate()
            .map(|(place, it)| (it, entry_at(place)))
            .collect();
        let keys =
            numbered(items.iter().map(|(value, entry)| {
                entry.map_or_else(|| name_of(value), |it| it.id.to_string())
            }));
        let mut own = Self {
            keys,
            items,
            places: HashMap::new(),
        };
        for (place, key) in base
            .map(|base| edited(&base.pairs(), &own.pairs()))
            .unwrap_or_default()
        {
            own.keys[place] = key;
        }
        own.places = own.keys.iter().cloned().zip(0..).collect();
        own
    }

    fn pairs(&self) -> Vec<(&Key, Option<&Entry>)> {
        self.keys
            .iter()
            .zip(self.items.iter().map(|(_, entry)| *entry))
            .collect()
    }

    fn get(&self, key: &Key) -> Option<(&'a Value, Option<&'a Entry>)> {
        self.places.get(key).map(|place| self.items[*place])
    }
}

/// An object goes by its name, if it has one, and anything else by its value.
fn name_of(item: &Value) -> String {
    let mut name = ["id", "name", "path"]
        .iter()
        .find_map(|key| item.get(key))
        .unwrap_or(item)
        .clone();
    name.sort_all_objects();
    name.to_string()
}

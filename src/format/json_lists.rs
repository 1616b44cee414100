//! The codec for project-memory.json, whose notes and directives are entries.
//!
//! A list's item may be an object or a bare string, and a section that is no list at all counts as
//! a list of one.

use std::collections::HashSet;

use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::codec::{Appended, Codec, Edit, Found, Parsed};
use super::json::{parse_object, parse_tree, value_of};
use super::json_edit::{indent_at, splices_to, starts_line};
use super::json_print::inline;
use super::source::{Splice, count_line_ends};
use crate::model::{Diagnostic, Entry, Fields, Id, Kind, Storage, Time, clean_text};

const OTHER_TEXT_KEYS: [&str; 4] = ["content", "text", "note", "rule"];
const TIME_KEYS: [&str; 2] = ["timestamp", "time"];

pub struct JsonLists;

/// The kind of entry that a top-level key holds.
pub fn kind_of_key(name: &str) -> Option<Kind> {
    let holds = |kind: &&Kind| matches!(kind.storage(), Storage::List { key, alias, .. } if key == name || alias == name);
    Kind::ALL.iter().find(holds).copied()
}

impl Codec for JsonLists {
    fn parse(&self, text: &str) -> Result<Parsed, Diagnostic> {
        let mut parsed = Parsed::default();
        let Some(root) = parse_tree(text)? else {
            return Ok(parsed);
        };
        let (mut line, mut counted) = (1, 0);
        for (_, kind, nodes) in lists(&root) {
            for node in nodes {
                line += count_line_ends(&text[counted..node.start()]);
                counted = node.start();
                let found = read_item(kind, value_of(node));
                parsed.entries.extend(found.map(|it| Found {
                    line,
                    range: node.start()..node.end(),
                    ..it
                }));
            }
        }
        Ok(parsed)
    }

    fn splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let mut target = parse_object(text)?;
        match edit {
            Edit::Add(new) => new.iter().for_each(|entry| push(&mut target, entry)),
            Edit::Update { old, new } => {
                let starts = HashSet::from([old.location.range.start]);
                change_items(text, &mut target, &starts, |item| {
                    Some(revised(item, old, new))
                })?;
            }
            Edit::Remove(old) => {
                let starts = old.iter().map(|entry| entry.location.range.start).collect();
                change_items(text, &mut target, &starts, |_| None)?;
            }
        }
        Ok(vec![splices_to(text, &target)?])
    }

    fn append(
        &self,
        text: &str,
        last: &Entry,
        new: &Entry,
        line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        let (start, at) = (last.location.range.start, last.location.range.end);
        if !starts_line(text, start) || !text[at..].trim_start().starts_with(']') {
            return None;
        }
        let gap = line_ends(&format!(",\n{}", indent_at(text, start)));
        let item = inline(&item(new));
        let found = read_item(new.kind, Value::Object(parse_object(&item).ok()?))?;
        let entry = Found {
            line: 2,
            range: gap.len()..gap.len() + item.len(),
            ..found
        };
        Some(Appended {
            at,
            text: gap + &item,
            entry,
        })
    }
}

pub fn lists<'a>(root: &'a Object) -> impl Iterator<Item = (&'a str, Kind, &'a [ast::Value<'a>])> {
    root.properties.iter().filter_map(|property| {
        let nodes = match &property.value {
            ast::Value::Array(array) => &array.elements[..],
            lone => std::slice::from_ref(lone),
        };
        Some((
            property.name.as_str(),
            kind_of_key(property.name.as_str())?,
            nodes,
        ))
    })
}

fn own_text_key(kind: Kind) -> &'static str {
    match kind.storage() {
        Storage::List { text_key, .. } => text_key,
        _ => "text",
    }
}

fn text_key(kind: Kind, item: &Map<String, Value>) -> Option<&'static str> {
    let mut keys = [own_text_key(kind)].into_iter().chain(OTHER_TEXT_KEYS);
    keys.find(|key| item.get(*key).is_some_and(Value::is_string))
}

fn read_item(kind: Kind, item: Value) -> Option<Found> {
    let (mut id, mut time, mut fields) = (None, None, Fields::default());
    let text = match item {
        Value::Null => return None,
        Value::String(text) => text,
        Value::Object(mut map) => {
            match text_key(kind, &map).and_then(|key| map.shift_remove(key)) {
                Some(text) => {
                    for (key, value) in map {
                        if key == "id" {
                            id = Id::from_json(&value);
                        } else if time.is_none()
                            && TIME_KEYS.contains(&key.as_str())
                            && Time::from_json(&value).is_some()
                        {
                            time = Time::from_json(&value);
                        } else {
                            fields.set_raw(key, value);
                        }
                    }
                    text.as_str().unwrap_or_default().to_owned()
                }
                None if map.is_empty() => return None,
                None => inline(&Value::Object(map)),
            }
        }
        other => inline(&other),
    };
    let text = clean_text(&text);
    (!text.is_empty()).then_some(Found {
        id,
        kind,
        time,
        text,
        fields,
        line: 1,
        range: 0..0,
    })
}

fn item(entry: &Entry) -> Value {
    let mut map = Map::from_iter([("id".to_owned(), entry.id.into())]);
    map.extend(
        entry
            .time
            .map(|time| (TIME_KEYS[0].into(), time.to_string().into())),
    );
    map.insert(own_text_key(entry.kind).into(), entry.text.as_str().into());
    map.extend(
        entry
            .fields
            .iter()
            .map(|(key, value)| (key.into(), value.clone())),
    );
    Value::Object(map)
}

/// Changes only the keys that differ, so the item keeps its own spelling of the rest.
fn revised(stored: &Value, old: &Entry, new: &Entry) -> Value {
    let own = stored
        .as_object()
        .and_then(|map| Some((map.clone(), text_key(old.kind, map)?)));
    let Some((mut map, key)) = own.filter(|_| old.time == new.time) else {
        return item(new);
    };
    if !old.location.has_written_id {
        map.insert("id".into(), new.id.into());
    }
    if old.text != new.text {
        map.insert(key.into(), new.text.as_str().into());
    }
    map.retain(|key, _| old.fields.raw(key).is_none() || new.fields.raw(key).is_some());
    map.extend(
        new.fields
            .iter()
            .map(|(key, value)| (key.into(), value.clone())),
    );
    Value::Object(map)
}

fn push(target: &mut Map<String, Value>, entry: &Entry) {
    let Storage::List { key, alias, .. } = entry.kind.storage() else {
        return;
    };
    let key = if !target.contains_key(key) && target.contains_key(alias) {
        alias
    } else {
        key
    };
    let list = target.entry(key).or_insert(Value::Null);
    let mut items = match list.take() {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        lone => vec![lone],
    };
    items.push(item(entry));
    *list = items.into();
}

/// Replaces or drops the items that start at the given offsets of `text`.
fn change_items(
    text: &str,
    target: &mut Map<String, Value>,
    starts: &HashSet<usize>,
    change: impl Fn(&Value) -> Option<Value>,
) -> Result<(), Diagnostic> {
    let Some(root) = parse_tree(text)? else {
        return Ok(());
    };
    for (key, _, nodes) in lists(&root) {
        if nodes.iter().any(|node| starts.contains(&node.start())) {
            let items = nodes.iter().filter_map(|node| match value_of(node) {
                item if starts.contains(&node.start()) => change(&item),
                item => Some(item),
            });
            target.insert(key.into(), items.collect());
        }
    }
    Ok(())
}

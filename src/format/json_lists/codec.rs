//! Finds the lists that hold entries, and edits them.

use std::collections::HashSet;
use std::slice;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::item::{new_item, read_item, updated_item};
use super::keys::{kind_of_key, list_key_in};
use super::sections::read_sections;
use crate::format::codec::{Appended, Codec, Edit, ParsedFile};
use crate::format::json_edit::{indent_at, splices_to, starts_line};
use crate::format::json_parse::{has_more_values_than, parse_object, parse_tree, value_of};
use crate::format::json_print::inline;
use crate::format::source::{Splice, count_line_ends};
use crate::model::limits::{JSON_VALUES, TYPED_ITEMS};
use crate::model::{Code, Diagnostic, Entry, JsonObject, Kind, Storage};

pub struct JsonLists;

impl Codec for JsonLists {
    fn parse(&self, text: &str) -> Result<ParsedFile, Diagnostic> {
        let mut parsed = ParsedFile::default();
        let Some(root) = parse_tree(text)? else {
            return Ok(parsed);
        };
        check_typed_items(&root)?;
        let mut line = 1;
        let mut counted_to = 0;
        for (_, kind, nodes) in lists(&root) {
            for node in nodes {
                line += count_line_ends(&text[counted_to..node.start()]);
                counted_to = node.start();
                let range = node.start()..node.end();
                if let Some(entry) = read_item(kind, value_of(node), line, range) {
                    parsed.entries.push(entry);
                }
            }
        }
        read_sections(text, &root, &mut parsed);
        Ok(parsed)
    }

    fn candidate_splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let mut target = parse_object(text)?;
        match edit {
            Edit::Add(new) => {
                for entry in new {
                    push_item(&mut target, entry);
                }
            }
            Edit::Update { old, new } => {
                let starts = HashSet::from([old.location.range.start]);
                let update = |stored: &Value| Some(updated_item(stored, old, new));
                replace_items(text, &mut target, &starts, update)?;
            }
            Edit::Remove(old) => {
                let starts = old.iter().map(|entry| entry.location.range.start).collect();
                replace_items(text, &mut target, &starts, |_| None)?;
            }
        }
        Ok(vec![splices_to(text, &target)?])
    }

    fn append(
        &self,
        text: &str,
        last: &Entry,
        new: &Entry,
        with_line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        let last = &last.location.range;
        let ends_list = text[last.end..].trim_start().starts_with(']');
        if !starts_line(text, last.start) || !ends_list {
            return None;
        }
        let separator = with_line_ends(&format!(",\n{}", indent_at(text, last.start)));
        let item = inline(&new_item(new));
        // An item has fewer values than bytes.
        if has_more_values_than(text, JSON_VALUES.saturating_sub(item.len())) {
            return None;
        }
        let read_back = Value::Object(parse_object(&item).ok()?);
        let range = separator.len()..separator.len() + item.len();
        // The separator ends line 1.
        let entry = read_item(new.kind, read_back, 2, range)?;
        Some(Appended {
            at: last.end,
            text: separator + &item,
            entry,
        })
    }
}

/// Refuses more items with no id than anyone types, since `0,` is enough to make an entry.
fn check_typed_items(root: &ast::Object) -> Result<(), Diagnostic> {
    let has_id = |item: &ast::Value| {
        item.as_object()
            .is_some_and(|keys| keys.get("id").is_some())
    };
    let items = lists(root).flat_map(|(_, _, items)| items);
    if items.filter(|item| !has_id(item)).count() <= TYPED_ITEMS {
        return Ok(());
    }
    let message = format!("at most {TYPED_ITEMS} notes and directives may lack an id");
    Err(Diagnostic::new(1, message, "Move part of them elsewhere").with_code(Code::LimitExceeded))
}

/// Returns the key, the kind and the items of each list that holds entries.
pub fn lists<'a>(
    root: &'a ast::Object,
) -> impl Iterator<Item = (&'a str, Kind, &'a [ast::Value<'a>])> {
    root.properties.iter().filter_map(|property| {
        let key = property.name.as_str();
        let kind = kind_of_key(key)?;
        let nodes = match &property.value {
            ast::Value::Array(array) => array.elements.as_slice(),
            lone => slice::from_ref(lone),
        };
        Some((key, kind, nodes))
    })
}

/// Adds `entry` to the end of its kind's list, under whichever key the file already uses.
fn push_item(target: &mut JsonObject, entry: &Entry) {
    let Storage::List { key, .. } = entry.kind.storage() else {
        return;
    };
    let key = list_key_in(target, entry.kind).unwrap_or(key).to_owned();
    let list = target.entry(key).or_insert(Value::Null);
    let mut items = match list.take() {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        lone => vec![lone],
    };
    items.push(new_item(entry));
    *list = items.into();
}

/// Replaces in `target` the items that start at the offsets `starts` of `text`. An item for which
/// `replacement` gives `None` is removed.
fn replace_items(
    text: &str,
    target: &mut JsonObject,
    starts: &HashSet<usize>,
    replacement: impl Fn(&Value) -> Option<Value>,
) -> Result<(), Diagnostic> {
    let Some(root) = parse_tree(text)? else {
        return Ok(());
    };
    let is_replaced = |node: &ast::Value| starts.contains(&node.start());
    for (key, _, nodes) in lists(&root) {
        if !nodes.iter().any(is_replaced) {
            continue;
        }
        let mut items = Vec::new();
        for node in nodes {
            let stored = value_of(node);
            if !is_replaced(node) {
                items.push(stored);
            } else if let Some(item) = replacement(&stored) {
                items.push(item);
            }
        }
        target.insert(key.into(), items.into());
    }
    Ok(())
}

//! Settles the value of each key where YAML fails, or reads what nobody meant.

use std::slice;

use serde_json::Value;

use super::notices::value_cut_by_comment;
use crate::format::front_matter::{Property, YamlKey};
use crate::model::field::{FieldSpec, STATUS, TAGS};
use crate::model::list_syntax::{items_of, texts_of};
use crate::model::note::is_known_key;
use crate::model::{Diagnostic, Kind};

/// Corrects the value of `property`. Fails where that would take a guess.
pub fn settle(
    kind: Kind,
    property: &mut Property,
    notices: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let Some(key) = property.key else {
        return Ok(());
    };
    if !property.is_yaml {
        return refuse_doubtful_text(kind, key);
    }
    let Some(field) = kind.field_spec(key.name).filter(FieldSpec::takes_words) else {
        return Ok(());
    };
    if field.is_list() && has_misread_items(field, key, &property.value) {
        property.value = key.typed_value();
        return Ok(());
    }
    restore_spelling_of_numbers(key, &mut property.value);
    notices.extend(value_cut_by_comment(key));
    Ok(())
}

/// Fails on a value that is no YAML because it has swallowed something else.
fn refuse_doubtful_text(kind: Kind, key: &YamlKey) -> Result<(), Diagnostic> {
    let is_ours = |name: &str| ["id", "time"].contains(&name) || kind.field_spec(name).is_some();
    // A description may hold whole example dialogues.
    if key.typed.contains("<example") {
        return Ok(());
    }
    let has_paragraphs = key.lines_below().any(|(_, line)| line.trim().is_empty());
    if let Some(line) = key.first_line_of_prose()
        && (is_ours(key.name) || has_paragraphs)
    {
        let fix = "Write `key: value`, or end the front matter above it with a `---` line";
        return Err(Diagnostic::new(
            line,
            "this line of the front matter is no key",
            fix,
        ));
    }
    let is_nested_map = key
        .typed
        .lines()
        .next()
        .is_none_or(|first| first.trim().is_empty());
    for (line, text) in key.lines_below() {
        if let Some((name, _)) = text.trim_start().split_once(": ")
            && !is_nested_map
            && is_known_key(kind, name)
        {
            let message = format!("`{name}` is indented under another key");
            return Err(Diagnostic::new(
                line,
                message,
                "Start it at the left margin",
            ));
        }
    }
    if is_ours(key.name) && never_closes(key.typed.trim()) {
        return Err(key.problem("opens a bracket or quote that it never closes", "Close it"));
    }
    Ok(())
}

fn never_closes(value: &str) -> bool {
    [('[', ']'), ('{', '}'), ('"', '"')]
        .iter()
        .any(|(opening, closing)| {
            value
                .strip_prefix(*opening)
                .is_some_and(|rest| !rest.contains(*closing))
        })
}

/// To YAML, the tags in `tags: #a #b` are a comment, and the item in `- Error: gone` is a map.
fn has_misread_items(field: FieldSpec, key: &YamlKey, value: &Value) -> bool {
    let items = as_slice(value);
    let has_hashtags =
        field.key == TAGS.key && items.iter().any(Value::is_null) && key.typed.contains('#');
    let has_maps =
        value.is_array() && items.iter().any(Value::is_object) && !key.typed.contains("{\"");
    has_hashtags || has_maps
}

/// Makes a text of each number whose spelling has changed in reading: `1.10` is not `1.1`.
fn restore_spelling_of_numbers(key: &YamlKey, value: &mut Value) {
    if !as_slice(value).iter().any(Value::is_number) {
        return;
    }
    let typed = texts_of(&key.typed_value()).unwrap_or_default();
    let items = match value {
        Value::Array(items) => items.as_mut_slice(),
        single => slice::from_mut(single),
    };
    if items.len() != typed.len() {
        return;
    }
    for (item, typed) in items.iter_mut().zip(&typed) {
        if let Some(number) = item.as_number()
            && let Some(spelling) = typed.split_whitespace().next()
            && number.to_string() != spelling
        {
            *item = spelling.into();
        }
    }
}

/// Returns one value for a key that stands twice, or `None` if it has room for only one of them.
pub fn joined(kind: Kind, name: &str, first: &Value, second: &Value) -> Option<Value> {
    if first == second || second.is_null() {
        return Some(first.clone());
    }
    if first.is_null() {
        return Some(second.clone());
    }
    let field = kind.field_spec(name);
    if field.is_some_and(|field| field.is_list()) {
        return Some([items_of(first)?, items_of(second)?].concat().into());
    }
    let is_single = name == "id" || name == "time" || field.is_some();
    (!is_single).then(|| [as_slice(first), as_slice(second)].concat().into())
}

/// Two blocks may each give a status. The one that ends the note must not be lost.
pub fn joined_across_blocks(
    kind: Kind,
    name: &str,
    first: &Value,
    second: &Value,
) -> Option<Value> {
    if name == STATUS.key && first != second {
        return Some([as_slice(first), as_slice(second)].concat().into());
    }
    if kind.field_spec(name).is_none() && !first.is_null() {
        return Some(first.clone());
    }
    joined(kind, name, first, second)
}

fn as_slice(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        single => slice::from_ref(single),
    }
}

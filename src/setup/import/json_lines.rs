//! JSON Lines: one entry a line, as `export` writes them.

use serde_json::{Map, Value};

use super::haul::Item;
use super::{ImportBatch, ImportReport, graph};
use crate::format::Source;
use crate::model::field::{METADATA, TITLE};
use crate::model::{Entry, Error, Id, Kind, Result, Storage, Time, clean_text};
use crate::setup::export::NESTED_FIELDS;

type Object = Map<String, Value>;

/// What stands for `time` on a line that has none.
const OTHER_TIME_KEYS: [&str; 3] = ["timestamp", "date", "created"];

pub fn read(name: &str, bytes: &[u8]) -> Result<ImportBatch> {
    let decoded = Source::decode(bytes);
    // Bytes that are not text cost only their own line.
    let bytes = decoded
        .as_ref()
        .map_or(bytes, |source| source.text.as_bytes());
    let values = values(name, bytes);
    if let Some((place, Err(why))) = values
        .first()
        .filter(|_| values.iter().all(|it| it.1.is_err()))
    {
        return Err(Error::invalid(format!(
            "{place}: {why}. `import` reads JSON Lines (one object a line), a memory.jsonl, \
             Markdown notes or an .omc folder."
        )));
    }
    let mut haul = ImportBatch::default();
    for (place, value) in values {
        let items = value.and_then(|value| match value {
            Value::Object(line) if graph::is_part(&line) => graph::items(&place, line),
            Value::Object(line) => Ok(vec![item(&place, line, &mut haul.report)?]),
            _ => Err("this is not a JSON object".into()),
        });
        match items {
            Ok(items) => haul.items.extend(items),
            Err(why) => haul.report.skip(place, why),
        }
    }
    Ok(haul)
}

/// Each value with its place. What `jq` prints is read too: one array, or indented objects.
fn values(name: &str, bytes: &[u8]) -> Vec<(String, Result<Value, String>)> {
    let lines = bytes
        .split(|byte| *byte == b'\n')
        .zip(1..)
        .filter_map(|(line, number)| {
            // Files that were joined with `cat` have a byte order mark each.
            let line = line
                .strip_prefix("\u{FEFF}".as_bytes())
                .unwrap_or(line)
                .trim_ascii_end();
            let value = serde_json::from_slice(line).map_err(|cause| {
                let why = cause.to_string();
                let why = why.split(" at line ").next().unwrap_or_default();
                format!("invalid JSON at column {}: {why}", cause.column())
            });
            (!line.is_empty()).then(|| (format!("{name}:{number}"), value))
        });
    let lines: Vec<(String, Result<Value, String>)> = lines.collect();
    if lines
        .first()
        .is_none_or(|(_, first)| first.as_ref().is_ok_and(Value::is_object))
    {
        return lines;
    }
    let whole = serde_json::Deserializer::from_slice(bytes).into_iter::<Value>();
    let Ok(mut whole) = whole.collect::<Result<Vec<_>, _>>() else {
        return lines;
    };
    match &mut whole[..] {
        [Value::Array(items)] => whole = std::mem::take(items),
        [Value::Object(_), ..] => {}
        _ => return lines,
    }
    whole
        .into_iter()
        .zip(1..)
        .map(|(it, number)| (format!("{name}, item {number}"), Ok(it)))
        .collect()
}

fn take(line: &mut Object, key: &str) -> Option<Value> {
    let spelled = line.keys().find(|it| it.eq_ignore_ascii_case(key))?.clone();
    line.shift_remove(&spelled)
        .filter(|value| !value.is_null() && (key == "text" || value != ""))
}

fn item(place: &str, mut line: Object, report: &mut ImportReport) -> Result<Item, String> {
    let kind = match take(&mut line, "kind") {
        Some(Value::String(word)) => word.parse().map_err(|why| format!("the kind {why}"))?,
        Some(_) => return Err("`kind` must be a string".into()),
        None => Kind::Memory,
    };
    let id = take(&mut line, "id");
    let own_id = id.as_ref().and_then(Id::from_json);
    line.extend(
        id.filter(|_| own_id.is_none())
            .map(|foreign| ("original_id".into(), foreign)),
    );
    let mut entry = match take(&mut line, "text") {
        // A person may have typed a heading or front matter alone, and an export keeps that.
        Some(Value::String(text)) if own_id.is_some() || !text.trim().is_empty() => {
            Entry::undated(kind, &text)
        }
        Some(Value::String(_)) | None => return Err("`text` is missing or empty".into()),
        Some(_) => return Err("`text` must be a string".into()),
    };
    let is_exported = own_id.is_some() && line.contains_key("time");
    entry.time = match take(&mut line, "time") {
        Some(time) => Some(Time::from_json(&time).ok_or(
            "`time` is not one certain date. Write it as 2026-01-26 or 2026-01-26T09:30:00Z",
        )?),
        None if is_exported => None,
        None => OTHER_TIME_KEYS.iter().find_map(|key| {
            let time = Time::from_json(line.get(*key)?)?;
            line.shift_remove(*key).map(|_| time)
        }),
    };
    if let Some(Value::Object(nested)) = line.get(NESTED_FIELDS).cloned() {
        line.shift_remove(NESTED_FIELDS);
        line.extend(nested);
    }
    for key in set_fields(&mut entry, line) {
        report.leave_out(
            place,
            format!("the field `{key}`, which a {kind} entry cannot hold"),
        );
    }
    let misfit = entry.fields.iter().find_map(|(key, value)| {
        kind.spec(key)
            .filter(|spec| !is_exported && !(spec.accepts)(value))
    });
    match misfit {
        Some(spec) => Err(format!("`{}` must be {}", spec.key, spec.expected)),
        None => Ok(Item::new(place.into(), entry, own_id)),
    }
}

/// Sets each field in the form in which its file will give it back. Gives the keys that fit nowhere.
fn set_fields(entry: &mut Entry, fields: Object) -> Vec<String> {
    let mut unknown = Object::new();
    for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        match (entry.kind.storage(), entry.kind.spec(&key)) {
            (Storage::List { .. }, _) | (Storage::Folder(_), None) => {
                entry.fields.set_raw(key, value)
            }
            (Storage::Folder(_), Some(spec)) => entry.fields.set_raw(spec.key, value),
            (_, Some(spec)) if spec.is_prose => {
                let text = value.as_str().map_or_else(|| value.to_string(), clean_text);
                let text = if spec.key == TITLE.key {
                    text.replace('\n', " ")
                } else {
                    text
                };
                entry.fields.set_raw(spec.key, text.into());
            }
            (_, Some(spec)) => entry.fields.set_raw(spec.key, value),
            (_, None) => drop(unknown.insert(key, value)),
        }
    }
    // A journal entry has a fixed list of fields, of which one takes anything.
    if !unknown.is_empty()
        && entry.kind.spec(METADATA.key).is_some()
        && let Value::Object(mut metadata) = entry.get(METADATA).unwrap_or(Object::new().into())
    {
        unknown.retain(|key, value| metadata.entry(key).or_insert(value.clone()) != value);
        entry.fields.set(METADATA, Some(metadata.into()));
    }
    unknown.into_iter().map(|(key, _)| key).collect()
}

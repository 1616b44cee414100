//! Reads a file as one entry.

use serde_json::Value;

use super::body::read_body;
use super::header::NoteParts;
use super::values::{joined, joined_across_blocks, settle};
use crate::format::codec::{IdBasis, ParsedFile, RawEntry};
use crate::format::front_matter::FrontMatter;
use crate::format::invalid_fields::{line_of_key, unclear_time};
use crate::model::note::{stated_date, time_in_fields};
use crate::model::{Diagnostic, Fields, Id, JsonObject, Kind, ParsedDate, Time, id_time_of_value};

/// As its `time`, this keeps an entry undated though its fields or its text hold a date.
pub const UNDATED: &str = "undated";
/// The keys whose time goes into a derived id, best first.
const ID_TIME_KEYS: [&str; 3] = ["time", "date", "created"];

pub fn parse(kind: Kind, text: &str) -> Result<ParsedFile, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(ParsedFile::default());
    }
    let parts = NoteParts::of(kind, text)?;
    let mut notices: Vec<Diagnostic> = parts.notice.iter().cloned().collect();
    let mut values = read_blocks(kind, &parts.blocks, &mut notices)?;
    // Another tool's id, such as a slug, is kept in the file and means nothing here.
    let written_id = values.shift_remove("id").as_ref().and_then(Id::from_json);
    let id_basis = match written_id {
        Some(_) => IdBasis::default(),
        None => id_basis(kind, text, &parts, &values),
    };
    let typed_time = values.shift_remove("time").filter(|time| !time.is_null());

    let mut fields: Fields = values.into_iter().collect();
    let mut body = read_body(kind, &text[parts.body_start..], &mut fields);
    if !parts.above.is_empty() {
        let title = read_body(kind, parts.above, &mut fields);
        body = format!("{title}\n\n{body}").trim_end().into();
    }
    let mut entry = RawEntry {
        written_id,
        id_basis,
        kind,
        time: None,
        text: body,
        fields,
        line: 1,
        range: 0..text.len(),
    };
    if let Some(unclear_key) = set_time(&mut entry, typed_time.as_ref()) {
        notices.push(unclear_time(
            unclear_key,
            entry.time,
            1 + line_of_key(text, unclear_key),
        ));
    }
    Ok(ParsedFile {
        entries: vec![entry],
        sections: Vec::new(),
        notices,
    })
}

/// Returns the values of all blocks together. Our own keys are in lower case.
fn read_blocks(
    kind: Kind,
    blocks: &[FrontMatter],
    notices: &mut Vec<Diagnostic>,
) -> Result<JsonObject, Diagnostic> {
    let Some((first, further)) = blocks.split_first() else {
        return Ok(JsonObject::new());
    };
    let mut values = read_block(kind, first, notices)?;
    for matter in further {
        for (name, value) in read_block(kind, matter, notices)? {
            let Some(known) = values.get_mut(&name) else {
                values.insert(name, value);
                continue;
            };
            match joined_across_blocks(kind, &name, known, &value) {
                Some(both) => *known = both,
                None => notices.push(Diagnostic::new(
                    matter.block.line,
                    format!("this second block of front matter sets `{name}` again, and the first counts"),
                    "Keep one of them",
                )),
            }
        }
    }
    Ok(values)
}

fn read_block(
    kind: Kind,
    matter: &FrontMatter,
    notices: &mut Vec<Diagnostic>,
) -> Result<JsonObject, Diagnostic> {
    let mut values = JsonObject::new();
    for mut property in matter.properties()? {
        settle(kind, &mut property, notices)?;
        let mut name = property.name;
        if kind.field_spec(&name).is_some()
            || name.eq_ignore_ascii_case("id")
            || name.eq_ignore_ascii_case("time")
        {
            name.make_ascii_lowercase();
        }
        let Some(known) = values.get_mut(&name) else {
            values.insert(name, property.value);
            continue;
        };
        *known = joined(kind, &name, known, &property.value).ok_or_else(|| {
            let line = property.key.map_or(matter.block.line, |key| key.line);
            Diagnostic::new(
                line,
                format!("`{name}` stands twice, with different values"),
                "Keep one of them",
            )
        })?;
    }
    Ok(values)
}

/// Sets the time from `time`, another key or the head of the text. Returns the key or label that
/// was meant to give it, if that is unclear. Unclear fields are reported with the other fields.
fn set_time(entry: &mut RawEntry, typed_time: Option<&Value>) -> Option<&'static str> {
    if typed_time.is_some_and(|time| time == UNDATED) {
        return None;
    }
    entry.time = typed_time.and_then(Time::from_json);
    if entry.time.is_some() {
        return None;
    }
    entry.time = time_in_fields(&entry.fields);
    let mut unclear_key = typed_time.map(|_| "time");
    if let Some(day) = entry.time.filter(|time| time.is_bare_date())
        && let Some(clock) = typed_time.and_then(Value::as_str)
        && let Some(time) = Time::parse(&format!("{} {clock}", day.date()))
    {
        entry.time = Some(time);
        return None;
    }
    if entry.time.is_none() {
        match stated_date(&entry.text) {
            Some(ParsedDate::At(time)) => entry.time = Some(time),
            Some(ParsedDate::Unclear) => unclear_key = unclear_key.or(Some("Date")),
            None => {}
        }
    }
    unclear_key
}

/// Only one plain block at the very top is front matter to a derived id. All else counts as text.
fn id_basis(kind: Kind, text: &str, parts: &NoteParts, values: &JsonObject) -> IdBasis {
    let text_from = |offset| Some(read_body(kind, &text[offset..], &mut Fields::default()));
    let Some(first) = parts.blocks.first() else {
        return IdBasis::default();
    };
    if !parts.above.is_empty() || !first.block.is_plain() {
        return IdBasis {
            time: None,
            text: text_from(0),
        };
    }
    let mut in_first_block = ID_TIME_KEYS.into_iter().filter(|key| first.has_key(key));
    IdBasis {
        time: in_first_block.find_map(|key| id_time_of_value(values.get(key)?)),
        text: if parts.blocks.len() > 1 {
            text_from(first.block.range.end)
        } else {
            None
        },
    }
}

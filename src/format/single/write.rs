//! Writes an entry as a whole file, or changes the parts of its file that differ.

use serde_json::Value;

use super::body::render_body;
use super::header::NoteParts;
use super::read::UNDATED;
use crate::format::front_matter::{FrontMatter, render_key};
use crate::format::source::{Line, Splice, lines, missing_line_end};
use crate::model::field::{PLAN, STATUS};
use crate::model::{Diagnostic, Entry, JsonObject, Kind, clean_text};

/// When `time` is written. Without it, an entry is dated by its other keys or by its text.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeKey {
    IfChanged,
    Always,
}

pub fn render(kind: Kind, entry: &Entry, time_key: TimeKey) -> String {
    let front_matter = render_front_matter(&front_matter_keys(kind, entry, time_key));
    let body = render_body(kind, entry);
    format!("{front_matter}\n{body}")
}

/// Returns the splices that turn `text`, which holds `old`, into a file that holds `new`.
pub fn update(
    kind: Kind,
    text: &str,
    old: &Entry,
    new: &Entry,
    time_key: TimeKey,
) -> Result<Vec<Splice>, Diagnostic> {
    let parts = NoteParts::of(kind, text)?;
    let mut before = front_matter_keys(kind, old, TimeKey::IfChanged);
    if time_key == TimeKey::Always {
        before.shift_remove("time");
    }
    let after = front_matter_keys(kind, new, time_key);

    let mut splices = Vec::new();
    if parts.blocks.is_empty() {
        splices.push(Splice::insert(0, render_front_matter(&after) + "\n"));
    } else {
        if !old.location.has_written_id {
            before.shift_remove("id");
            splices.extend(make_room_for_id(&parts.blocks));
        }
        splices.extend(update_keys(text, &parts.blocks, &before, &after));
    }
    if old.text != new.text || old.get(PLAN) != new.get(PLAN) {
        splices.extend(replace_text(text, &parts, &render_body(kind, new)));
    }
    Ok(splices)
}

/// Keeps another tool's id as a comment. Closes the gaps between blocks, since below an id and a
/// blank line a block is text.
fn make_room_for_id(blocks: &[FrontMatter]) -> Vec<Splice> {
    let mut splices: Vec<Splice> = blocks
        .iter()
        .flat_map(|matter| matter.keep_as_comment("id"))
        .collect();
    for pair in blocks.windows(2) {
        splices.push(Splice::delete(
            pair[0].block.range.end..pair[1].block.range.start,
        ));
    }
    splices
}

fn update_keys(
    text: &str,
    blocks: &[FrontMatter],
    before: &JsonObject,
    after: &JsonObject,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    for (key, value) in after {
        if before.get(key) != Some(value) {
            splices.extend(set_key(text, blocks, key, Some(value)));
        }
    }
    for key in before.keys() {
        if !after.contains_key(key) {
            splices.extend(set_key(text, blocks, key, None));
        }
    }
    splices
}

/// Sets a key in the first block that has it, or else in the very first, and takes it out of the
/// others.
fn set_key(text: &str, blocks: &[FrontMatter], key: &str, value: Option<&Value>) -> Vec<Splice> {
    let home = blocks
        .iter()
        .position(|matter| matter.has_key(key))
        .unwrap_or(0);
    let mut splices = Vec::new();
    for (index, matter) in blocks.iter().enumerate() {
        splices.extend(matter.set(text, key, value.filter(|_| index == home)));
    }
    splices
}

/// A title above the front matter stays there if the new text starts with it.
fn replace_text(text: &str, parts: &NoteParts, new_text: &str) -> Vec<Splice> {
    let Some(first) = parts.blocks.first().filter(|_| !parts.above.is_empty()) else {
        return vec![replace_body(text, parts.body_start, new_text)];
    };
    let title = format!("{}\n\n", clean_text(parts.above));
    match new_text.strip_prefix(&title) {
        Some(body) if !body.starts_with(char::is_whitespace) => {
            vec![replace_body(text, parts.body_start, body)]
        }
        _ => vec![
            Splice::delete(0..first.block.range.start),
            replace_body(text, parts.body_start, new_text),
        ],
    }
}

/// Replaces the body, and keeps the blank lines above it.
fn replace_body(text: &str, body_start: usize, new_body: &str) -> Splice {
    let last_blank = lines(&text[body_start..]).take_while(Line::is_blank).last();
    let start = body_start + last_blank.map_or(0, |line| line.end);
    let line_end = missing_line_end(&text[..start]);
    Splice::new(start..text.len(), format!("{line_end}{new_body}"))
}

fn render_front_matter(keys: &JsonObject) -> String {
    let mut block = String::from("---\n");
    for (key, value) in keys {
        block.push_str(&render_key(key, value));
    }
    block + "---\n"
}

/// Returns the keys and values of the front matter, in the order in which they are written.
fn front_matter_keys(kind: Kind, entry: &Entry, time_key: TimeKey) -> JsonObject {
    let mut keys = JsonObject::new();
    keys.insert("id".into(), entry.id.into());
    if let Some(status) = entry.fields.raw(STATUS.key) {
        keys.insert(STATUS.key.into(), status.clone());
    }
    if let Some(time) = entry.time {
        keys.insert("time".into(), time.to_string().into());
    } else if time_key == TimeKey::Always {
        keys.insert("time".into(), UNDATED.into());
    }
    for (key, value) in entry.fields.iter() {
        let is_in_body = kind == Kind::Task && key == PLAN.key;
        if !is_in_body {
            keys.insert(key.into(), value.clone());
        }
    }
    keys
}

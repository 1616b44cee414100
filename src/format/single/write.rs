//! Writes an entry as a whole file, or changes the parts of its file that differ.

use super::body::render_body;
use crate::format::front_matter::{self, FrontMatter, render_key};
use crate::format::source::{Line, Splice, lines, missing_line_end};
use crate::model::field::{PLAN, STATUS};
use crate::model::{Diagnostic, Entry, JsonObject, Kind};

pub fn render(kind: Kind, entry: &Entry) -> String {
    let front_matter = render_front_matter(kind, entry);
    let body = render_body(kind, entry);
    format!("{front_matter}\n{body}")
}

/// Returns the splices that turn `text`, which holds `old`, into a file that holds `new`.
pub fn update(kind: Kind, text: &str, old: &Entry, new: &Entry) -> Result<Vec<Splice>, Diagnostic> {
    let matter = front_matter::find(text)?;
    let mut splices = match &matter {
        Some(matter) => update_keys(kind, text, matter, old, new),
        None => vec![Splice::insert(0, render_front_matter(kind, new) + "\n")],
    };
    if old.text != new.text || old.get(PLAN) != new.get(PLAN) {
        let body_start = matter.map_or(0, |matter| matter.body_start);
        splices.push(replace_body(text, body_start, &render_body(kind, new)));
    }
    Ok(splices)
}

fn update_keys(
    kind: Kind,
    text: &str,
    matter: &FrontMatter,
    old: &Entry,
    new: &Entry,
) -> Vec<Splice> {
    let mut before = front_matter_keys(kind, old);
    if !old.location.has_written_id {
        before.shift_remove("id");
    }
    let after = front_matter_keys(kind, new);

    let mut splices = Vec::new();
    for (key, value) in &after {
        if before.get(key) != Some(value) {
            splices.push(matter.set(text, key, Some(value)));
        }
    }
    for key in before.keys() {
        if !after.contains_key(key) {
            splices.push(matter.set(text, key, None));
        }
    }
    splices
}

/// Replaces the body, and keeps the blank lines above it.
fn replace_body(text: &str, body_start: usize, new_body: &str) -> Splice {
    let last_blank = lines(&text[body_start..]).take_while(Line::is_blank).last();
    let start = body_start + last_blank.map_or(0, |line| line.end);
    let line_end = missing_line_end(&text[..start]);
    Splice::new(start..text.len(), format!("{line_end}{new_body}"))
}

fn render_front_matter(kind: Kind, entry: &Entry) -> String {
    let mut block = String::from("---\n");
    for (key, value) in &front_matter_keys(kind, entry) {
        block.push_str(&render_key(key, value));
    }
    block + "---\n"
}

/// Returns the keys and values of the front matter, in the order in which they are written.
fn front_matter_keys(kind: Kind, entry: &Entry) -> JsonObject {
    let mut keys = JsonObject::new();
    keys.insert("id".into(), entry.id.into());
    if let Some(status) = entry.fields.raw(STATUS.key) {
        keys.insert(STATUS.key.into(), status.clone());
    }
    if let Some(time) = entry.time {
        keys.insert("time".into(), time.to_string().into());
    }
    for (key, value) in entry.fields.iter() {
        let is_in_body = kind == Kind::Task && key == PLAN.key;
        if !is_in_body {
            keys.insert(key.into(), value.clone());
        }
    }
    keys
}

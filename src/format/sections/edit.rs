//! Edits as splices. With `with_end_mark`, each also ends a hand-typed entry above it.

use std::slice;
use std::sync::Arc;

use super::dialect::Sections;
use super::line::{END_MARK, LineRole, role_of};
use super::parse::parse_outline;
use super::render::{render_body_and_id, render_entry, render_heading};
use crate::format::source::{Splice, line_start, lines};
use crate::model::field::TITLE;
use crate::model::{Entry, Kind, Storage};

/// Adds entries to the end of a journal, or of their section of a notepad. A missing section is
/// made, before the first one of a later kind.
pub fn add(dialect: Sections, text: &str, new: &[Entry], with_end_mark: bool) -> Splice {
    let mark = end_mark_paragraph(with_end_mark);
    let entries = render_entries(dialect, new);
    let Some((kind, section_name)) = section_of(new) else {
        return insert_block(text, text.len(), &format!("{mark}{entries}"));
    };
    let sections = parse_outline(dialect, text, Kind::Manual).sections;
    let last_first = sections.iter().rev().filter(|section| section.kind == kind);
    if let Some(section) = last_first.min_by_key(|section| section.level) {
        return insert_block(text, section.range.end, &format!("{mark}{entries}"));
    }
    let later_section = sections.iter().find(|section| section.kind > kind);
    let offset = later_section.map_or(text.len(), |section| section.range.start);
    insert_block(
        text,
        offset,
        &format!("{mark}## {section_name}\n\n{entries}"),
    )
}

/// Adds entries to the end of a notepad, under a section heading of their own.
pub fn add_in_new_section(dialect: Sections, text: &str, new: &[Entry]) -> Option<Splice> {
    let (kind, section_name) = section_of(new)?;
    // At a lower level, it would make a subheading of the section that is there already.
    let sections = parse_outline(dialect, text, Kind::Manual).sections;
    let existing = sections.iter().filter(|section| section.kind == kind);
    let level = existing.map(|section| section.level).fold(2, u8::max);
    let marks = "#".repeat(level.into());
    let entries = render_entries(dialect, new);
    let section = format!("{marks} {section_name}\n\n{entries}");
    Some(insert_block(text, text.len(), &section))
}

/// Replaces an entry by one at the end of its kind's section.
pub fn move_to_section(dialect: Sections, text: &str, old: &Entry, new: &Entry) -> Vec<Splice> {
    let mut splices = remove(text, &[Arc::new(old.clone())], false);
    splices.push(add(dialect, text, slice::from_ref(new), false));
    splices
}

/// Returns the kind of these entries and the name of its section, if they are a notepad's.
fn section_of(entries: &[Entry]) -> Option<(Kind, &'static str)> {
    let kind = entries.first()?.kind;
    match kind.storage() {
        Storage::Notepad(name) => Some((kind, name)),
        _ => None,
    }
}

fn render_entries(dialect: Sections, entries: &[Entry]) -> String {
    let rendered: Vec<String> = entries
        .iter()
        .map(|entry| render_entry(dialect, entry))
        .collect();
    rendered.join("\n")
}

/// Replaces an entry. Its heading stays as it was typed, unless what that says has changed.
pub fn update(
    dialect: Sections,
    text: &str,
    old: &Entry,
    new: &Entry,
    with_end_mark: bool,
) -> Splice {
    let range = old.location.range.clone();
    let heading = if old.time == new.time
        && old.get(TITLE) == new.get(TITLE)
        && let Some(first_line) = lines(&text[range.clone()]).next()
        && matches!(role_of(dialect, first_line.text, ""), LineRole::Heading(_))
    {
        format!("{}\n", first_line.text)
    } else {
        render_heading(dialect, new)
    };
    let mark = end_mark_paragraph(with_end_mark);
    let body_and_id = render_body_and_id(dialect, new);
    Splice::new(range, format!("{mark}{heading}{body_and_id}"))
}

/// Removes each entry with the blank line above it, which undoes an addition to the byte.
pub fn remove(text: &str, old: &[Arc<Entry>], with_end_mark: bool) -> Vec<Splice> {
    let replacement = if with_end_mark {
        format!("{END_MARK}\n")
    } else {
        String::new()
    };
    let mut splices: Vec<Splice> = Vec::new();
    for entry in old {
        let range = &entry.location.range;
        let start = include_blank_line_above(text, range.start);
        if let Some(previous) = splices.last_mut()
            && previous.range.end >= start
        {
            // Neighbours go in one splice, and so leave one end mark.
            previous.range.end = range.end;
        } else {
            splices.push(Splice::new(start..range.end, &replacement));
        }
    }
    splices
}

fn end_mark_paragraph(with_end_mark: bool) -> String {
    if with_end_mark {
        format!("{END_MARK}\n\n")
    } else {
        String::new()
    }
}

/// Returns the start of the line above `start` if that line is blank, and otherwise `start`.
fn include_blank_line_above(text: &str, start: usize) -> usize {
    let above = match text[..start].strip_suffix('\n') {
        Some(before) => line_start(text, before.len()),
        None => 0,
    };
    if text[above..start].trim().is_empty() {
        above
    } else {
        start
    }
}

/// Inserts whole lines, with a blank line between them and any text on either side.
fn insert_block(text: &str, offset: usize, block: &str) -> Splice {
    let gap_before = missing_blank_line(&text[..offset]);
    let gap_after = match lines(&text[offset..]).next() {
        Some(next) if !next.is_blank() => "\n",
        _ => "",
    };
    Splice::insert(offset, format!("{gap_before}{block}{gap_after}"))
}

/// Returns the line ends that `text` lacks to end in a blank line. An empty text lacks none.
fn missing_blank_line(text: &str) -> &'static str {
    if text.is_empty() {
        return "";
    }
    let Some(text) = text.strip_suffix('\n') else {
        return "\n\n";
    };
    let last_line = &text[line_start(text, text.len())..];
    if last_line.trim().is_empty() {
        ""
    } else {
        "\n"
    }
}

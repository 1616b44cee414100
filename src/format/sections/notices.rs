//! Notices for what a hand-typed entry seems to mean, and does not say.
//!
//! To read such an entry as meant would change its derived id, to which other entries may link.

use super::line::{EntryHeading, LineRole, heading_text};
use super::names::resembled_section_kind;
use super::roles::ContentLine;
use crate::model::{Diagnostic, Id, Kind, Storage, excerpt};

pub fn unclear_date(heading_line: &str, line_number: usize) -> Diagnostic {
    let heading = excerpt(heading_line, 40);
    let message = format!("`{heading}` is not one certain date, so its entry counts as undated");
    Diagnostic::new(line_number, message, "Write it as year-month-day")
}

pub fn unread_clock(heading_line: &str, line_number: usize) -> Diagnostic {
    let heading = excerpt(heading_line, 40);
    let message = format!("the time or zone in `{heading}` is not certain, and is read as a title");
    Diagnostic::new(line_number, message, "Write it as 14:30 or 14:30 +05:30")
}

/// Reports a heading such as `## Priorities`, in a notepad that lacks the section that it resembles.
pub fn missed_sections(lines: &[ContentLine]) -> Vec<Diagnostic> {
    let mut settled = Vec::new();
    for line in lines {
        if let LineRole::Section(kind) = line.role
            && !settled.contains(&kind)
        {
            settled.push(kind);
        }
    }
    let mut notices = Vec::new();
    for typed in lines.iter().filter(|line| !line.is_written) {
        let name = heading_text(typed.line.text).unwrap_or(typed.line.text);
        if typed.level.is_some_and(|level| level <= 2)
            && let Some(kind) = resembled_section_kind(name)
            && let Storage::Notepad(section) = kind.storage()
            && !settled.contains(&kind)
        {
            settled.push(kind);
            let name = excerpt(name, 40);
            notices.push(Diagnostic::new(
                typed.number,
                format!("`{name}` is read as a section of your own, and not as {section}"),
                format!("Rename it `## {section}`, or add that section"),
            ));
        }
    }
    notices
}

/// Reports a heading such as `### 2026-03-01 (thought)`, whose entry was read as a `kind`.
pub fn kind_in_brackets(
    heading: &EntryHeading,
    kind: Kind,
    line_number: usize,
) -> Option<Diagnostic> {
    if heading.kind.is_some() {
        return None;
    }
    let title = heading.title;
    let bracketed = title.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    let meant: Kind = bracketed.parse().ok()?;
    if meant.storage() != Storage::Journal || meant == kind {
        return None;
    }
    Some(Diagnostic::new(
        line_number,
        format!("`{title}` is read as a title, and not as the entry's kind"),
        format!("Write ` - {meant}` behind the date"),
    ))
}

/// Reports a line such as `- goalId: 7`, where the field is called `goal_id`.
pub fn camel_case_link(line: &str, kind: Kind, line_number: usize) -> Option<Diagnostic> {
    let list_item = line.trim_start().strip_prefix(['-', '*'])?;
    let (name, value) = list_item.split_once("Id:")?;
    let name = name.trim();
    let field = kind.field_spec(&format!("{name}_id"))?;
    if value.trim().parse::<Id>().is_err() {
        return None;
    }
    Some(Diagnostic::new(
        line_number,
        format!("`{name}Id` is read as text, and links to nothing"),
        format!("Write `{}`", field.key),
    ))
}

//! Groups lines into sections and entries.

use std::ops::Range;

use super::body::read_body;
use super::dialect::Sections;
use super::line::{EntryHeading, LineRole, from_date, heading_text, role_of};
use super::notices::{camel_case_link, kind_in_brackets, unclear_date, unread_clock};
use super::roles::roles_of;
use crate::format::codec::{IdBasis, ParsedFile, RawEntry};
use crate::format::source::{Line, lines};
use crate::model::field::TITLE;
use crate::model::{Diagnostic, Id, Kind, ParsedDate, has_unread_clock, id_time_of_heading};

/// A first heading of this length or more says more than the file's name, and so is content.
const LONG_TITLE_BYTES: usize = 40;

#[derive(Default)]
pub struct Outline {
    pub parsed: ParsedFile,
    pub sections: Vec<SectionSpan>,
}

pub struct SectionSpan {
    pub kind: Kind,
    /// From its heading to the end of its last line that is not blank.
    pub range: Range<usize>,
}

/// Returns the sections and entries of `text`. Entries above the first section get `first_kind`.
pub fn parse_outline(dialect: Sections, text: &str, first_kind: Kind) -> Outline {
    let lines: Vec<Line> = lines(text).collect();
    let roles = roles_of(dialect, &lines);
    let mut outline = Outline::default();
    let mut section_kind = first_kind;
    let mut index = title_length(dialect, &lines);
    while index < lines.len() {
        let line = lines[index];
        if line.is_blank() {
            index += 1;
            continue;
        }
        match roles[index] {
            LineRole::Section(kind) => {
                section_kind = kind;
                let range = line.start..line.end;
                outline.sections.push(SectionSpan { kind, range });
                index += 1;
            }
            LineRole::Heading(_) | LineRole::Text => {
                let entry_lines = EntryLines::starting_at(index, &lines, &roles);
                let entry = entry_lines.read(dialect, text, section_kind);
                entry_lines.add_notices(dialect, entry.kind, &mut outline.parsed.notices);
                outline.parsed.entries.push(entry);
                index += entry_lines.lines.len();
            }
            LineRole::Underline | LineRole::End(_) | LineRole::Comment => index += 1,
        }
        if let Some(section) = outline.sections.last_mut() {
            section.range.end = lines[index - 1].end;
        }
    }
    outline
}

/// Returns the number of lines up to and including a first heading that only names the file.
fn title_length(dialect: Sections, lines: &[Line]) -> usize {
    match lines.iter().position(|line| !line.is_blank()) {
        Some(index) if is_file_title(dialect, lines[index].text) => index + 1,
        _ => 0,
    }
}

fn is_file_title(dialect: Sections, line: &str) -> bool {
    line.starts_with("# ")
        && line.len() < LONG_TITLE_BYTES
        && role_of(dialect, line, "") == LineRole::Text
        && heading_text(line).is_some_and(|text| text.to_lowercase().contains(dialect.title_word()))
}

/// The lines of one entry, with its heading and id comment if it has them.
struct EntryLines<'a> {
    lines: &'a [Line<'a>],
    /// The 1-based number of the first of them.
    first_line: usize,
    heading: Option<EntryHeading<'a>>,
    written_id: Option<Id>,
}

impl<'a> EntryLines<'a> {
    /// Finds where the entry that starts at `lines[start]` ends. Comments that trail a hand-typed
    /// entry are not part of it, so they outlive it.
    fn starting_at(start: usize, lines: &'a [Line<'a>], roles: &[LineRole<'a>]) -> Self {
        let mut last = start;
        let mut written_id = None;
        for index in start + 1..lines.len() {
            match roles[index] {
                LineRole::End(Some(id)) => {
                    last = index;
                    written_id = Some(id);
                    break;
                }
                LineRole::Text if !lines[index].is_blank() => last = index,
                LineRole::Text | LineRole::Comment => {}
                _ => break,
            }
        }
        let heading = match roles[start] {
            LineRole::Heading(heading) => Some(heading),
            _ => None,
        };
        Self {
            lines: &lines[start..=last],
            first_line: start + 1,
            heading,
            written_id,
        }
    }

    fn read(&self, dialect: Sections, file_text: &str, section_kind: Kind) -> RawEntry {
        let named_kind = self.heading.and_then(|heading| heading.kind);
        let kind = named_kind.unwrap_or(section_kind);
        let time = match self.date() {
            Some(ParsedDate::At(time)) => Some(time),
            Some(ParsedDate::Unclear) | None => None,
        };
        let mut body = read_body(dialect, kind, &file_text[byte_range(self.body_lines())]);
        let title = self.heading.map(|heading| heading.title.to_owned());
        body.fields.set(TITLE, title);
        RawEntry {
            written_id: self.written_id,
            id_basis: IdBasis {
                time: self.typed_date().and_then(id_time_of_heading),
                text: None,
            },
            kind,
            time,
            text: body.text,
            fields: body.fields,
            line: self.first_line,
            range: byte_range(self.lines),
        }
    }

    fn add_notices(&self, dialect: Sections, kind: Kind, notices: &mut Vec<Diagnostic>) {
        if self.date() == Some(ParsedDate::Unclear) {
            notices.push(unclear_date(self.lines[0].text, self.first_line));
        } else if self.typed_date().is_some_and(has_unread_clock) {
            notices.push(unread_clock(self.lines[0].text, self.first_line));
        }
        let is_typed_journal_entry = dialect == Sections::Journal && self.written_id.is_none();
        if !is_typed_journal_entry {
            return;
        }
        if let Some(heading) = &self.heading
            && let Some(notice) = kind_in_brackets(heading, kind, self.first_line)
        {
            notices.push(notice);
        }
        for (line_number, line) in (self.first_line..).zip(self.lines) {
            if let Some(notice) = camel_case_link(line.text, kind, line_number) {
                notices.push(notice);
            }
        }
    }

    fn date(&self) -> Option<ParsedDate> {
        self.heading?.date
    }

    /// Returns the heading from its date on, if the entry was typed by hand.
    fn typed_date(&self) -> Option<&str> {
        if self.written_id.is_some() || self.date().is_none() {
            return None;
        }
        heading_text(self.lines[0].text).map(from_date)
    }

    /// Returns the lines between the heading and the id comment.
    fn body_lines(&self) -> &[Line<'a>] {
        let mut body = self.lines;
        if self.heading.is_some() {
            body = &body[1..];
        }
        if self.written_id.is_some() {
            body = &body[..body.len() - 1];
        }
        body
    }
}

fn byte_range(lines: &[Line]) -> Range<usize> {
    match (lines.first(), lines.last()) {
        (Some(first), Some(last)) => first.start..last.end,
        _ => 0..0,
    }
}

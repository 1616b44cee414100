//! Groups lines into sections and entries.

use std::ops::Range;

use super::body::read_body;
use super::dialect::Sections;
use super::extent::{OpenSection, entry_length};
use super::line::{EntryHeading, LineRole, from_date, heading_text};
use super::notices::{
    camel_case_link, kind_in_brackets, missed_sections, unclear_date, unread_clock,
};
use super::roles::{ContentLine, content_lines};
use super::subheadings::settle_section_names;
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
    /// That of its heading.
    pub level: u8,
    /// From its heading to the end of its last line that is not blank, but without the sections of
    /// a person's own that trail it.
    pub range: Range<usize>,
}

/// Returns the sections and entries of `text`. Entries above the first section get `first_kind`.
pub fn parse_outline(dialect: Sections, text: &str, first_kind: Kind) -> Outline {
    let mut lines = content_lines(dialect, text);
    let mut outline = Outline::default();
    if dialect != Sections::Journal {
        settle_section_names(&mut lines);
        outline.parsed.notices = missed_sections(&lines);
    }
    let mut section = OpenSection::new(first_kind, 0);
    let has_title = lines
        .first()
        .is_some_and(|first| is_file_title(dialect, first));
    let mut index = usize::from(has_title);
    while let Some(first) = lines.get(index) {
        let mut is_in_span = !section.has_own_section;
        match first.role {
            LineRole::Section(kind) => {
                let level = first.level.unwrap_or_default();
                let range = first.line.start..first.line.end;
                outline.sections.push(SectionSpan { kind, level, range });
                section = OpenSection::new(kind, level);
                is_in_span = true;
                index += 1;
            }
            LineRole::Heading(_) | LineRole::Text => {
                let is_own = section.enter(first, lines[..index].last());
                let length = entry_length(dialect, &lines[index..], &section, is_own);
                let entry_lines = EntryLines::new(&lines[index..index + length]);
                let entry = entry_lines.read(dialect, text, section.kind_of(first));
                entry_lines.add_notices(dialect, text, entry.kind, &mut outline.parsed.notices);
                let expires = entry.kind == Kind::Working && entry.time.is_some();
                is_in_span = !section.has_own_section || first.is_written || expires;
                outline.parsed.entries.push(entry);
                index += length;
            }
            LineRole::Underline | LineRole::End(_) | LineRole::Comment => index += 1,
        }
        if is_in_span && let Some(span) = outline.sections.last_mut() {
            span.range.end = lines[index - 1].line.end;
        }
    }
    outline
}

/// Returns whether the first line is a heading that only names the file.
fn is_file_title(dialect: Sections, first: &ContentLine) -> bool {
    let line = first.line.text;
    line.starts_with("# ")
        && line.len() < LONG_TITLE_BYTES
        && first.role == LineRole::Text
        && heading_text(line).is_some_and(|text| text.to_lowercase().contains(dialect.title_word()))
}

/// The lines of one entry, with its heading and id comment if it has them.
struct EntryLines<'a> {
    first: Line<'a>,
    last: Line<'a>,
    /// The 1-based number of the first of them.
    first_line: usize,
    heading: Option<EntryHeading<'a>>,
    written_id: Option<Id>,
}

impl<'a> EntryLines<'a> {
    /// `lines` is not empty.
    fn new(lines: &'a [ContentLine<'a>]) -> Self {
        let (first, last) = (lines[0], lines[lines.len() - 1]);
        let heading = match first.role {
            LineRole::Heading(heading) => Some(heading),
            _ => None,
        };
        let written_id = match last.role {
            LineRole::End(id) => id,
            _ => None,
        };
        Self {
            first: first.line,
            last: last.line,
            first_line: first.number,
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
        let mut body = read_body(dialect, kind, &file_text[self.body_range()]);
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
            range: self.first.start..self.last.end,
        }
    }

    fn add_notices(
        &self,
        dialect: Sections,
        file_text: &str,
        kind: Kind,
        notices: &mut Vec<Diagnostic>,
    ) {
        if self.date() == Some(ParsedDate::Unclear) {
            notices.push(unclear_date(self.first.text, self.first_line));
        } else if self.typed_date().is_some_and(has_unread_clock) {
            notices.push(unread_clock(self.first.text, self.first_line));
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
        let entry_text = &file_text[self.first.start..self.last.end];
        for (number, line) in (self.first_line..).zip(lines(entry_text)) {
            if let Some(notice) = camel_case_link(line.text, kind, number) {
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
        heading_text(self.first.text).map(from_date)
    }

    /// Returns the bytes between the heading and the id comment.
    fn body_range(&self) -> Range<usize> {
        let mut body = self.first.start..self.last.end;
        if self.heading.is_some() {
            body.start = self.first.end;
        }
        if self.written_id.is_some() {
            body.end = self.last.start;
        }
        body
    }
}

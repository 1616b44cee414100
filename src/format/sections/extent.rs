//! Where an entry ends, and which text is a section of a person's own.
//!
//! An id comment closes what a tool wrote, whatever headings that holds. A hand-typed entry has
//! only its subheadings: any other heading may be someone else's, and must outlive the entry.

use super::dialect::Sections;
use super::line::{EntryHeading, LineRole, heading_text};
use super::roles::ContentLine;
use crate::model::{Kind, ParsedDate};

const DAY_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// The section that the parser is in.
pub struct OpenSection {
    kind: Kind,
    /// That of its heading, or 0 above the first section.
    level: u8,
    has_entry: bool,
    /// Whether a section of a person's own has begun since its heading.
    pub has_own_section: bool,
}

impl OpenSection {
    pub fn new(kind: Kind, level: u8) -> Self {
        Self {
            kind,
            level,
            has_entry: false,
            has_own_section: false,
        }
    }

    /// Takes note of the entry that starts at `first`, and returns whether it opens a section of a
    /// person's own.
    pub fn enter(&mut self, first: &ContentLine, above: Option<&ContentLine>) -> bool {
        let is_priority = self.kind == Kind::Priority;
        // oh-my-claudecode writes the Priority Context right below its hint, with a title or not.
        let is_priority_title = is_priority
            && !self.has_entry
            && !first.follows_blank
            && above.is_some_and(|above| above.role == LineRole::Comment);
        let is_own = !first.is_written
            && !is_priority_title
            && (first.role == LineRole::Text || is_priority)
            && first.level.is_some_and(|level| level <= self.level);
        self.has_entry = true;
        self.has_own_section |= is_own;
        is_own
    }

    /// Returns the kind of the entry that starts at `first`. Under Working Memory, a person's own
    /// section stays by being undated.
    pub fn kind_of(&self, first: &ContentLine) -> Kind {
        if self.kind == Kind::Priority && self.has_own_section && !first.is_written {
            Kind::Manual
        } else {
            self.kind
        }
    }
}

/// Returns how many of `lines` belong to the entry that starts at the first. Comments that trail a
/// hand-typed entry are not part of it, so they outlive it.
pub fn entry_length(
    dialect: Sections,
    lines: &[ContentLine],
    section: &OpenSection,
    is_own: bool,
) -> usize {
    let first = &lines[0];
    let mut length = 1;
    let mut level = section.level;
    if is_own {
        level = first.level.unwrap_or(level);
    } else if let (LineRole::Heading(_), Some(date_level)) = (first.role, first.level) {
        level = level.max(date_level);
        if dialect != Sections::Notepad {
            level = 0;
        } else if let Some(title_level) = title_below_date(lines) {
            level = section.level.max(date_level.min(title_level));
            length = 2;
        }
    }
    let holds_dates = is_own && section.kind == Kind::Working && dialect == Sections::Notepad;
    let is_log = holds_dates && starts_with_date(lines);

    for (index, line) in lines.iter().enumerate().skip(length) {
        let is_beside = line.level.is_some_and(|other| other <= level);
        match line.role {
            LineRole::End(Some(_)) => return index + 1,
            LineRole::Comment => {}
            LineRole::Text if first.is_written || !is_beside => length = index + 1,
            // Working Memory goes on below a heading within an entry, and has times of day.
            LineRole::Heading(heading)
                if holds_dates
                    && !is_beside
                    && !line.is_written
                    && (is_log || !has_time_of_day(heading)) =>
            {
                length = index + 1;
            }
            _ => break,
        }
    }
    length
}

/// Returns the level of a heading that stands right below the first line.
fn title_below_date(lines: &[ContentLine]) -> Option<u8> {
    let second = lines.get(1)?;
    let is_title = second.role == LineRole::Text && !second.follows_blank;
    second.level.filter(|_| is_title)
}

/// Returns whether a dated heading is the first thing below the heading that `lines` start with.
fn starts_with_date(lines: &[ContentLine]) -> bool {
    let is_underlined = heading_text(lines[0].line.text).is_none();
    let mut below = lines.iter().skip(1 + usize::from(is_underlined));
    below
        .find(|line| line.role != LineRole::Comment)
        .is_some_and(|line| matches!(line.role, LineRole::Heading(_)))
}

fn has_time_of_day(heading: EntryHeading) -> bool {
    matches!(heading.date, Some(ParsedDate::At(time)) if time.millis() % DAY_MILLIS != 0)
}

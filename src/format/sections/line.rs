//! What a single line means.

use super::dialect::Sections;
use super::names::{numbered_section_kind, section_kind};
use crate::format::source::{line_start, lines};
use crate::model::{Id, Kind, ParsedDate, Storage, leading_date};

/// Ends a hand-typed entry without giving it an id.
pub const END_MARK: &str = "<!-- end -->";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineRole<'a> {
    /// The name of a notepad's section.
    Section(Kind),
    /// The row of `=` or `-` under a section's name.
    Underline,
    /// A heading that starts an entry.
    Heading(EntryHeading<'a>),
    /// An id comment, or the end mark.
    End(Option<Id>),
    Comment,
    Text,
}

/// The parts of `### 2026-03-01 - hypothesis - Title`. It has a date, a kind or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EntryHeading<'a> {
    pub date: Option<ParsedDate>,
    pub kind: Option<Kind>,
    pub title: &'a str,
}

/// Returns the role that `line` has outside code fences and comments. `next` is the line below it,
/// which may underline it.
pub fn role_of<'a>(dialect: Sections, line: &'a str, next: &str) -> LineRole<'a> {
    if let Some(comment) = comment_text(line) {
        return comment_role(comment);
    }
    let heading = heading_text(line);
    if dialect != Sections::Journal
        && let Some(name) = heading.or_else(|| underlined_text(line, next))
        && let Some(kind) = section_kind(name)
    {
        return LineRole::Section(kind);
    }
    if let Some(text) = heading
        && let Some(heading) = entry_heading(dialect, text)
    {
        return LineRole::Heading(heading);
    }
    LineRole::Text
}

/// Returns whether these whole lines of a notepad may open a Priority Context. It is far quicker
/// than parsing them.
pub fn may_open_priority(text: &str) -> bool {
    for word in ["riority", "RIORITY"] {
        // `contains` uses vector instructions, and `match_indices` does not.
        if !text.contains(word) {
            continue;
        }
        let mut checked_to = 0;
        for (offset, _) in text.match_indices(word) {
            if offset < checked_to {
                continue;
            }
            let start = line_start(text, offset);
            let line = lines(&text[start..]).next().map_or("", |line| line.text);
            checked_to = start + line.len();
            // The line below may lie outside `text`, so it is taken for an underline.
            let name = heading_text(line).unwrap_or(line);
            if section_kind(name).or_else(|| numbered_section_kind(name)) == Some(Kind::Priority) {
                return true;
            }
        }
    }
    false
}

/// Returns the text of a heading that is marked with `#`.
pub fn heading_text(line: &str) -> Option<&str> {
    let unindented = line.trim_start_matches(' ');
    let indent = line.len() - unindented.len();
    let text = unindented.trim_start_matches('#');
    let level = unindented.len() - text.len();
    let is_marked = match level {
        // `#manual` is a hashtag, but `##Manual` is a heading with a typo.
        1 => text.starts_with(char::is_whitespace),
        2..=6 => true,
        _ => false,
    };
    (indent < 4 && is_marked).then(|| text.trim())
}

/// Returns the level of a heading that is marked with `#`, or that `next` underlines.
pub fn heading_level(line: &str, next: &str) -> Option<u8> {
    if heading_text(line).is_some() {
        let marks = line.trim_start().bytes().take_while(|byte| *byte == b'#');
        return marks.count().try_into().ok();
    }
    underlined_text(line, next)?;
    Some(if next.starts_with('=') { 1 } else { 2 })
}

/// Returns whether a line starts a comment that it does not close.
pub fn opens_comment(line: &str) -> bool {
    line.trim_start().starts_with("<!--") && !line.contains("-->")
}

/// Returns the text of a line that is one whole comment.
fn comment_text(line: &str) -> Option<&str> {
    let inner = line.trim().strip_prefix("<!--")?.strip_suffix("-->")?;
    (!inner.contains("-->")).then(|| inner.trim())
}

fn comment_role(comment: &str) -> LineRole<'static> {
    if let Some(id) = comment.strip_prefix("id:")
        && let Ok(id) = id.parse()
    {
        LineRole::End(Some(id))
    } else if comment == "end" {
        LineRole::End(None)
    } else {
        LineRole::Comment
    }
}

/// Returns `line` if `next` underlines it and it is not escaped.
fn underlined_text<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let underline = next.trim_end();
    let is_row_of = |mark: char| underline.chars().all(|c| c == mark);
    let is_underlined = underline.len() >= 3 && (is_row_of('=') || is_row_of('-'));
    (is_underlined && !line.starts_with('\\')).then_some(line)
}

/// Reads the text of a heading. Returns `None` if it does not start an entry.
fn entry_heading(dialect: Sections, text: &str) -> Option<EntryHeading<'_>> {
    let mut heading = EntryHeading {
        date: None,
        kind: None,
        title: text,
    };
    if let Some((date, rest)) = leading_date(from_date(text)) {
        heading.date = Some(date);
        heading.title = rest.trim_start_matches([']', ')', '*', '_']);
    }
    heading.title = strip_separator(heading.title);
    if dialect == Sections::Journal
        && let Some((kind, title)) = leading_kind(heading.title)
    {
        heading.kind = Some(kind);
        heading.title = title;
    }
    if heading.date == Some(ParsedDate::Unclear) {
        heading.title = text;
    }
    (heading.date.is_some() || heading.kind.is_some()).then_some(heading)
}

/// Returns the text of a heading from where its date would start, which may be in brackets or
/// emphasised.
pub fn from_date(heading: &str) -> &str {
    heading.trim_start_matches(['[', '(', '*', '_'])
}

/// Returns the journal kind that `text` starts with, and the title that follows.
fn leading_kind(text: &str) -> Option<(Kind, &str)> {
    let (word, rest) = text.split_at(text.find([' ', ':']).unwrap_or(text.len()));
    let kind: Kind = word.parse().ok()?;
    let title = strip_separator(rest);
    // "Command line flags" is a title; "Command: flags" names the kind.
    let is_set_apart = rest.is_empty() || title != rest.trim();
    (kind.storage() == Storage::Journal && is_set_apart).then_some((kind, title))
}

/// Trims `text`, and removes one leading dash, colon or the like.
fn strip_separator(text: &str) -> &str {
    let text = text.trim();
    let rest = text.strip_prefix(['-', '–', '—', '·', ':', '|']);
    rest.unwrap_or(text).trim_start()
}

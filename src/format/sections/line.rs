//! What a single line means.

use super::Sections;
use crate::format::source::Line;
use crate::model::{Id, Kind, ParsedDate, Storage, leading_date};

/// Ends a hand-typed entry without giving it an id.
pub const END_MARK: &str = "<!-- end -->";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'a> {
    Section(Kind),
    /// The row of `=` or `-` under a section's name.
    Underline,
    Heading(Heading<'a>),
    /// An id comment, or the end mark.
    End(Option<Id>),
    Comment,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading<'a> {
    pub stamp: Option<ParsedDate>,
    pub kind: Option<Kind>,
    pub title: &'a str,
}

impl Sections {
    /// The kind of an entry that stands under no section and names none.
    pub(super) fn default_kind(self) -> Kind {
        match self {
            Self::Notepad => Kind::Manual,
            Self::Journal => Kind::Observation,
        }
    }

    pub(super) fn role<'a>(self, line: &'a str, next: &str) -> Role<'a> {
        if let Some(comment) = comment_text(line) {
            return match comment.strip_prefix("id:").map(str::parse) {
                Some(Ok(id)) => Role::End(Some(id)),
                _ if comment == "end" => Role::End(None),
                _ => Role::Comment,
            };
        }
        let heading = heading_text(line);
        let is_escaped = line.starts_with('\\');
        let name = heading.or_else(|| (is_underline(next) && !is_escaped).then_some(line));
        match name
            .filter(|_| self == Self::Notepad)
            .and_then(section_kind)
        {
            Some(kind) => Role::Section(kind),
            None => heading
                .and_then(|text| self.heading(text))
                .map_or(Role::Text, Role::Heading),
        }
    }

    fn heading(self, text: &str) -> Option<Heading<'_>> {
        let stamped = leading_date(text.trim_start_matches(['[', '(', '*', '_']));
        let rest = stamped.map_or(text, |(_, rest)| {
            rest.trim_start_matches([']', ')', '*', '_'])
        });
        let mut heading = Heading {
            stamp: stamped.map(|(stamp, _)| stamp),
            kind: None,
            title: after_dash(rest),
        };
        if self == Self::Journal {
            let title = heading.title;
            let (word, tail) = title.split_at(title.find([' ', ':']).unwrap_or(title.len()));
            let kind = word
                .parse::<Kind>()
                .ok()
                .filter(|kind| kind.storage() == Storage::Journal);
            // "Command line flags" is a title; "Command: flags" names the kind.
            if kind.is_some() && (tail.is_empty() || after_dash(tail) != tail.trim()) {
                heading = Heading {
                    kind,
                    title: after_dash(tail),
                    ..heading
                };
            }
        }
        if heading.stamp == Some(ParsedDate::Unclear) {
            heading.title = text;
        }
        (heading.stamp.is_some() || heading.kind.is_some()).then_some(heading)
    }

    /// The role of each line. Within a closed code fence all is text, and within a closed comment
    /// all is comment.
    pub(super) fn roles<'a>(self, lines: &[Line<'a>]) -> Vec<Role<'a>> {
        let next = |place: usize| lines.get(place + 1).map_or("", |line| line.text);
        let mut roles: Vec<Role> = lines
            .iter()
            .enumerate()
            .map(|(place, line)| self.role(line.text, next(place)))
            .collect();
        let mut place = 0;
        while place < lines.len() {
            if let Some(length) = fenced_length(&lines[place..], &roles[place..]) {
                roles[place..place + length].fill(Role::Text);
                place += length;
                continue;
            }
            if let Some(length) = comment_length(&lines[place..]) {
                roles[place..place + length].fill(Role::Comment);
                place += length;
                continue;
            }
            if matches!(roles[place], Role::Section(_)) && heading_text(lines[place].text).is_none()
            {
                roles[place + 1] = Role::Underline;
            }
            place += 1;
        }
        roles
    }
}

/// How many lines the code block that opens at the first of `lines` takes, if it closes. An id
/// comment, or a second opening fence, shows that it was left open.
fn fenced_length(lines: &[Line], roles: &[Role]) -> Option<usize> {
    let (opening, _) = fence(lines.first()?.text)?;
    for (place, (line, role)) in lines.iter().zip(roles).enumerate().skip(1) {
        match fence(line.text) {
            Some((closing, info)) if closing.starts_with(opening) => {
                return info.is_empty().then_some(place + 1);
            }
            _ if matches!(role, Role::End(_)) => return None,
            _ => {}
        }
    }
    None
}

/// Whether a line starts a comment that it does not close.
pub fn opens_comment(line: &str) -> bool {
    line.trim_start().starts_with("<!--") && !line.contains("-->")
}

/// How many lines the comment that opens at the first of `lines` takes, if it closes. Another
/// comment shows that it was left open, and words behind its end make it part of their text.
fn comment_length(lines: &[Line]) -> Option<usize> {
    let (_, rest) = lines
        .split_first()
        .filter(|(first, _)| opens_comment(first.text))?;
    let place = rest
        .iter()
        .position(|it| it.text.contains("<!--") || it.text.contains("-->"))?;
    let (inside, behind) = rest[place].text.split_once("-->")?;
    (!inside.contains("<!--") && behind.trim().is_empty()).then_some(place + 2)
}

/// A fence's run of backticks or tildes, and what follows it.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let first = line
        .chars()
        .next()
        .filter(|first| matches!(first, '`' | '~'))?;
    let (run, info) = line.split_at(line.len() - line.trim_start_matches(first).len());
    (run.len() >= 3 && !info.contains('`')).then_some((run, info))
}

pub fn heading_text(line: &str) -> Option<&str> {
    let unindented = line.trim_start_matches(' ');
    let text = unindented.trim_start_matches('#');
    let level = unindented.len() - text.len();
    // `#manual` is a hashtag, but `##Manual` is a heading with a slip.
    let is_heading = line.len() - unindented.len() < 4
        && ((2..=6).contains(&level) || (level == 1 && text.starts_with(char::is_whitespace)));
    is_heading.then(|| text.trim())
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3
        && ['=', '-']
            .iter()
            .any(|mark| line.chars().all(|c| c == *mark))
}

fn comment_text(line: &str) -> Option<&str> {
    let inner = line.trim().strip_prefix("<!--")?.strip_suffix("-->")?;
    (!inner.contains("-->")).then(|| inner.trim())
}

fn section_kind(name: &str) -> Option<Kind> {
    let (name, remark) = match name.split_once('(') {
        Some((name, remark)) if remark.trim_end().ends_with(')') => (name, Some(remark)),
        _ => (name, None),
    };
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    if name.len() > 24 || name.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    match name
        .to_lowercase()
        .replace(['-', '_'], " ")
        .split_whitespace()
        .collect::<Vec<_>>()[..]
    {
        // "Priority (high)" is a heading within someone's note.
        ["priority" | "working"] if remark.is_some() => None,
        ["priority"] | ["priority", "context"] => Some(Kind::Priority),
        ["working"] | ["working", "memory"] => Some(Kind::Working),
        ["manual"] | ["manual", "section" | "notes" | "entries"] => Some(Kind::Manual),
        _ => None,
    }
}

fn after_dash(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix(['-', '–', '—', '·', ':', '|'])
        .unwrap_or(text)
        .trim_start()
}

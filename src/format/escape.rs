//! Keeps text from being read as structure.
//!
//! A line that a parser would act on gets one backslash in front, as Markdown has it. So does such
//! a line that already starts with backslashes, which makes the step reversible. All other lines
//! are stored as typed.

use std::borrow::Cow;

use super::source::lines;
use crate::model::{Diagnostic, clean_text};

/// Whether a line, given the one after it, means something to a codec.
pub type IsStructure<'a> = &'a dyn Fn(&str, &str) -> bool;

pub fn escape(text: &str, is_structure: IsStructure) -> String {
    map_structure(&escape_nul(text), is_structure, |line| {
        format!("\\{line}").into()
    })
}

/// The text that [`escape`] was given, from lines as they stand in a file.
pub fn unescape(stored: &str, is_structure: IsStructure) -> String {
    let mut text = clean_text(stored);
    if text.contains('\\') {
        text = map_structure(&text, is_structure, |line| {
            line.strip_prefix('\\').unwrap_or(line).into()
        });
    }
    if text.contains("#0;") {
        unescape_nul(&text)
    } else {
        text
    }
}

fn map_structure(text: &str, is_structure: IsStructure, change: fn(&str) -> Cow<str>) -> String {
    let all: Vec<&str> = text.split('\n').collect();
    let bare = |place: usize| {
        all.get(place)
            .map_or("", |line| line.trim_start_matches('\\'))
    };
    let changed = all.iter().enumerate().map(|(place, line)| {
        let acts = marker(bare(place)).is_some() || is_structure(bare(place), bare(place + 1));
        if acts {
            change(line)
        } else {
            Cow::Borrowed(*line)
        }
    });
    changed.collect::<Vec<_>>().join("\n")
}

/// A NUL would make the file binary to git and editors, so it is spelled `&#0;`, and that spelling
/// `&amp;#0;`, and so on.
fn escape_nul(text: &str) -> String {
    let mut parts = text.split('&');
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        escaped.push_str(if spells_nul(part) { "&amp;" } else { "&" });
        escaped.push_str(part);
    }
    escaped.replace('\0', "&#0;")
}

fn unescape_nul(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (first, rest) = match (part.strip_prefix("#0;"), part.strip_prefix("amp;")) {
            (Some(rest), _) => ('\0', rest),
            (_, Some(rest)) if spells_nul(rest) => ('&', rest),
            _ => ('&', part),
        };
        plain.push(first);
        plain.push_str(rest);
    }
    plain
}

fn spells_nul(after_ampersand: &str) -> bool {
    after_ampersand
        .trim_start_matches("amp;")
        .starts_with("#0;")
}

/// The character of the git conflict marker that `line` is, if it is one.
pub fn marker(line: &str) -> Option<char> {
    let first = line
        .chars()
        .next()
        .filter(|first| "<|=>".contains(*first))?;
    let rest = line.trim_start_matches(first);
    let has_marker_tail = rest.is_empty() || (first != '=' && rest.starts_with(' '));
    (line.len() - rest.len() == 7 && has_marker_tail).then_some(first)
}

pub fn refuse_conflict_markers(text: &str) -> Result<(), Diagnostic> {
    // A row of `=` alone is also how Markdown underlines a heading.
    match lines(text).position(|line| matches!(marker(line.text), Some('<' | '>'))) {
        None => Ok(()),
        Some(place) => Err(Diagnostic::new(
            place + 1,
            "git left a conflict marker here",
            "Run `agi-mcp resolve`, or keep the lines you want and delete the markers",
        )),
    }
}

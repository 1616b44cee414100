//! Keeps text from being read as structure.
//!
//! A line that a parser would act on gets one backslash in front, as in Markdown. So does such a
//! line that already starts with backslashes, which makes the step reversible. All other lines are
//! stored as typed.

use std::borrow::Cow;

use super::conflict_markers::Marker;
use crate::model::clean_text;

/// Tells whether a line, given the one after it, means something to a codec.
pub type IsStructure<'a> = &'a dyn Fn(&str, &str) -> bool;

/// Returns `text` as it is stored in a file.
pub fn escape(text: &str, is_structure: IsStructure) -> String {
    map_structure_lines(&escape_nul(text), is_structure, add_backslash)
}

/// Returns the text that [`escape`] was given, from lines as they stand in a file.
pub fn unescape(stored: &str, is_structure: IsStructure) -> String {
    let mut text = clean_text(stored);
    if text.contains('\\') {
        text = map_structure_lines(&text, is_structure, remove_backslash);
    }
    if text.contains("#0;") {
        text = unescape_nul(&text);
    }
    text
}

fn add_backslash(line: &str) -> Cow<'_, str> {
    format!("\\{line}").into()
}

fn remove_backslash(line: &str) -> Cow<'_, str> {
    line.strip_prefix('\\').unwrap_or(line).into()
}

/// Applies `change` to each line that would be structure without its leading backslashes.
fn map_structure_lines(
    text: &str,
    is_structure: IsStructure,
    change: fn(&str) -> Cow<str>,
) -> String {
    let mut mapped = String::with_capacity(text.len());
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let bare = line.trim_start_matches('\\');
        let next_bare = lines
            .peek()
            .map_or("", |next| next.trim_start_matches('\\'));
        let is_marker = Marker::parse(bare).is_some_and(|marker| marker.needs_escape());
        if is_marker || is_structure(bare, next_bare) {
            mapped.push_str(&change(line));
        } else {
            mapped.push_str(line);
        }
        if lines.peek().is_some() {
            mapped.push('\n');
        }
    }
    mapped
}

/// Spells a NUL as `&#0;`, that spelling as `&amp;#0;`, and so on. A NUL would make the file binary
/// to git and to editors.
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
        if let Some(rest) = part.strip_prefix("#0;") {
            plain.push('\0');
            plain.push_str(rest);
        } else if let Some(rest) = part.strip_prefix("amp;")
            && spells_nul(rest)
        {
            plain.push('&');
            plain.push_str(rest);
        } else {
            plain.push('&');
            plain.push_str(part);
        }
    }
    plain
}

fn spells_nul(after_ampersand: &str) -> bool {
    after_ampersand
        .trim_start_matches("amp;")
        .starts_with("#0;")
}

//! What a single line of front matter is.

use crate::format::source::Line;

const MAX_KEY_BYTES: usize = 100;

/// What a kind of file knows about its keys. It settles what the syntax leaves in doubt.
pub trait Vocabulary {
    /// Returns whether a key of this name means something.
    fn knows(&self, name: &str) -> bool;

    /// Returns whether a line that looks like the key `name` is part of the value of `key_above`.
    fn continues(&self, _key_above: &str, _name: &str) -> bool {
        false
    }
}

/// A line that starts a key.
pub struct KeyLine<'a> {
    /// Without quotes.
    pub name: &'a str,
    /// All behind the colon.
    pub value: &'a str,
}

/// Splits an unindented `key: value`. A known key needs no space behind its colon.
pub fn split_key<'a>(line: &'a str, vocabulary: &dyn Vocabulary) -> Option<KeyLine<'a>> {
    if line.starts_with(|first: char| first.is_whitespace() || "#-<>*`|[]{}".contains(first)) {
        return None;
    }
    let key_line = |name: &'a str, value| KeyLine {
        name: name.trim_end().trim_matches(['"', '\'']),
        value,
    };
    for (offset, colon) in line.match_indices([':', '：']) {
        if offset == 0 || offset > MAX_KEY_BYTES {
            return None;
        }
        let found = key_line(&line[..offset], &line[offset + colon.len()..]);
        let ends_key =
            colon == ":" && (found.value.is_empty() || found.value.starts_with([' ', '\t']));
        if ends_key || vocabulary.knows(found.name) {
            return Some(found);
        }
    }
    None
}

/// Returns whether a key is one word that needs no quotes.
pub fn is_plain_key(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphanumeric() || "_$".contains(first))
        && name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-.$".contains(letter))
}

/// Returns whether a line is three or more hyphens, or the dash that an editor made of them.
pub fn is_fence(line: &str) -> bool {
    let line = trimmed(line);
    line.len() >= 3 && line.chars().all(|mark| "-–—".contains(mark))
}

/// Also takes off a byte order mark, which joining files leaves within the text.
pub fn trimmed(line: &str) -> &str {
    line.trim_matches(|mark: char| mark.is_whitespace() || mark == '\u{FEFF}')
}

/// Returns whether a line is neither blank nor a comment.
pub fn has_content(line: &Line) -> bool {
    !line.is_blank() && !line.text.trim_start().starts_with('#')
}

/// Returns whether a line that is no key has the form of one that goes on with a value.
pub fn is_continuation(line: &str) -> bool {
    line.is_empty()
        || line.starts_with(|first: char| first.is_whitespace() || "-#]}".contains(first))
}

//! Finds credentials in text. Memory gets committed, so a credential in it is a published one.
//!
//! Patterns go by a token's known shape or by what it is assigned to, never by randomness alone:
//! commit hashes and UUIDs are everyday content here. `table/` has the patterns with their
//! examples, and `verify.rs` judges what they match.

mod candidate;
mod names;
mod pattern;
mod randomness;
mod table;
mod values;
mod verify;

use std::sync::OnceLock;

use regex::bytes::Regex;
use serde_json::Value;

use super::source::line_at;
use pattern::SecretPattern;
use table::{PRIVATE_KEY, patterns};

/// The regex of each pattern. Each is compiled only when a text may match it, for a quick start.
static REGEXES: [OnceLock<Regex>; table::COUNT] = [const { OnceLock::new() }; table::COUNT];

/// A credential's kind and line. Its text is left out, so that no message can echo it.
#[derive(Debug, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    /// Counted from 1, in the text that was searched.
    pub line: usize,
}

impl Secret {
    /// A private key goes on over the lines that follow.
    pub fn is_private_key(&self) -> bool {
        self.kind == PRIVATE_KEY
    }
}

/// Returns the credentials in `text`, but for those that `allowed` lists exactly.
pub fn find<'a>(text: &'a str, allowed: &'a [String]) -> impl Iterator<Item = Secret> + 'a {
    let lowercase_text = text.to_ascii_lowercase();
    patterns()
        .zip(&REGEXES)
        .filter(move |(pattern, _)| pattern.may_match(&lowercase_text))
        .flat_map(move |(pattern, regex)| find_by_pattern(pattern, regex, text, allowed))
}

/// Returns the first credential in a JSON string. One word is also read as assigned to its `key`.
pub fn find_under_key(key: &str, text: &str, allowed: &[String]) -> Option<Secret> {
    if let Some(secret) = find(text, allowed).next() {
        return Some(secret);
    }
    if text.contains(char::is_whitespace) {
        return None;
    }
    let assignment = format!("{key}: {}", Value::from(text));
    find(&assignment, allowed).next()
}

fn find_by_pattern(
    pattern: &SecretPattern,
    regex: &OnceLock<Regex>,
    text: &str,
    allowed: &[String],
) -> Vec<Secret> {
    let regex = regex.get_or_init(|| pattern.compile());
    let mut found = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for candidate in candidate::all(regex, text) {
        if (pattern.is_real)(&candidate) && !candidate.is_listed_in(allowed) {
            line += line_at(&text[counted_to..], candidate.start - counted_to) - 1;
            counted_to = candidate.start;
            let kind = pattern.kind;
            found.push(Secret { kind, line });
        }
    }
    found
}

#[cfg(test)]
mod tests;

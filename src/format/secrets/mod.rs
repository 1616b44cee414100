//! Finds credentials in text. Memory gets committed, so a credential in it is a published one.
//!
//! Patterns go by a token's known shape or by what it is assigned to, never by randomness alone:
//! commit hashes and UUIDs are everyday content here.

mod patterns;
mod verify;

use std::sync::OnceLock;

use regex::Regex;
use serde_json::Value;

use super::source::line_at;
use patterns::{PATTERNS, SecretPattern};
use verify::unquoted;

/// The regex of each pattern. Each is compiled only when a text may match it, for a quick start.
static REGEXES: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

/// A credential's kind and line. Its text is left out, so that no message can echo it.
#[derive(Debug, PartialEq, Eq)]
pub struct Secret {
    pub kind: &'static str,
    pub line: usize,
}

impl Secret {
    /// A private key goes on over the lines that follow.
    pub fn is_private_key(&self) -> bool {
        self.kind == patterns::PRIVATE_KEY
    }
}

/// Returns the credentials in `text`, but for those that `allowed` lists exactly.
pub fn find<'a>(text: &'a str, allowed: &'a [String]) -> impl Iterator<Item = Secret> + 'a {
    let lowercase_text = text.to_ascii_lowercase();
    PATTERNS
        .iter()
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

fn find_by_pattern<'a>(
    pattern: &'static SecretPattern,
    regex: &'static OnceLock<Regex>,
    text: &'a str,
    allowed: &'a [String],
) -> impl Iterator<Item = Secret> + 'a {
    regex
        .get_or_init(|| Regex::new(pattern.regex).expect("each pattern is a valid regex"))
        .captures_iter(text)
        .filter_map(|captures| captures.get(1))
        .filter(|value| (pattern.is_real)(value.as_str()) && !is_allowed(value.as_str(), allowed))
        .map(|value| Secret {
            kind: pattern.kind,
            line: line_at(text, value.start()),
        })
}

fn is_allowed(value: &str, allowed: &[String]) -> bool {
    allowed.iter().any(|listed| listed == unquoted(value))
}

#[cfg(test)]
mod tests;

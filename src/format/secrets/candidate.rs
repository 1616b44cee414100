//! What a pattern's regex matched, before it is judged.

use std::iter;

use regex::bytes::{Captures, Regex};

/// A value up to this length is searched for further matches, as in `key=a&token=…`. To search
/// within longer ones too would take quadratic time.
const MAX_REVISITED_BYTES: usize = 256;

pub struct SecretCandidate<'a> {
    /// What the text calls the value. It is empty for a token that is known by its shape.
    pub name: &'a str,
    pub value: &'a str,
    pub quoting: Quoting,
    /// The value's offset in the text.
    pub start: usize,
    /// The value with the punctuation that follows it.
    matched: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// It may be code or prose.
    Bare,
    /// It is a whole string literal.
    Quoted,
    /// It is the first word of a longer string.
    FirstWord,
}

/// Returns the matches of `regex`, in the order of their values.
pub fn all<'a>(regex: &'a Regex, text: &'a str) -> impl Iterator<Item = SecretCandidate<'a>> {
    let mut from = 0;
    iter::from_fn(move || {
        let captures = regex.captures_at(text.as_bytes(), from)?;
        let candidate = SecretCandidate::new(&captures, text)?;
        let is_revisited = candidate.start > captures.get(0)?.start()
            && candidate.matched.len() <= MAX_REVISITED_BYTES;
        from = candidate.start;
        if !is_revisited {
            from += candidate.matched.len();
        }
        Some(candidate)
    })
}

impl<'a> SecretCandidate<'a> {
    fn new(captures: &Captures, text: &'a str) -> Option<Self> {
        let group = |name| text.get(captures.name(name)?.range());
        let range = captures.name("value")?.range();
        let matched = text.get(range.clone())?;
        let (value, quoting) = match group("quote") {
            // The backslash belongs to an escaped closing quote.
            Some(quote) if text[range.end..].starts_with(quote) => {
                (matched.trim_end_matches('\\'), Quoting::Quoted)
            }
            Some(_) => (matched, Quoting::FirstWord),
            None if group("bare").is_some() => (without_what_follows(matched), Quoting::Bare),
            None => (matched, Quoting::Bare),
        };
        Some(Self {
            name: group("name").unwrap_or_default(),
            value,
            quoting,
            start: range.start,
            matched,
        })
    }

    /// Returns whether the value is listed, with or without the punctuation that follows it.
    pub fn is_listed_in(&self, allowed: &[String]) -> bool {
        allowed.iter().any(|listed| {
            listed.starts_with(self.value) && self.matched.starts_with(listed.as_str())
        })
    }
}

/// Cuts a bare value off at the next item of a list or a query, and at closing punctuation.
fn without_what_follows(matched: &str) -> &str {
    let mut value = matched
        .split(|c: char| ",;\\".contains(c) || !c.is_ascii())
        .next()
        .unwrap_or(matched);
    for tail_start in ["</", "<br"] {
        if let Some((before, _)) = value.split_once(tail_start) {
            value = before;
        }
    }
    if let Some((before, after)) = value.split_once('&')
        && after.contains('=')
    {
        value = before;
    }
    value.trim_end_matches(['.', ':', ')', ']', '}', '*', '|'])
}

//! Finds the front matter of a file, and the lines of each key in it.

use std::ops::Range;

use gray_matter::engine::Engine;
use gray_matter::{Matter, Pod};

use crate::format::source::{Line, lines};
use crate::model::Diagnostic;

pub struct FrontMatter {
    /// The lines between the two fences.
    pub yaml: Range<usize>,
    pub body_start: usize,
}

/// A top-level key of the front matter.
pub struct YamlKey<'a> {
    pub name: &'a str,
    /// The whole lines that the key and its value take.
    pub range: Range<usize>,
}

/// Lets gray_matter find the block, and leaves its reading to serde_yaml, which keeps key order.
struct NoParsing;

impl Engine for NoParsing {
    fn parse(_: &str) -> gray_matter::Result<Pod> {
        Ok(Pod::Null)
    }
}

/// Returns the front matter at the start of `text`. Blank lines may come before it.
pub fn find(text: &str) -> Result<Option<FrontMatter>, Diagnostic> {
    let mut remaining = lines(text).skip_while(Line::is_blank);
    let Some(opening) = remaining.next().filter(is_fence) else {
        return Ok(None);
    };
    let starts_with_key = lines(&text[opening.end..])
        .find(has_content)
        .is_some_and(|line| key_of(line.text).is_some());
    let Some(closing) = remaining.find(is_fence) else {
        if starts_with_key {
            let message = "the front matter never ends";
            return Err(Diagnostic::new(1, message, "Close it with a `---` line"));
        }
        return Ok(None);
    };
    // Prose between two horizontal rules is not front matter.
    if !starts_with_key && !is_empty_block(&text[opening.start..closing.end]) {
        return Ok(None);
    }
    Ok(Some(FrontMatter {
        yaml: opening.end..closing.start,
        body_start: closing.end,
    }))
}

impl FrontMatter {
    /// Returns the top-level keys, in the order of the file.
    pub fn keys<'a>(&self, text: &'a str) -> Vec<YamlKey<'a>> {
        let mut keys: Vec<YamlKey> = Vec::new();
        for line in lines(&text[self.yaml.clone()]) {
            let range = self.yaml.start + line.start..self.yaml.start + line.end;
            if let Some(name) = key_of(line.text) {
                keys.push(YamlKey { name, range });
            } else if has_content(&line)
                && let Some(current) = keys.last_mut()
            {
                current.range.end = range.end;
            }
        }
        keys
    }
}

pub fn is_fence(line: &Line) -> bool {
    line.text.trim_end() == "---"
}

/// Returns the key of a line that starts a top-level `key: value`.
pub fn key_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '$')
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.$".contains(c));
    let colon_ends_key = value.is_empty() || value.starts_with([' ', '\t']);
    (is_name && colon_ends_key).then_some(key)
}

/// Returns whether a line is neither blank nor an unindented comment.
fn has_content(line: &Line) -> bool {
    !line.is_blank() && !line.text.starts_with('#')
}

/// Takes the block with its fences and without the body, since gray_matter reports no offsets and
/// rewrites the body.
fn is_empty_block(block: &str) -> bool {
    let parsed = Matter::<NoParsing>::new().parse::<Pod>(block);
    parsed.is_ok_and(|parsed| parsed.matter.is_empty())
}

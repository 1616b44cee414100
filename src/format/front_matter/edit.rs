//! Changes one key of front matter, and keeps its comments.

use std::ops::Range;

use serde_json::Value;

use super::block::FrontMatter;
use super::render::render_key;
use crate::format::source::{Line, Splice, lines};

/// How many `#` of one line are tried as the start of a comment. Each try parses the YAML.
const MAX_COMMENT_TRIES: usize = 64;

impl FrontMatter {
    /// Returns the splice that sets a key, or for `None` removes it.
    pub fn set(&self, text: &str, key: &str, value: Option<&Value>) -> Splice {
        let new = match value {
            Some(value) => render_key(key, value),
            None => String::new(),
        };
        match self.range_of(text, key) {
            Some(range) => Splice::new(range.clone(), with_comments_of(&text[range], &new)),
            None => Splice::insert(self.offset_for_new_key(text, key), new),
        }
    }

    fn range_of(&self, text: &str, name: &str) -> Option<Range<usize>> {
        let mut keys = self.keys(text).into_iter();
        let key = keys.find(|key| key.name.eq_ignore_ascii_case(name))?;
        Some(key.range)
    }

    fn offset_for_new_key(&self, text: &str, key: &str) -> usize {
        match key {
            "id" => self.yaml.start,
            // Git follows a renamed file by similarity. Next to the id, a changed status cannot be
            // carried over to another entry's file without a conflict.
            "status" => self
                .range_of(text, "id")
                .map_or(self.yaml.start, |id| id.end),
            _ => self.yaml.end,
        }
    }
}

struct CommentedLine<'a> {
    code: &'a str,
    /// The comment with the space before it, or nothing.
    comment: &'a str,
}

/// Returns `new` with the comments of `old`, where each is the lines of one key. A comment stays
/// beside its line if that line stays, and otherwise moves above the key.
fn with_comments_of(old: &str, new: &str) -> String {
    let mut new_lines: Vec<CommentedLine> = lines(new)
        .map(|line| CommentedLine {
            code: line.text,
            comment: "",
        })
        .collect();
    let mut merged = String::new();
    for old_line in lines(old) {
        let Some(hash) = comment_start(old, &old_line) else {
            continue;
        };
        let code = old_line.text[..hash].trim_end();
        let is_key_line = old_line.start == 0;
        let same_line = if is_key_line {
            new_lines.first_mut()
        } else {
            new_lines
                .iter_mut()
                .find(|line| line.code.trim() == code.trim())
        };
        if let Some(line) = same_line
            && line.comment.is_empty()
        {
            line.comment = old_line.text[code.len()..].trim_end();
        } else {
            merged.push_str(old_line.text[hash..].trim_end());
            merged.push('\n');
        }
    }
    for line in new_lines {
        merged.push_str(line.code);
        merged.push_str(line.comment);
        merged.push('\n');
    }
    merged
}

/// Returns the offset within `line` of the `#` that starts its comment. That is the first one at
/// which the line can be cut with no change to the value, so not one in quotes or a block of text.
fn comment_start(yaml: &str, line: &Line) -> Option<usize> {
    let parse = |yaml: &str| serde_yaml::from_str::<serde_yaml::Value>(yaml).ok();
    let after_line = &yaml[line.start + line.text.len()..];
    let can_cut_at = |hash: &usize| {
        let before_hash = &yaml[..line.start + hash];
        parse(&format!("{before_hash}{after_line}")) == parse(yaml)
    };
    line.text
        .match_indices('#')
        .map(|(hash, _)| hash)
        .filter(|&hash| hash == 0 || line.text[..hash].ends_with([' ', '\t']))
        .take(MAX_COMMENT_TRIES)
        .find(can_cut_at)
}

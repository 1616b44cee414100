//! Changes one key of front matter, and keeps its comments.

use serde_json::Value;

use super::key::YamlKey;
use super::matter::FrontMatter;
use super::render::render_key;
use super::typed::spaced_comment_start;
use crate::format::source::{Line, Splice, lines};
use crate::format::yaml;

/// How many `#` of one line are tried as the start of a comment. Each try parses the YAML.
const MAX_COMMENT_TRIES: usize = 64;

/// In a longer value, a comment is told by its spaces alone.
const MAX_PARSED_BYTES: usize = 8 << 10;

impl FrontMatter<'_> {
    /// Returns the splices that leave `key` in it once with this value, or for `None` not at all.
    pub fn set(&self, text: &str, key: &str, value: Option<&Value>) -> Vec<Splice> {
        let mut new = value.map(|value| self.indented(&render_key(key, value)));
        let mut splices = Vec::new();
        for old in self.keys_named(key) {
            let lines = with_comments_of(&text[old.range.clone()], &new.take().unwrap_or_default());
            splices.push(Splice::new(old.range.clone(), lines));
        }
        if let Some(new) = new {
            splices.push(Splice::insert(self.offset_for_new_key(key), new));
        }
        splices
    }

    /// Returns the splices that keep what `key` says now as a comment above it.
    pub fn keep_as_comment(&self, key: &str) -> Vec<Splice> {
        let comment = |old: &YamlKey| {
            let line = format!(
                "# {}:{}\n",
                old.name,
                old.typed.lines().next().unwrap_or_default()
            );
            Splice::insert(old.range.start, self.indented(&line))
        };
        self.keys_named(key)
            .filter(|old| !old.typed.trim().is_empty())
            .map(comment)
            .collect()
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.keys_named(name).next().is_some()
    }

    fn keys_named(&self, name: &str) -> impl Iterator<Item = &YamlKey<'_>> {
        self.keys
            .iter()
            .filter(move |key| key.name.eq_ignore_ascii_case(name))
    }

    fn indented(&self, yaml: &str) -> String {
        yaml.split_inclusive('\n')
            .flat_map(|line| [self.block.margin, line])
            .collect()
    }

    fn offset_for_new_key(&self, key: &str) -> usize {
        let start = self.block.yaml_start;
        match key {
            "id" => start,
            // Git follows a renamed file by similarity. Next to the id, a changed status cannot be
            // carried over to another entry's file without a conflict.
            "status" => self
                .keys_named("id")
                .next()
                .map_or(start, |id| id.range.end),
            _ => start + self.block.yaml.len(),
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
    let old_value = (old.len() <= MAX_PARSED_BYTES)
        .then(|| yaml::read(old).ok())
        .flatten();
    let mut merged = String::new();
    for old_line in lines(old) {
        let hash = match &old_value {
            Some(value) => comment_start(old, value, &old_line),
            None => spaced_comment_start(old_line.text),
        };
        let Some(hash) = hash else {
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
fn comment_start(yaml: &str, value: &Value, line: &Line) -> Option<usize> {
    let after_line = &yaml[line.start + line.text.len()..];
    let can_cut_at = |hash: &usize| {
        let before_hash = &yaml[..line.start + hash];
        yaml::read(&format!("{before_hash}{after_line}")).is_ok_and(|cut| cut == *value)
    };
    line.text
        .match_indices('#')
        .map(|(hash, _)| hash)
        .filter(|&hash| hash == 0 || line.text[..hash].ends_with([' ', '\t']))
        .take(MAX_COMMENT_TRIES)
        .find(can_cut_at)
}

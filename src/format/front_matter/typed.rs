//! Values that are no YAML, read as they were meant: `**/*.go`, `ADR: 7`, `[#a, #b]`.

use serde_json::Value;

use crate::format::yaml;
use crate::model::list_syntax::{split_list, unquoted, within_brackets};

/// Reads all that follows a key's colon as a list of texts, or else as one text.
pub fn read_as_typed(typed: &str) -> Value {
    let lines: Vec<&str> = typed
        .lines()
        .map(|line| without_comment(line).trim())
        .skip_while(|line| ["", "|", "|-", ">", ">-"].contains(line))
        .collect();
    let is_block_list = typed
        .lines()
        .next()
        .is_some_and(|first| without_comment(first).trim().is_empty())
        && lines.first().is_some_and(|line| line.starts_with('-'))
        && lines
            .iter()
            .all(|line| line.is_empty() || line.starts_with('-'));
    if is_block_list {
        let items = lines.iter().filter_map(|line| line.strip_prefix('-'));
        return items
            .filter(|item| !item.is_empty())
            .map(read_text)
            .collect();
    }
    let text = lines.join("\n");
    if within_brackets(text.trim()).is_some() {
        return split_list(&text).into();
    }
    read_text(&text).into()
}

fn read_text(text: &str) -> String {
    let text = text.trim();
    if !text.starts_with(['"', '\'']) {
        return text.into();
    }
    match yaml::read(text) {
        Ok(Value::String(within_quotes)) => within_quotes,
        // `"a", "b"` is not one text in quotes.
        _ if split_list(text).len() > 1 => text.into(),
        _ => unquoted(text).into(),
    }
}

fn without_comment(line: &str) -> &str {
    &line[..spaced_comment_start(line).unwrap_or(line.len())]
}

/// Returns the offset of a `#` with a space on both sides, outside quotes. A `#word` is no comment
/// here.
pub fn spaced_comment_start(line: &str) -> Option<usize> {
    let mut is_in_quotes = false;
    for (offset, character) in line.char_indices() {
        is_in_quotes ^= character == '"';
        if character == '#'
            && !is_in_quotes
            && (offset == 0 || line[..offset].ends_with([' ', '\t']))
            && line[offset + 1..].starts_with([' ', '\t'])
        {
            return Some(offset);
        }
    }
    None
}

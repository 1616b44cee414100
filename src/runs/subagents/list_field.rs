//! Reading a front matter field that holds a list, in any of the forms that people write.

use serde_json::Value;

use super::header_field::HeaderField;
use super::tool_list::ALL_TOOLS;

/// Words that show a list to be a sentence, such as "all except Bash".
const SENTENCE_WORDS: [&str; 8] = [
    "*",
    ALL_TOOLS,
    "except",
    "excluding",
    "but",
    "no",
    "not",
    "without",
];

/// Returns the items of a list, or `None` if the field is no list of names.
pub fn items(field: &HeaderField) -> Option<Vec<String>> {
    let texts: Vec<String> = match field.value() {
        Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => vec![text],
        Some(other) => serde_json::from_value(other).ok()?,
        // It is not valid YAML, so it is read line by line.
        None => field
            .text()
            .lines()
            .map(without_bullet_and_comment)
            .collect(),
    };
    let items = texts
        .iter()
        .flat_map(|text| split_outside_brackets(text, |c| matches!(c, ',' | ';' | '\n')));
    Some(items.collect())
}

/// Returns the tools that a list names, or `None` if it is a sentence or no list.
pub fn tool_names(field: &HeaderField) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for item in items(field)? {
        if matches!(item.to_lowercase().as_str(), "*" | ALL_TOOLS | "all tools") {
            names.push(ALL_TOOLS.into());
            continue;
        }
        for word in split_outside_brackets(&item, char::is_whitespace) {
            if !is_tool_name(&word) {
                return None;
            }
            names.push(word);
        }
    }
    Some(names)
}

fn is_tool_name(word: &str) -> bool {
    let name = word.split('(').next().unwrap_or_default().to_lowercase();
    let is_name_char = |c: char| c.is_alphanumeric() || "_-*./".contains(c);
    name.chars().all(is_name_char) && !SENTENCE_WORDS.contains(&name.as_str())
}

fn without_bullet_and_comment(line: &str) -> String {
    let before_comment = line.split('#').next().unwrap_or_default();
    before_comment.trim().trim_start_matches("- ").into()
}

/// Splits `text`, but not within `Bash(git diff, git log)`. Strips quotes and square brackets from
/// the parts, and leaves out empty ones.
fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    let mut depth = 0_usize;
    for (offset, c) in text.char_indices() {
        if c == '(' {
            depth += 1;
        } else if c == ')' {
            depth = depth.saturating_sub(1);
        } else if depth == 0 && is_separator(c) {
            parts.push(&text[part_start..offset]);
            part_start = offset + c.len_utf8();
        }
    }
    parts.push(&text[part_start..]);
    parts
        .into_iter()
        .map(|part| part.trim_matches(|c: char| c.is_whitespace() || "[]\"'`".contains(c)))
        .filter(|part| !part.is_empty())
        .map(String::from)
        .collect()
}

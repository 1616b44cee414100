//! Lists as people type them in one text: tags, paths and patterns.

use serde_json::Value;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const TAG_SEPARATORS: [char; 6] = [',', ';', '\n', '，', '、', '；'];

/// Returns a string, number or boolean as text.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Returns the items of a list, or a single value as the only one. None is split.
pub fn texts_of(value: &Value) -> Option<Vec<String>> {
    let Value::Array(items) = value else {
        return Some(vec![scalar_text(value)?]);
    };
    let mut texts = Vec::new();
    // To YAML, a link such as `[[Page]]` is a list in a list.
    for item in items.iter().filter(|item| !item.is_null()) {
        texts.extend(texts_of(item)?);
    }
    Some(texts)
}

/// Returns the items of a list, or those of one text such as `a, b`.
pub fn items_of(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::String(text) => Some(split_list(text).into_iter().map(String::from).collect()),
        other => texts_of(other),
    }
}

/// Splits `a, b` or `[a, "b"]` at commas and line ends, but not within `*.{ts,tsx}` or quotes.
pub fn split_list(text: &str) -> Vec<&str> {
    let text = text.trim();
    let text = within_brackets(text).unwrap_or(text);
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut open_quote = None;
    let mut is_at_start = true;
    for (offset, character) in text.char_indices() {
        match character {
            _ if open_quote == Some(character) => open_quote = None,
            _ if open_quote.is_some() => {}
            '"' | '\'' if is_at_start => open_quote = Some(character),
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' | '\n' if depth == 0 => {
                items.push(&text[start..offset]);
                start = offset + 1;
            }
            _ => {}
        }
        is_at_start = start > offset || (is_at_start && character.is_whitespace());
    }
    items.push(&text[start..]);
    let items = items.into_iter().map(|item| unquoted(item.trim()));
    items.filter(|item| !item.is_empty()).collect()
}

/// Returns what one pair of square brackets around all of `text` holds. `[a]/[b]` has no such pair.
pub fn within_brackets(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('[')?.strip_suffix(']')?;
    let mut depth = 0_usize;
    for character in inner.chars() {
        match character {
            '[' => depth += 1,
            ']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    Some(inner)
}

/// Takes one pair of quotes off.
pub fn unquoted(text: &str) -> &str {
    let within = |quote: &char| text.strip_prefix(*quote)?.strip_suffix(*quote);
    QUOTES.iter().find_map(within).unwrap_or(text)
}

/// Splits `a, b`, `a; b`, `a、b` or `#a #b` into tags.
fn split_tags(text: &str) -> Vec<&str> {
    let mut tags = Vec::new();
    for part in text.split(TAG_SEPARATORS) {
        let part = without_list_marks(part.trim());
        if part.starts_with('#') && part[1..].contains('#') {
            tags.extend(part.split('#').map(str::trim));
        } else {
            tags.push(part);
        }
    }
    tags.retain(|tag| !tag.is_empty());
    tags
}

/// Takes off what is left of `[[Page]]`, or of a list that was saved as text and then split.
fn without_list_marks(tag: &str) -> &str {
    if tag.contains('[') && !tag.starts_with('[') {
        return tag;
    }
    unquoted(tag.trim_matches(['[', ']', ' ']))
}

pub fn tags_of(value: &Value) -> Option<Vec<String>> {
    let texts = texts_of(value)?;
    Some(
        texts
            .iter()
            .flat_map(|text| split_tags(text))
            .map(String::from)
            .collect(),
    )
}

/// Reads another tool's patterns. One that excludes files is left out, which only widens the rest.
pub fn patterns_of(value: &Value) -> Option<Vec<String>> {
    let texts = texts_of(value)?;
    let patterns = texts.iter().flat_map(|text| split_list(text));
    let included = patterns.filter(|pattern| !pattern.starts_with('!'));
    Some(included.map(String::from).collect())
}

/// Like [`patterns_of`], for tools in which a pattern with no slash matches at any depth.
pub fn any_depth_patterns_of(value: &Value) -> Option<Vec<String>> {
    let from_root = |pattern: String| match pattern.strip_prefix('/') {
        Some(rooted) => rooted.to_owned(),
        None if pattern.contains(['/', '\\']) || pattern == "**" => pattern,
        None => format!("**/{}", pattern.replace("**", "*")),
    };
    Some(patterns_of(value)?.into_iter().map(from_root).collect())
}

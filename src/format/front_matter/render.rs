//! Writes keys and values as YAML.

use serde_json::Value;

use super::syntax::is_plain_key;

/// Returns `key: value` and its line end. `files` gets a line for each item, which git can merge.
pub fn render_key(key: &str, value: &Value) -> String {
    if key == "files"
        && let Value::Array(items) = value
    {
        let mut block = format!("{key}:\n");
        for item in items {
            block.push_str(&format!("  - {}\n", flow_style(item)));
        }
        return block;
    }
    let value = flow_style(value);
    if is_plain_key(key) {
        format!("{key}: {value}\n")
    } else {
        format!("{}: {value}\n", flow_style(&key.into()))
    }
}

/// Returns a value on one line. JSON is YAML, so all but plain words are written as JSON.
fn flow_style(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain_scalar(text) => text.clone(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(flow_style).collect();
            format!("[{}]", items.join(", "))
        }
        other => escape_for_yaml(&other.to_string()),
    }
}

/// Escapes the characters that JSON allows raw, but YAML forbids or takes for line ends.
fn escape_for_yaml(json: &str) -> String {
    const SPECIAL: [char; 5] = ['\u{2028}', '\u{2029}', '\u{FEFF}', '\u{FFFE}', '\u{FFFF}'];
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() || SPECIAL.contains(&character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns whether `text` reads back as the same string without quotes.
fn is_plain_scalar(text: &str) -> bool {
    let is_simple = text.starts_with(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " _-./:@".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ");
    is_simple && serde_yaml::from_str::<serde_yaml::Value>(text).is_ok_and(|read| read == *text)
}

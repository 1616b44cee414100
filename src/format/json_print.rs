//! How new JSON values are laid out: an object a key a line, and each item of a list on one line,
//! so that a note is one line to read, to grep and to merge.

use serde_json::Value;

/// A whole document, with two-space indentation and a final line end.
pub fn pretty(value: &Value) -> String {
    block(value, "", "  ") + "\n"
}

/// `value` as it continues a line that is indented by `indent`.
pub fn block(value: &Value, indent: &str, unit: &str) -> String {
    let inner = format!("{indent}{unit}");
    let (open, items, close): (_, Vec<String>, _) = match value {
        Value::Object(map) if !map.is_empty() => (
            '{',
            map.iter()
                .map(|(key, it)| member(key, block(it, &inner, unit)))
                .collect(),
            '}',
        ),
        Value::Array(items) if items.iter().any(Value::is_object) || inline(value).len() > 80 => {
            ('[', items.iter().map(inline).collect(), ']')
        }
        _ => return inline(value),
    };
    format!(
        "{open}\n{inner}{}\n{indent}{close}",
        items.join(&format!(",\n{inner}"))
    )
}

pub fn inline(value: &Value) -> String {
    match value {
        Value::Object(map) => {
            let members: Vec<_> = map
                .iter()
                .map(|(key, it)| member(key, inline(it)))
                .collect();
            format!("{{{}}}", members.join(", "))
        }
        Value::Array(items) => {
            format!(
                "[{}]",
                items.iter().map(inline).collect::<Vec<_>>().join(", ")
            )
        }
        scalar => scalar.to_string(),
    }
}

pub fn member(key: &str, value: String) -> String {
    format!("{}: {value}", Value::from(key))
}

//! How new JSON values are laid out. An object has a line for each key, and each item of a list is
//! on one line, so that a note is one line to read, to grep and to merge.

use serde_json::Value;

/// A longer list gets a line for each item.
const MAX_INLINE_LIST_BYTES: usize = 80;

/// Returns a whole document, with two-space indentation and a final line end.
pub fn pretty(value: &Value) -> String {
    block(value, "", "  ") + "\n"
}

/// Returns `value` as it continues a line that is indented by `indent`. Each level of nesting adds
/// `indent_unit`.
pub fn block(value: &Value, indent: &str, indent_unit: &str) -> String {
    let inner_indent = format!("{indent}{indent_unit}");
    let on_own_lines = |items: Vec<String>| {
        let items = items.join(&format!(",\n{inner_indent}"));
        format!("\n{inner_indent}{items}\n{indent}")
    };
    match value {
        Value::Object(object) if !object.is_empty() => {
            let members = object
                .iter()
                .map(|(key, value)| member(key, &block(value, &inner_indent, indent_unit)));
            format!("{{{}}}", on_own_lines(members.collect()))
        }
        Value::Array(items)
            if items.iter().any(Value::is_object)
                || inline(value).len() > MAX_INLINE_LIST_BYTES =>
        {
            format!("[{}]", on_own_lines(items.iter().map(inline).collect()))
        }
        _ => inline(value),
    }
}

/// Returns `value` on one line, with a space after each comma and colon.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Object(object) => {
            let members: Vec<String> = object
                .iter()
                .map(|(key, value)| member(key, &inline(value)))
                .collect();
            format!("{{{}}}", members.join(", "))
        }
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(inline).collect();
            format!("[{}]", items.join(", "))
        }
        scalar => scalar.to_string(),
    }
}

/// Returns `"key": value`, for a value that is already printed.
pub fn member(key: &str, value: &str) -> String {
    format!("{}: {value}", Value::from(key))
}

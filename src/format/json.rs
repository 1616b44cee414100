//! What other modules use to read and change JSON files that may have comments.

use serde_json::Value;

pub use super::json_edit::rewrite;
pub use super::json_parse::parse_object;
pub(super) use super::json_parse::parse_tree;

/// Returns whether it is `null`, `{}` or `[]`. An empty string is a value.
pub fn is_empty_value(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Object(object) => object.is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

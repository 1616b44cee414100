//! Finding the place for something of ours in a client's config.

use serde_json::{Map, Value};

use crate::format::Source;
use crate::format::source::line_at;
use crate::model::Diagnostic;

/// The value under `key`, which becomes `empty` where it is missing or null.
pub fn member<'a>(object: &'a mut Map<String, Value>, key: &str, empty: Value) -> &'a mut Value {
    let value = object.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = empty;
    }
    value
}

/// For a key of a JSON file that holds something other than `expected`.
pub fn misshapen(config: &Source, key: &str, expected: &str) -> Diagnostic {
    misshapen_at(
        config,
        config.text.find(&format!("\"{key}\"")),
        key,
        expected,
    )
}

pub fn misshapen_at(config: &Source, at: Option<usize>, key: &str, expected: &str) -> Diagnostic {
    let line = line_at(&config.text, at.unwrap_or(0));
    Diagnostic::new(
        line,
        format!("`{key}` does not hold {expected}"),
        "Correct or remove it",
    )
}

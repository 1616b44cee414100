//! Helpers for adding the server or the hook to a client's config file.

use std::path::Path;

use serde_json::Value;

use crate::format::Source;
use crate::format::source::line_at;
use crate::model::{Diagnostic, JsonObject};

/// The name of the program, and of the server in a config.
pub const PROGRAM: &str = "agi-mcp";
pub const EXPECTED_SERVERS: &str = "servers by name";

/// Returns whether `command` names our program, with or without a folder and an extension.
pub fn is_our_program(command: &str) -> bool {
    Path::new(command).file_stem() == Some(PROGRAM.as_ref())
}

/// Returns whether a server has our name or runs our program.
pub fn is_our_server(name: &str, program: Option<&str>) -> bool {
    name == PROGRAM || program.is_some_and(is_our_program)
}

/// Returns the diagnostic for a server's entry to which no flag can be added.
pub fn not_our_program(config: &Source, name: &str) -> Diagnostic {
    let line = line_at(&config.text, config.text.find(name).unwrap_or(0));
    let message = format!("the server `{name}` does not run {PROGRAM} with a list of arguments");
    Diagnostic::new(line, message, "Add --tools where that server is started")
}

/// Returns the value under `key`, after setting it to `default` if it is missing or null.
pub fn get_or_insert<'a>(object: &'a mut JsonObject, key: &str, default: Value) -> &'a mut Value {
    let value = object.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = default;
    }
    value
}

/// Returns the diagnostic for a key of a JSON file that holds something other than `expected`.
pub fn wrong_type(config: &Source, key: &str, expected: &str) -> Diagnostic {
    let offset = config.text.find(&format!("\"{key}\""));
    wrong_type_at(config, offset, key, expected)
}

/// Like [`wrong_type`], for a key at a known byte offset. Without one it points at line 1.
pub fn wrong_type_at(
    config: &Source,
    offset: Option<usize>,
    key: &str,
    expected: &str,
) -> Diagnostic {
    let line = line_at(&config.text, offset.unwrap_or(0));
    let message = format!("`{key}` does not hold {expected}");
    Diagnostic::new(line, message, "Correct or remove it")
}

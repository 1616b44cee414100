//! Deserializes arguments, with errors that a model can act on.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{Error, Id, JsonObject, Result, excerpt};

pub fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let path = error.path().to_string();
        Error::invalid(reword_serde_message(&path, &error.inner().to_string()))
    })
}

/// Parses the id of a run or an instance. Text that is no id is "not found", like an unknown id.
pub fn parse_run_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| {
        let text = excerpt(text, 40);
        Error::not_found(format!(
            "No run or instance has the id `{text}`. Pass a reply's runId."
        ))
    })
}

/// Rewords serde's message, which speaks of Rust's types and repeats the whole value, though that
/// may be long or a secret. The message is all that serde_json keeps of the cause.
fn reword_serde_message(path: &str, message: &str) -> String {
    if path == "."
        && let Some(name) = message.strip_prefix("missing field ")
    {
        return format!("The argument {name} is required.");
    }
    let is_mismatch = message.starts_with("invalid type") || message.starts_with("invalid value");
    let problem = match message.rsplit_once(", expected ") {
        Some((_, expected)) if is_mismatch => format!("it must be {}", in_json_terms(expected)),
        _ => excerpt(message, 300),
    };
    format!("The argument `{path}` is wrong: {problem}.")
}

fn in_json_terms(rust_type: &str) -> &str {
    match rust_type {
        "f64" => "a number",
        "i64" => "a whole number",
        "u8" | "u32" | "u64" | "usize" => "a whole number that is not negative",
        "a sequence" => "an array",
        "a boolean" => "true or false",
        "a map" => "an object",
        _ if rust_type.starts_with("struct") => "an object",
        _ => rust_type,
    }
}

//! What a worker is handed, and what it hands back.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::limits::ENTRY_CHARS;
use crate::model::{Error, Result, excerpt};

pub struct Step {
    pub name: &'static str,
    /// Self-contained, since the worker may know nothing else.
    pub instructions: String,
    pub schema: Value,
}

pub enum Answer {
    Done(Value),
    /// The worker could not do the step, for this reason. That ends the run.
    Failed(String),
}

/// Returns the JSON Schema of `T`, with no references and no title.
pub fn schema_of<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// Parses an answer into the type that its schema was made from.
pub fn read_answer<T: DeserializeOwned>(step: &str, answer: Value) -> Result<T> {
    serde_path_to_error::deserialize(answer).map_err(|cause| {
        let path = cause.path().to_string();
        let why = if path == "." {
            cause.inner().to_string()
        } else {
            format!("{path}: {}", cause.inner())
        };
        misses_schema(step, &why)
    })
}

/// Returns the error for an answer that does not meet its step's schema.
pub fn misses_schema(step: &str, why: &str) -> Error {
    let why = excerpt(why, 200);
    Error::invalid(format!(
        "The answer to {step} misses its schema ({why}). Nothing was recorded: send it again."
    ))
}

/// Fails if `text` is too long for an entry. `what` names it in the message.
pub fn check_length(what: &str, text: &str) -> Result<()> {
    let length = text.chars().count();
    if length > ENTRY_CHARS {
        return Err(Error::limit(format!(
            "{what} may have {ENTRY_CHARS} characters, and has {length}. Shorten it."
        )));
    }
    Ok(())
}

//! The result of a tool call, as callers get it.

use serde_json::{Value, json};

use super::arguments;
use crate::model::{Error, JsonObject};

#[derive(Clone)]
pub struct ToolOutcome {
    pub body: Value,
    pub is_error: bool,
}

impl ToolOutcome {
    pub(super) fn success(fields: Value) -> Self {
        let mut body = JsonObject::new();
        body.insert("success".into(), true.into());
        if let Value::Object(fields) = fields {
            body.extend(fields);
        }
        Self {
            body: body.into(),
            is_error: false,
        }
    }

    pub fn failure(error: &Error) -> Self {
        Self {
            body: json!({"success": false, "error": error}),
            is_error: true,
        }
    }

    /// Returns the failure for arguments that could not be parsed as JSON.
    pub fn unreadable(cause: &serde_json::Error) -> Self {
        let error = if is_recursion_limit(cause) {
            arguments::too_deep_error("An argument")
        } else {
            Error::invalid(format!("The arguments are not valid JSON: {cause}."))
        };
        Self::failure(&error)
    }

    pub(super) fn add_warnings(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            match &mut self.body["warnings"] {
                Value::Array(earlier) => earlier.push(warning.into()),
                absent => *absent = json!([warning]),
            }
        }
    }
}

/// Returns whether the JSON nests too deep for serde_json, which tells that only by its message.
fn is_recursion_limit(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit")
}

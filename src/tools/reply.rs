//! What a tool hands back to dispatch.

use serde_json::{Map, Value, json};

use super::paging::Pages;
use crate::model::cut_short;
use crate::workspace::Call;

const ECHOED_CHARS: usize = 1_000;
const REMOVED_KEYS_CHARS: usize = 20_000;

pub enum Reply {
    Whole(Value),
    Paged(Pages),
}

impl From<Value> for Reply {
    fn from(fields: Value) -> Self {
        Self::Whole(fields)
    }
}

impl Reply {
    /// A write's reply names the `file` that it wrote, and the `root` which that is relative to.
    pub fn written(call: &Call, file: &str, mut fields: Value) -> Self {
        fields["file"] = file.into();
        fields["root"] = call.root().to_string_lossy().into();
        Self::Whole(fields)
    }
}

/// The fields of an object, for a reply that leaves out what does not apply.
pub fn without_nulls(fields: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = fields else {
        return Map::new();
    };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// `done: text`, without repeating a long text whole.
pub fn echo(done: &str, text: &str) -> String {
    format!("{done}: {}", cut_short(text, ECHOED_CHARS, "…"))
}

/// As many of the keys that a write removed as leave room for the rest of its reply.
pub fn removed_keys(call: &Call, mut keys: Vec<String>) -> Vec<String> {
    let mut used = 0;
    let overflows = |key: &String| {
        used += json!(key).to_string().chars().count() + 1;
        used > REMOVED_KEYS_CHARS
    };
    if let Some(fitting) = keys.iter().position(overflows) {
        let count = keys.len();
        call.warn(format!(
            "removedKeys names {fitting} of {count}. `agi-mcp history` has all."
        ));
        keys.truncate(fitting);
    }
    keys
}

//! What a tool returns to dispatch, and helpers that build it.

use serde_json::{Value, json};

use super::paging::{Pages, json_chars};
use crate::model::{JsonObject, cut_short};
use crate::workspace::Call;

const MAX_ECHOED_CHARS: usize = 1_000;
const MAX_REMOVED_KEYS_CHARS: usize = 20_000;

pub enum Reply {
    Whole(Value),
    /// Dispatch sends as many of the items as fit.
    Paged(Pages),
}

impl From<Value> for Reply {
    fn from(fields: Value) -> Self {
        Self::Whole(fields)
    }
}

impl Reply {
    /// Returns `fields` with the `file` that was written, and the `root` that it is relative to.
    pub fn written(call: &Call, file: &str, mut fields: Value) -> Self {
        fields["file"] = file.into();
        fields["root"] = call.root().to_string_lossy().into();
        Self::Whole(fields)
    }
}

/// Returns the fields of an object that are not null.
pub fn without_nulls(object: Value) -> JsonObject {
    let Value::Object(mut fields) = object else {
        return JsonObject::new();
    };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// Sets each field of the object `fields` in the object `target`.
pub fn set_fields(target: &mut Value, fields: Value) {
    if let Value::Object(fields) = fields {
        for (key, value) in fields {
            target[key] = value;
        }
    }
}

/// Shortens a text of the caller's that a reply repeats.
pub fn echoed(text: &str) -> String {
    cut_short(text, MAX_ECHOED_CHARS, "…")
}

/// Returns as many of the keys that a write removed as leave room for the rest of its reply.
/// Warns if that is not all of them.
pub fn cap_removed_keys(call: &Call, mut keys: Vec<String>) -> Vec<String> {
    let total = keys.len();
    let fitting = count_fitting_keys(&keys);
    if fitting < total {
        call.warn(format!(
            "removedKeys names {fitting} of {total}. `agi-mcp history` has all."
        ));
        keys.truncate(fitting);
    }
    keys
}

fn count_fitting_keys(keys: &[String]) -> usize {
    let mut used_chars = 0;
    for (index, key) in keys.iter().enumerate() {
        used_chars += json_chars(&json!(key)) + ",".len();
        if used_chars > MAX_REMOVED_KEYS_CHARS {
            return index;
        }
    }
    keys.len()
}

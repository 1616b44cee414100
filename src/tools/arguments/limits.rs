//! The limits on the size and the depth of an argument.

use serde_json::Value;

use crate::model::limits::{ARGUMENT_BYTES, ARGUMENT_DEPTH};
use crate::model::{Error, Result, excerpt};

const ARGUMENT_MIB: usize = ARGUMENT_BYTES >> 20;
/// A value takes at least two bytes: a digit and a comma.
const MAX_VALUES: usize = ARGUMENT_BYTES / 2;

pub fn check_size(name: &str, value: &Value) -> Result<()> {
    let bytes = match value {
        Value::String(text) => text.len(),
        other => other.to_string().len(),
    };
    if bytes > ARGUMENT_BYTES {
        let name = excerpt(name, 60);
        return Err(Error::limit(format!(
            "An argument may have {ARGUMENT_MIB} MiB, and `{name}` has {bytes} bytes. \
             Send less at a time."
        )));
    }
    Ok(())
}

/// Refuses JSON text with more values than one argument could hold. This comes before parsing,
/// because in a tree each value takes a hundred times its bytes.
pub fn check_value_count(json: &[u8]) -> Result<()> {
    if json.len() <= ARGUMENT_BYTES {
        return Ok(());
    }
    let mut count = 0;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
        if count > MAX_VALUES {
            return Err(Error::limit(format!(
                "An argument may have {ARGUMENT_MIB} MiB. Send less at a time."
            )));
        }
    }
    Ok(())
}

pub fn check_depth(name: &str, value: &Value) -> Result<()> {
    if depth(value) > ARGUMENT_DEPTH {
        return Err(too_deep_error(&format!("`{name}`")));
    }
    Ok(())
}

/// `subject` is how the message begins, such as "An argument".
pub fn too_deep_error(subject: &str) -> Error {
    Error::limit(format!(
        "{subject} nests more than {ARGUMENT_DEPTH} levels deep. Flatten it."
    ))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

//! From what a model sent to what a tool takes. Where the meaning is plain, a slip is forgiven.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::model::limits::{ARGUMENT_BYTES, ARGUMENT_DEPTH};
use crate::model::{Error, Result, excerpt};

type Object = Map<String, Value>;

/// Gemini CLI adds this to every tool's schema, and passes it on.
const CLIENTS_OWN: &str = "wait_for_previous";

/// Shapes `given` after `schema`. An argument that the schema lacks is dropped with a warning.
pub fn coerced(given: Object, schema: &Object, warn: &dyn Fn(String)) -> Result<Object> {
    let none = Object::new();
    let properties = schema["properties"].as_object().unwrap_or(&none);
    // Before any JSON within a string is parsed. How deep that nests shows only afterwards.
    given
        .iter()
        .try_for_each(|(name, value)| check_size(name, value))?;
    let free = Vec::from_iter(
        properties
            .iter()
            .filter(|(known, _)| !given.contains_key(*known)),
    );
    let mut arguments = Object::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let respelled = || {
            free.iter()
                .copied()
                .find(|(known, _)| bare(known) == bare(&name))
        };
        match properties.get_key_value(&name).or_else(respelled) {
            Some((name, node)) => {
                let value = coerce(value, node);
                if depth(&value) > ARGUMENT_DEPTH {
                    return Err(too_deep(&format!("`{name}`")));
                }
                if !value.is_null() {
                    arguments.insert(name.clone(), value);
                }
            }
            None if name == CLIENTS_OWN => {}
            None => warn(format!(
                "Unknown argument `{}` was ignored. This tool takes: {}.",
                excerpt(&name, 60),
                properties
                    .keys()
                    .map(String::as_str)
                    .collect::<Vec<_>>()
                    .join(", ")
            )),
        }
    }
    Ok(arguments)
}

/// A name without its case and its underscores, so that `days_old` finds `daysOld`.
fn bare(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Leaves a value that it cannot make sense of as it is, for [`typed`] to refuse.
fn coerce(value: Value, node: &Value) -> Value {
    let parsed = |text: &str| serde_json::from_str::<Value>(text.trim()).ok();
    let kind = node["type"].as_str().unwrap_or_default();
    match (kind, value) {
        ("string", Value::String(text)) if text.is_empty() && node["enum"].is_array() => {
            Value::Null
        }
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => scalar.to_string().into(),
        ("string" | "", value) => value,
        (_, Value::String(text)) if text.trim().is_empty() => Value::Null,
        ("integer" | "number", Value::String(text)) => match parsed(&text) {
            Some(number @ Value::Number(_)) => coerce(number, node),
            _ => text.into(),
        },
        ("integer", Value::Number(number)) if number.is_f64() => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 9e15 => (whole as i64).into(),
            _ => number.into(),
        },
        ("boolean", value) => match value.to_string().trim_matches('"').to_lowercase().as_str() {
            "true" | "1" => true.into(),
            "false" | "0" => false.into(),
            _ => value,
        },
        ("object", Value::String(text)) => match parsed(&text) {
            Some(object @ Value::Object(_)) => coerce(object, node),
            _ => text.into(),
        },
        ("object", Value::Object(object)) => {
            let fields =
                object
                    .into_iter()
                    .filter_map(|(key, value)| match node["properties"].get(&key) {
                        Some(node) => {
                            Some((key, coerce(value, node))).filter(|(_, it)| !it.is_null())
                        }
                        None => Some((key, value)),
                    });
            Value::Object(fields.collect())
        }
        ("array", Value::Array(items)) => {
            let items = items.into_iter().map(|item| coerce(item, &node["items"]));
            items.filter(|item| !item.is_null()).collect()
        }
        ("array", Value::Null) => Value::Null,
        ("array", lone) => {
            let list = lone.as_str().and_then(parsed).filter(Value::is_array);
            coerce(list.unwrap_or_else(|| vec![lone].into()), node)
        }
        (_, value) => value,
    }
}

fn check_size(name: &str, value: &Value) -> Result<()> {
    let bytes = value
        .as_str()
        .map_or_else(|| value.to_string().len(), str::len);
    if bytes > ARGUMENT_BYTES {
        let name = excerpt(name, 60);
        return Err(Error::limit(format!(
            "An argument may have {} MiB, and `{name}` has {bytes} bytes. Send less at a time.",
            ARGUMENT_BYTES >> 20
        )));
    }
    Ok(())
}

/// Refuses JSON text with more values than one argument could hold, before it is parsed: as a tree,
/// each would take a hundred times its bytes.
pub fn check_value_count(json: &[u8]) -> Result<()> {
    if json.len() <= ARGUMENT_BYTES {
        return Ok(());
    }
    let (mut count, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
        if count > ARGUMENT_BYTES / 2 {
            return Err(Error::limit(format!(
                "An argument may have {} MiB. Send less at a time.",
                ARGUMENT_BYTES >> 20
            )));
        }
    }
    Ok(())
}

pub fn too_deep(what: &str) -> Error {
    Error::limit(format!(
        "{what} nests more than {ARGUMENT_DEPTH} levels deep. Flatten it."
    ))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn typed<T: DeserializeOwned>(arguments: Object) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|cause| {
        let (path, why) = (cause.path().to_string(), cause.inner().to_string());
        let missing = why.strip_prefix("missing field ").filter(|_| path == ".");
        Error::invalid(match missing {
            Some(name) => format!("The argument {name} is required."),
            None => format!("The argument `{path}` is wrong: {}.", in_json_terms(&why)),
        })
    })
}

/// Serde speaks of Rust's types, and repeats the value whole, though it may be long or a secret.
fn in_json_terms(why: &str) -> String {
    let is_mismatch = why.starts_with("invalid type") || why.starts_with("invalid value");
    let Some((_, expected)) = why.rsplit_once(", expected ").filter(|_| is_mismatch) else {
        return excerpt(why, 300);
    };
    let expected = match expected {
        "f64" => "a number",
        "i64" => "a whole number",
        "u8" | "u32" | "u64" | "usize" => "a whole number that is not negative",
        "a sequence" => "an array",
        "a boolean" => "true or false",
        object if object == "a map" || object.starts_with("struct") => "an object",
        other => other,
    };
    format!("it must be {expected}")
}

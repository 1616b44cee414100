//! Forgives a model's slips where the meaning is plain: `"5"` for `5`, `days_old` for `daysOld`.

use serde_json::Value;

use super::limits::{check_depth, check_size};
use crate::model::{JsonObject, Result, excerpt};

/// Gemini CLI adds this argument to every tool's schema, and passes it on.
const GEMINI_ARGUMENT: &str = "wait_for_previous";
/// Below this, an `f64` holds every whole number exactly.
const MAX_EXACT_INTEGER: f64 = 9e15;

/// Converts `given` to the names and types of `schema`. Drops null arguments, and drops unknown
/// ones with a warning.
pub fn coerce(given: JsonObject, schema: &JsonObject, warn: &dyn Fn(String)) -> Result<JsonObject> {
    let no_properties = JsonObject::new();
    let properties = schema["properties"].as_object().unwrap_or(&no_properties);
    // Size is checked before any JSON within a string is parsed. Depth shows only afterwards.
    for (name, value) in &given {
        check_size(name, value)?;
    }
    // A misspelled name never takes the place of an argument that is given under its right name.
    let not_given: Vec<&String> = properties
        .keys()
        .filter(|name| !given.contains_key(*name))
        .collect();

    let mut arguments = JsonObject::new();
    for (given_name, value) in given {
        if value.is_null() {
            continue;
        }
        let name = if properties.contains_key(&given_name) {
            &given_name
        } else {
            intended_name(&given_name, &not_given)
        };
        let Some(property) = properties.get(name) else {
            if name != GEMINI_ARGUMENT {
                warn(unknown_argument_warning(name, properties));
            }
            continue;
        };
        let value = coerce_value(value, property);
        check_depth(name, &value)?;
        if !value.is_null() {
            arguments.insert(name.into(), value);
        }
    }
    Ok(arguments)
}

/// Returns the candidate that differs from `name` only in case, `_` and `-`, or else `name`.
fn intended_name<'a>(name: &'a str, candidates: &[&'a String]) -> &'a str {
    let normalize = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let found = candidates
        .iter()
        .find(|candidate| normalize(candidate) == normalize(name));
    found.map_or(name, |candidate| candidate.as_str())
}

fn unknown_argument_warning(name: &str, properties: &JsonObject) -> String {
    let known_names: Vec<&str> = properties.keys().map(String::as_str).collect();
    format!(
        "Unknown argument `{}` was ignored. This tool takes: {}.",
        excerpt(name, 60),
        known_names.join(", ")
    )
}

/// Converts a value to the type that `schema` names. Null stands for "not given". A value that
/// makes no sense is left as it is, for deserialization to refuse.
fn coerce_value(value: Value, schema: &Value) -> Value {
    let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
    match schema["type"].as_str().unwrap_or_default() {
        "" => value,
        "string" => coerce_string(value, schema),
        _ if is_blank => Value::Null,
        "number" => parse_if_quoted(value, Value::is_number),
        "integer" => coerce_integer(value),
        "boolean" => coerce_boolean(value),
        "object" => coerce_object(value, schema),
        "array" => coerce_array(value, schema),
        _ => value,
    }
}

fn coerce_string(value: Value, schema: &Value) -> Value {
    match value {
        Value::String(text) if text.is_empty() && schema["enum"].is_array() => Value::Null,
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        _ => value,
    }
}

fn coerce_integer(value: Value) -> Value {
    let value = parse_if_quoted(value, Value::is_number);
    if value.is_f64()
        && let Some(number) = value.as_f64()
        && number.fract() == 0.0
        && number.abs() < MAX_EXACT_INTEGER
    {
        return Value::from(number as i64);
    }
    value
}

fn coerce_boolean(value: Value) -> Value {
    match value.to_string().trim_matches('"').to_lowercase().as_str() {
        "true" | "1" => true.into(),
        "false" | "0" => false.into(),
        _ => value,
    }
}

fn coerce_object(value: Value, schema: &Value) -> Value {
    let fields = match parse_if_quoted(value, Value::is_object) {
        Value::Object(fields) => fields,
        other => return other,
    };
    let mut coerced = JsonObject::new();
    for (key, value) in fields {
        let Some(property) = schema["properties"].get(&key) else {
            coerced.insert(key, value);
            continue;
        };
        let value = coerce_value(value, property);
        if !value.is_null() {
            coerced.insert(key, value);
        }
    }
    coerced.into()
}

fn coerce_array(value: Value, schema: &Value) -> Value {
    let items = match parse_if_quoted(value, Value::is_array) {
        Value::Null => return Value::Null,
        Value::Array(items) => items,
        single_item => vec![single_item],
    };
    items
        .into_iter()
        .map(|item| coerce_value(item, &schema["items"]))
        .filter(|item| !item.is_null())
        .collect()
}

/// Parses a string that holds JSON of the wanted type. Returns any other value unchanged.
fn parse_if_quoted(value: Value, has_wanted_type: fn(&Value) -> bool) -> Value {
    if let Some(text) = value.as_str()
        && let Ok(parsed) = serde_json::from_str(text.trim())
        && has_wanted_type(&parsed)
    {
        return parsed;
    }
    value
}

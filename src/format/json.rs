//! JSON as people save it: comments and trailing commas are fine, and an empty file is an empty
//! object. Anything else that strict JSON forbids is more likely damage than style.

use std::collections::HashSet;

use jsonc_parser::ast::{self, Object};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::{Map, Value};

pub use super::json_edit::rewrite;
use super::source::line_at;
use crate::model::Diagnostic;

/// Deeper than any argument may nest, and shallow enough for every walk to recurse.
const MAX_DEPTH: usize = 100;

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse_object(text: &str) -> Result<Map<String, Value>, Diagnostic> {
    Ok(parse_tree(text)?
        .map(|object| object_value(&object))
        .unwrap_or_default())
}

/// The top-level object with its byte ranges, or `None` for a file with no value in it.
pub(super) fn parse_tree(text: &str) -> Result<Option<Object<'_>>, Diagnostic> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &OPTIONS).map_err(|cause| {
        let message = format!(
            "invalid JSON at column {}: {}",
            cause.column_display(),
            cause.kind()
        );
        Diagnostic::new(cause.line_display(), message, "Correct the JSON there")
    })?;
    let Some(value) = parsed.value else {
        return Ok(None);
    };
    check(text, &value, 0)?;
    match value {
        ast::Value::Object(object) => Ok(Some(object)),
        other => Err(Diagnostic::new(
            line_at(text, other.start()),
            "the file holds a JSON value that is not an object",
            "Put it under a key, inside { }",
        )),
    }
}

/// A repeated key would hide the first value, and the next write would then lose it.
fn check(text: &str, value: &ast::Value, depth: usize) -> Result<(), Diagnostic> {
    if depth > MAX_DEPTH {
        let message = format!("values nest more than {MAX_DEPTH} deep");
        return Err(Diagnostic::new(
            line_at(text, value.start()),
            message,
            "Flatten them",
        ));
    }
    match value {
        ast::Value::Array(array) => array
            .elements
            .iter()
            .try_for_each(|it| check(text, it, depth + 1)),
        ast::Value::Object(object) => {
            let mut seen = HashSet::with_capacity(object.properties.len());
            object.properties.iter().try_for_each(|property| {
                let key = property.name.as_str();
                if !seen.insert(key) {
                    let line = line_at(text, property.start());
                    let message = format!("the key \"{key}\" stands twice in one object");
                    return Err(Diagnostic::new(
                        line,
                        message,
                        "Join the two values under one key",
                    ));
                }
                check(text, &property.value, depth + 1)
            })
        }
        _ => Ok(()),
    }
}

pub(super) fn value_of(node: &ast::Value) -> Value {
    match node {
        ast::Value::Object(object) => Value::Object(object_value(object)),
        ast::Value::Array(array) => array.elements.iter().map(value_of).collect(),
        ast::Value::NumberLit(number) if is_huge_integer(number.value) => number.value.into(),
        scalar => scalar.clone().into(),
    }
}

/// Beyond 64 bits a number would be rounded, so it is read as a string of its digits.
fn is_huge_integer(literal: &str) -> bool {
    !literal.contains(['.', 'e', 'E'])
        && literal.parse::<i64>().is_err()
        && literal.parse::<u64>().is_err()
}

fn object_value(object: &Object) -> Map<String, Value> {
    object
        .properties
        .iter()
        .map(|it| (it.name.as_str().to_owned(), value_of(&it.value)))
        .collect()
}

//! Reads JSON as people save it: comments and trailing commas are fine, and an empty file is an
//! empty object. Anything else that strict JSON forbids is more likely damage than style.

use std::collections::HashSet;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};
use serde_json::Value;

use super::source::line_at;
use crate::model::limits::JSON_VALUES;
use crate::model::{Code, Diagnostic, JsonObject};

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

pub fn parse_object(text: &str) -> Result<JsonObject, Diagnostic> {
    match parse_tree(text)? {
        Some(root) => Ok(object_of(&root)),
        None => Ok(JsonObject::new()),
    }
}

/// Returns the top-level object with its byte ranges, or `None` for a file with no value in it.
pub fn parse_tree(text: &str) -> Result<Option<ast::Object<'_>>, Diagnostic> {
    if has_more_values_than(text, JSON_VALUES) {
        let message = format!("a JSON file may have at most {JSON_VALUES} values");
        let problem = Diagnostic::new(1, message, "Move part of it elsewhere");
        return Err(problem.with_code(Code::LimitExceeded));
    }
    let parsed = parse_to_ast(text, &CollectOptions::default(), &OPTIONS).map_err(|error| {
        let column = error.column_display();
        let message = format!("invalid JSON at column {column}: {}", error.kind());
        Diagnostic::new(error.line_display(), message, "Correct the JSON there")
    })?;
    let Some(root) = parsed.value else {
        return Ok(None);
    };
    check_depth_and_keys(text, &root, 0)?;
    match root {
        ast::Value::Object(object) => Ok(Some(object)),
        other => Err(Diagnostic::new(
            line_at(text, other.start()),
            "the file holds a JSON value that is not an object",
            "Put it under a key, inside { }",
        )),
    }
}

/// Counts the values of a text without building them. Invalid JSON ends the count.
pub fn has_more_values_than(text: &str, limit: usize) -> bool {
    // Each value but the outermost follows one of these.
    let marks = text
        .bytes()
        .filter(|byte| matches!(byte, b',' | b'[' | b'{'));
    if text.len() <= limit || marks.count() < limit {
        return false;
    }
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut values = 0_usize;
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            // The string before it was a key.
            Token::Colon => values = values.saturating_sub(1),
            Token::Comma | Token::CloseBrace | Token::CloseBracket => {}
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => values += 1,
        }
        if values > limit {
            return true;
        }
    }
    false
}

/// Refuses values that nest too deep, and repeated keys. A repeated key would hide the first
/// value, and the next write would then lose it.
fn check_depth_and_keys(text: &str, node: &ast::Value, depth: usize) -> Result<(), Diagnostic> {
    if depth > MAX_DEPTH {
        return Err(Diagnostic::new(
            line_at(text, node.start()),
            format!("values nest more than {MAX_DEPTH} deep"),
            "Flatten them",
        ));
    }
    match node {
        ast::Value::Array(array) => {
            for element in &array.elements {
                check_depth_and_keys(text, element, depth + 1)?;
            }
        }
        ast::Value::Object(object) => {
            let mut seen_keys = HashSet::with_capacity(object.properties.len());
            for property in &object.properties {
                let key = property.name.as_str();
                if !seen_keys.insert(key) {
                    return Err(Diagnostic::new(
                        line_at(text, property.start()),
                        format!("the key \"{key}\" stands twice in one object"),
                        "Join the two values under one key",
                    ));
                }
                check_depth_and_keys(text, &property.value, depth + 1)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Returns the value of a node. An integer beyond 64 bits would be rounded, so it is read as a
/// string of its digits.
pub fn value_of(node: &ast::Value) -> Value {
    match node {
        ast::Value::Object(object) => Value::Object(object_of(object)),
        ast::Value::Array(array) => array.elements.iter().map(value_of).collect(),
        ast::Value::NumberLit(number) if is_huge_integer(number.value) => number.value.into(),
        scalar => scalar.clone().into(),
    }
}

fn is_huge_integer(literal: &str) -> bool {
    !literal.contains(['.', 'e', 'E'])
        && literal.parse::<i64>().is_err()
        && literal.parse::<u64>().is_err()
}

fn object_of(node: &ast::Object) -> JsonObject {
    node.properties
        .iter()
        .map(|property| (property.name.as_str().to_owned(), value_of(&property.value)))
        .collect()
}

//! The keys of the project memory that hold no list of entries, as lines of text.

use std::slice;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::keys::{SCHEMA_KEY, kind_of_key};
use crate::format::codec::{IdBasis, ParsedFile, RawEntry};
use crate::format::source::count_line_ends;
use crate::model::limits::SECTION_LINES;
use crate::model::{Diagnostic, Fields, Kind, clean_text, excerpt};

/// A section's name is repeated on each of its lines, so a long one is cut.
const MAX_NAME_CHARS: usize = 100;

/// Adds a line for each key of a section that is an object, and one for any other section.
pub fn read_sections(text: &str, root: &ast::Object, parsed: &mut ParsedFile) {
    let mut line = 1;
    let mut counted_to = 0;
    for (label, property) in labelled_properties(root) {
        let Some(words) = key_and_value(&label, &property.value) else {
            continue;
        };
        line += count_line_ends(&text[counted_to..property.start()]);
        counted_to = property.start();
        if parsed.sections.len() == SECTION_LINES {
            let message =
                format!("only the first {SECTION_LINES} keys reach search and the briefing");
            let fix = "Keep the rest as notes or memories";
            parsed.notices.push(Diagnostic::new(line, message, fix));
            return;
        }
        parsed.sections.push(RawEntry {
            written_id: None,
            id_basis: IdBasis::default(),
            kind: Kind::Section,
            time: None,
            text: clean_text(&words),
            fields: Fields::default(),
            line,
            range: property.start()..property.end(),
        });
    }
}

/// Returns the properties that make a line each, with labels such as `build.test`.
fn labelled_properties<'a>(
    root: &'a ast::Object,
) -> impl Iterator<Item = (String, &'a ast::ObjectProp<'a>)> {
    let is_section = |section: &&ast::ObjectProp| {
        let name = section.name.as_str();
        name != SCHEMA_KEY && kind_of_key(name).is_none()
    };
    let sections = root.properties.iter().filter(is_section);
    sections.flat_map(|section| {
        let (prefix, properties) = match &section.value {
            ast::Value::Object(object) => {
                let name = excerpt(section.name.as_str(), MAX_NAME_CHARS);
                (format!("{name}."), object.properties.as_slice())
            }
            _ => (String::new(), slice::from_ref(section)),
        };
        properties
            .iter()
            .map(move |property| (format!("{prefix}{}", property.name.as_str()), property))
    })
}

/// Returns `key: value`, or `None` if the value says nothing.
fn key_and_value(key: &str, value: &ast::Value) -> Option<String> {
    let text = plain_text(value);
    (!text.is_empty()).then(|| format!("{key}: {text}"))
}

/// Returns JSON without its punctuation, and without what is empty.
fn plain_text(value: &ast::Value) -> String {
    match value {
        ast::Value::NullKeyword(_) => String::new(),
        ast::Value::StringLit(text) => text.value.trim().into(),
        ast::Value::NumberLit(number) => number.value.into(),
        ast::Value::BooleanLit(flag) => flag.value.to_string(),
        ast::Value::Array(array) => {
            let items = &array.elements;
            let has_object = items.iter().any(|item| item.as_object().is_some());
            let separator = if has_object { "; " } else { ", " };
            joined(items.iter().map(plain_text), separator)
        }
        ast::Value::Object(object) => {
            let pairs = object.properties.iter();
            let pairs = pairs.filter_map(|pair| key_and_value(pair.name.as_str(), &pair.value));
            joined(pairs, ", ")
        }
    }
}

/// Joins the texts that are not empty.
fn joined(texts: impl Iterator<Item = String>, separator: &str) -> String {
    let mut joined = String::new();
    for text in texts.filter(|text| !text.is_empty()) {
        if !joined.is_empty() {
            joined.push_str(separator);
        }
        joined.push_str(&text);
    }
    joined
}

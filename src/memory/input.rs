//! Cleans the text and tags that a caller gives, before they are stored.

use std::collections::HashSet;

use crate::model::{Error, Result, clean_text};

/// Returns the text as it will be stored. If it is blank, the error calls the argument `name`.
pub fn required_text(name: &str, text: &str) -> Result<String> {
    let text = clean_text(text);
    if text.is_empty() {
        return Err(Error::invalid(format!("{name} cannot be empty")));
    }
    Ok(text)
}

/// Splits at commas, and returns each tag once, whatever its case, in the order given.
pub(super) fn clean_tags(given: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut tags = Vec::new();
    for tag in given.iter().flat_map(|list| list.split(',')).map(str::trim) {
        if !tag.is_empty() && seen.insert(tag.to_lowercase()) {
            tags.push(tag.to_owned());
        }
    }
    tags
}

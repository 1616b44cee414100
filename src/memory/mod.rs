//! What each kind of entry means, and the operations on it.

mod contents;
pub mod forgetting;
pub mod history;
pub mod journal;
pub mod memories;
pub mod notepad;

mod liveness;
pub mod project_memory;
pub mod revise;
pub mod state;

pub use contents::{Contents, in_order};

pub use liveness::{Liveness, topic_key};

use crate::model::{Error, Result, clean_text};

/// The text as it will be stored, unless it is blank. `name` is what the caller calls it.
pub fn required_text(name: &str, text: &str) -> Result<String> {
    match clean_text(text) {
        text if text.is_empty() => Err(Error::invalid(format!("{name} cannot be empty"))),
        text => Ok(text),
    }
}

/// Each tag once, in the order given.
fn clean_tags(given: &[String]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let tags = given.iter().flat_map(|tags| tags.split(',')).map(str::trim);
    tags.filter(|tag| !tag.is_empty() && seen.insert(tag.to_lowercase()))
        .map(String::from)
        .collect()
}

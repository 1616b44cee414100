//! What each kind of entry means, and the operations on it.

mod contents;
pub mod history;
pub mod notepad;
mod project;
pub mod project_memory;
pub mod state;

pub use contents::{Contents, in_order};
pub use project::Project;

use crate::model::{Error, Result, clean_text};

/// The text as it will be stored, unless it is blank. `name` is what the caller calls it.
pub fn required_text(name: &str, text: &str) -> Result<String> {
    match clean_text(text) {
        text if text.is_empty() => Err(Error::invalid(format!("{name} cannot be empty"))),
        text => Ok(text),
    }
}

//! What each kind of entry means, and the operations on it.

mod contents;
pub mod details;
pub mod editing;
pub mod forgetting;
pub mod history;
mod input;
pub mod journal;
mod link_warnings;
pub mod memories;
pub mod moving;
pub mod notepad;
pub mod project_memory;
pub mod purging;
mod removed_keys;
pub mod reverting;
pub mod revise;
pub mod state;
pub mod tagging;
mod trigger_fields;
pub mod versions;

pub use contents::Contents;
pub use input::required_text;
pub use trigger_fields::TriggerFields;

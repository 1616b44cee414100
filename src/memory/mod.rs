//! What each kind of entry means, and the operations on it.

mod contents;
pub mod forgetting;
pub mod history;
mod input;
pub mod journal;
pub mod memories;
pub mod notepad;
pub mod project_memory;
pub mod purging;
pub mod revise;
pub mod state;
mod trigger_fields;

pub use contents::Contents;
pub use input::required_text;
pub use trigger_fields::TriggerFields;

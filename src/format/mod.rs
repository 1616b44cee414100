//! Text to entries and back. Nothing here does I/O.
//!
//! A [`Document`] keeps a file's text and refers to it by byte range, so an edit is a splice and
//! all other bytes stay. Three codecs serve all kinds: sectioned Markdown, a front-matter file,
//! and JSON with comments.

mod codec;
mod document;
mod escape;
pub mod front_matter;
pub mod json;
mod json_edit;
mod json_lists;
mod json_print;
pub mod merge;
mod plain_yaml;
pub mod secrets;
mod sections;
mod single;
pub mod source;
#[allow(dead_code)]
pub mod text;

pub use document::{Document, EDIT_BY_HAND, Layout, is_markdown};
pub use escape::refuse_conflict_markers;
pub use json_lists::kind_of_key;
pub use sections::may_open_priority;
pub use single::UNCLEAR_TIME;
pub use source::Source;

#[cfg(test)]
pub mod tests;

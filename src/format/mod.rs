//! Text to entries and back. Nothing here does I/O.
//!
//! A [`Document`] keeps a file's text and refers to it by byte range, so an edit is a splice and
//! all other bytes stay. Three codecs serve all kinds: sectioned Markdown (`sections`), a file with
//! front matter (`single`), and JSON with comments (`json_lists`).

mod codec;
pub mod conflict_markers;
mod derived_ids;
pub mod doc;
mod document;
mod escape;
pub mod front_matter;
mod invalid_fields;
pub mod json;
mod json_edit;
mod json_lists;
mod json_parse;
mod json_print;
mod layout;
pub mod links;
pub mod merge;
pub mod salvage;

pub mod secrets;
mod sections;
mod single;
pub mod source;
pub mod text;
pub mod yaml;

pub use conflict_markers::refuse_conflict_markers;
pub use document::Document;
pub use json_lists::{SCHEMA_KEY, is_same_key, kind_of_key, list_key_in};
pub use layout::{Layout, is_markdown};
pub use sections::may_open_priority;
pub use single::{parse_draft, render_draft};
pub use source::Source;

#[cfg(test)]
pub mod tests;

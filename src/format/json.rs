//! What other modules use to read and change JSON files that may have comments.

pub use super::json_edit::rewrite;
pub use super::json_parse::parse_object;
pub(super) use super::json_parse::parse_tree;

//! The codec for project-memory.json, whose notes and directives are entries.
//!
//! A list's item may be an object or a bare string, and a section that is no list at all counts as
//! a list of one.

mod codec;
mod item;
mod keys;
mod sections;

pub use codec::{JsonLists, lists};
pub use keys::{SCHEMA_KEY, is_same_key, kind_of_key, list_key_in};

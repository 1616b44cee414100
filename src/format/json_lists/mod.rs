//! The codec for project-memory.json, whose notes and directives are entries.
//!
//! A list's item may be an object or a bare string, and a section that is no list at all counts as
//! a list of one.

mod codec;
mod item;

pub use codec::{JsonLists, kind_of_key, lists};

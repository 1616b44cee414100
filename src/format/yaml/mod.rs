//! YAML as JSON values, in time and memory that are linear in its size.

mod nesting;
mod plain;
mod read;

pub use plain::read as read_plain;
pub use read::{YamlError, read};

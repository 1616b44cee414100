//! What a shell line would run, and which files it would read or change. It runs nothing.

mod access;
mod command;
mod files;
mod parse;
mod patch;
mod words;
mod wrappers;

pub use access::{Access, NamedFile, Replacement};
pub use command::SimpleCommand;
pub use parse::parse;
pub use patch::patched_files;

#[cfg(test)]
mod tests;

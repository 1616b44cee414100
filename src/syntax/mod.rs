//! Source code as tokens and definitions, by tree-sitter. No I/O.
//!
//! A grammar is a table in the binary that nothing touches until a file in its language is parsed.

mod definitions;
mod language;
mod outline;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;

pub use language::Language;
pub use outline::CodeOutline;
pub use symbols::{Symbol, last_name};
pub use tokens::{Token, TokenRole};

//! The codec for Markdown files that hold many entries under headings: the notepad and journals.
//!
//! The grammar is by line and not CommonMark's, in which one unclosed code fence or comment would
//! swallow every entry below it.

mod blocks;
mod body;
mod codec;
mod dialect;
mod edit;
mod extent;
mod line;
mod markup;
mod names;
mod notices;
mod parse;
mod render;
mod roles;
mod subheadings;

pub use blocks::Block;
pub use dialect::Sections;
pub use line::{END_MARK, may_open_priority};

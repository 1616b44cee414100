//! A file's bytes as text, and the same text back as the same bytes.

mod file_text;
mod lines;

pub use file_text::{Source, Splice};
pub use lines::{Line, count_line_ends, indent_of, line_at, line_start, lines, missing_line_end};

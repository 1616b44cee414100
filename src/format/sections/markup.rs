//! The lines that may shape a file, and their limit. Each costs far more memory than its bytes.

use crate::format::source::lines;
use crate::model::limits::MARKUP_LINES;
use crate::model::{Code, Diagnostic};

/// Returns whether a line may be a heading, an underline, a code fence or part of a comment.
pub fn is_markup(line: &str) -> bool {
    let line = line.trim_start();
    let starts_with_mark = ["#", "```", "~~~", "===", "---"]
        .iter()
        .any(|mark| line.starts_with(mark));
    starts_with_mark || line.contains("<!--") || line.contains("-->")
}

/// Returns false for a text that is too short to pass the limit.
pub fn may_pass_limit(bytes: usize) -> bool {
    bytes > 2 * MARKUP_LINES
}

/// Counts the lines of markup, less the heading and the id comment of each entry that has an id.
pub fn count_markup(text: &str) -> usize {
    let mut count = 0_usize;
    for line in lines(text) {
        if line.text.starts_with("<!-- id:") {
            count = count.saturating_sub(1);
        } else if is_markup(line.text) {
            count += 1;
        }
    }
    count
}

pub fn check_markup_limit(text: &str) -> Result<(), Diagnostic> {
    if !may_pass_limit(text.len()) || count_markup(text) <= MARKUP_LINES {
        return Ok(());
    }
    let message = format!(
        "a file may have at most {MARKUP_LINES} typed headings, rules, fences and comments"
    );
    Err(Diagnostic::new(1, message, "Move part of it elsewhere").with_code(Code::LimitExceeded))
}

//! Looks at what lies between JSON values: indentation, comments and commas.

use crate::format::source::line_start;

pub const SPACE_OR_TAB: [char; 2] = [' ', '\t'];

/// Returns whether only indentation lies between a line end and `offset`.
pub fn starts_line(text: &str, offset: usize) -> bool {
    text[..offset]
        .trim_end_matches(SPACE_OR_TAB)
        .ends_with('\n')
}

/// Returns the indentation of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..offset];
    let unindented = line.trim_start_matches(SPACE_OR_TAB);
    &line[..line.len() - unindented.len()]
}

/// Returns the offset of a comma that follows `offset`, past any white space and comments.
pub fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text[offset..].trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start();
    }
    rest.starts_with(',').then_some(text.len() - rest.len())
}

/// Returns the offset past any comments that follow `offset` on its line.
pub fn skip_comments(text: &str, mut offset: usize) -> usize {
    loop {
        let rest = text[offset..].trim_start_matches(SPACE_OR_TAB);
        let Some(length) = comment_length(rest) else {
            return offset;
        };
        offset = text.len() - rest.len() + length;
    }
}

/// Returns whether `offset` is at the end of a line that may end in a `//` comment.
pub fn ends_line_comment(text: &str, offset: usize) -> bool {
    let line = &text[line_start(text, offset)..offset];
    line.contains("//") && text[offset..].starts_with(['\r', '\n'])
}

/// Returns the length of the comment that `text` starts with, without a line end.
fn comment_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix("/*") {
        let inner_length = rest.find("*/")?;
        Some(inner_length + "/**/".len())
    } else if text.starts_with("//") {
        Some(text.find(['\r', '\n']).unwrap_or(text.len()))
    } else {
        None
    }
}

//! What each line of a file means, given the code fences and comments that span several lines.

use super::dialect::Sections;
use super::line::{LineRole, heading_text, opens_comment, role_of};
use crate::format::source::Line;

/// Returns the role of each line. Within a closed code fence all is text, and within a closed
/// comment all is comment.
pub fn roles_of<'a>(dialect: Sections, lines: &[Line<'a>]) -> Vec<LineRole<'a>> {
    let mut roles = Vec::with_capacity(lines.len());
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map_or("", |next| next.text);
        roles.push(role_of(dialect, line.text, next));
    }

    let mut index = 0;
    while index < lines.len() {
        if let Some(length) = code_block_length(&lines[index..], &roles[index..]) {
            roles[index..index + length].fill(LineRole::Text);
            index += length;
        } else if let Some(length) = comment_length(&lines[index..]) {
            roles[index..index + length].fill(LineRole::Comment);
            index += length;
        } else {
            // A section's name that is not marked with `#` is underlined.
            let is_section = matches!(roles[index], LineRole::Section(_));
            if is_section && heading_text(lines[index].text).is_none() {
                roles[index + 1] = LineRole::Underline;
            }
            index += 1;
        }
    }
    roles
}

/// Returns the number of lines in the code block that the first of `lines` opens, if it is closed.
/// An id comment, or a second opening fence, shows that it was left open.
fn code_block_length(lines: &[Line], roles: &[LineRole]) -> Option<usize> {
    let opening = CodeFence::parse(lines.first()?.text)?;
    for (index, (line, role)) in lines.iter().zip(roles).enumerate().skip(1) {
        if let Some(fence) = CodeFence::parse(line.text)
            && fence.marks.starts_with(opening.marks)
        {
            return fence.info.is_empty().then_some(index + 1);
        }
        if matches!(role, LineRole::End(_)) {
            return None;
        }
    }
    None
}

/// Returns the number of lines in the comment that the first of `lines` opens, if it is closed.
/// Another comment shows that it was left open, and words after its end make it part of their text.
fn comment_length(lines: &[Line]) -> Option<usize> {
    if !opens_comment(lines.first()?.text) {
        return None;
    }
    for (index, line) in lines.iter().enumerate().skip(1) {
        if let Some((inside, after)) = line.text.split_once("-->") {
            let is_closed = !inside.contains("<!--") && after.trim().is_empty();
            return is_closed.then_some(index + 1);
        }
        if line.text.contains("<!--") {
            return None;
        }
    }
    None
}

struct CodeFence<'a> {
    /// The run of backticks or tildes.
    marks: &'a str,
    /// What follows them, such as the name of a language.
    info: &'a str,
}

impl<'a> CodeFence<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim();
        let mark = line.chars().next()?;
        if !matches!(mark, '`' | '~') {
            return None;
        }
        let info = line.trim_start_matches(mark);
        let marks = &line[..line.len() - info.len()];
        (marks.len() >= 3 && !info.contains('`')).then_some(Self { marks, info })
    }
}

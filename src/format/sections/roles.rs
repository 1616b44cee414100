//! What each line of a file means, given the code fences and comments that span several lines.

use super::dialect::Sections;
use super::line::{LineRole, heading_level, opens_comment, role_of};
use super::markup::is_markup;
use crate::format::source::{Line, lines};

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct ContentLine<'a> {
    pub line: Line<'a>,
    /// Counts from 1.
    pub number: usize,
    pub role: LineRole<'a>,
    /// From 1 to 6, if it is a heading of any kind.
    pub level: Option<u8>,
    pub follows_blank: bool,
    /// Whether an id comment closes the entry that it is in, which a tool has therefore written.
    pub is_written: bool,
}

/// Returns the lines that are not blank, with their roles. Within a closed code fence all is text,
/// and within a closed comment all is comment.
///
/// The middle of a run of plain lines is left out, since no entry can start or end there.
pub fn content_lines(dialect: Sections, text: &str) -> Vec<ContentLine<'_>> {
    let mut content = read_lines(dialect, text);
    let mut index = 0;
    while index < content.len() {
        let rest = &mut content[index..];
        let (length, role) = if let Some(length) = code_block_length(rest) {
            (length, LineRole::Text)
        } else if let Some(length) = comment_length(rest) {
            (length, LineRole::Comment)
        } else {
            index += 1;
            continue;
        };
        for enclosed in &mut rest[..length] {
            enclosed.role = role;
            enclosed.level = None;
        }
        index += length;
    }
    mark_written(&mut content);
    content
}

fn read_lines(dialect: Sections, text: &str) -> Vec<ContentLine<'_>> {
    let mut content = Vec::new();
    let mut follows_blank = true;
    let mut plain_run = 0;
    let mut numbered = (1..).zip(lines(text)).peekable();
    while let Some((number, line)) = numbered.next() {
        if line.is_blank() {
            follows_blank = true;
            continue;
        }
        let next = numbered.peek().map_or("", |(_, next)| next.text);
        let role = role_of(dialect, line.text, next);
        // Dashes below the last line of a paragraph are more often a rule than an underline.
        let may_be_underlined =
            matches!(role, LineRole::Section(_)) || (follows_blank && role == LineRole::Text);
        let level = heading_level(line.text, if may_be_underlined { next } else { "" });
        let is_plain = role == LineRole::Text && level.is_none() && !is_markup(line.text);
        plain_run = if is_plain { plain_run + 1 } else { 0 };
        if plain_run > 2 {
            content.pop();
        }
        content.push(ContentLine {
            line,
            number,
            role,
            level,
            follows_blank,
            is_written: false,
        });
        follows_blank = false;
    }
    content
}

fn mark_written(content: &mut [ContentLine]) {
    let mut is_above_id = false;
    for line in content.iter_mut().rev() {
        match line.role {
            LineRole::End(id) => is_above_id = id.is_some(),
            LineRole::Section(_) => is_above_id = false,
            _ => {}
        }
        line.is_written = is_above_id;
        if matches!(line.role, LineRole::Heading(_)) {
            is_above_id = false;
        }
    }
}

/// Returns the number of lines in the code block that the first of `lines` opens, if it is closed.
/// An id comment, or a second opening fence, shows that it was left open.
fn code_block_length(lines: &[ContentLine]) -> Option<usize> {
    let opening = CodeFence::parse(lines.first()?.line.text)?;
    for (index, ContentLine { line, role, .. }) in lines.iter().enumerate().skip(1) {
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
fn comment_length(lines: &[ContentLine]) -> Option<usize> {
    if !opens_comment(lines.first()?.line.text) {
        return None;
    }
    for (index, ContentLine { line, .. }) in lines.iter().enumerate().skip(1) {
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

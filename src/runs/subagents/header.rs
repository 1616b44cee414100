//! A definition's front matter as people really write it. Each key is read alone, so that a
//! description which is not valid YAML does not cost the tool list beside it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::header_field::{HeaderField, HeaderKey, normalize_key, sets_limit};
use crate::format::front_matter::key_of;
use crate::format::source;
use crate::model::Diagnostic;

pub struct Header {
    pub fields: Vec<HeaderField>,
    /// All before and after the front matter.
    pub body: String,
}

/// Splits a definition into fields and body. Fails where a limit would otherwise go unread.
pub fn read(text: &str) -> Result<Header, Diagnostic> {
    let lines: Vec<&str> = source::lines(text).map(|line| line.text).collect();
    let prose = indices_outside_code(&lines);

    let front_matter = find_front_matter(&lines, &prose)?;
    let mut fields = Vec::new();
    if !front_matter.is_empty() {
        let first = front_matter.start + 1;
        fields = split_fields(&lines[first..front_matter.end - 1], first + 1)?;
    }
    for field in &fields {
        field.check_for_missed_limit()?;
    }

    for &index in &prose {
        if front_matter.contains(&index) || !sets_unread_limit(lines[index], &fields) {
            continue;
        }
        // Beside real front matter, such a line is prose unless a `---` line follows it closely.
        if front_matter.is_empty() || paragraph_has_delimiter(&lines[index..]) {
            return Err(Diagnostic::new(
                index + 1,
                "this limit is outside the front matter",
                "Put all keys between one pair of `---` lines",
            ));
        }
    }

    let body_lines = [&lines[..front_matter.start], &lines[front_matter.end..]].concat();
    Ok(Header {
        fields,
        body: body_lines.join("\n").trim().into(),
    })
}

/// Returns the name that a file which cannot be read probably means to have.
pub fn intended_name(text: &str) -> Option<&str> {
    let line = text
        .lines()
        .find(|line| HeaderKey::of_line(line) == Some(HeaderKey::Name))?;
    let (_, value) = line.split_once(':')?;
    value.split(" #").next()
}

/// Returns the indices of the lines that are in no fenced code block, and so are no example.
fn indices_outside_code(lines: &[&str]) -> Vec<usize> {
    // Prompts put fences at any indent and right below tags such as `<example>`, where Markdown
    // would not see them. So the parser gets the lines without indents or opening brackets.
    let mut markdown = String::new();
    let mut line_starts = Vec::new();
    for line in lines {
        line_starts.push(markdown.len());
        markdown += line.trim_start_matches(|c: char| c.is_whitespace() || c == '<');
        markdown.push('\n');
    }

    let mut is_code = vec![false; lines.len()];
    for (event, bytes) in Parser::new(&markdown).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event {
            if bytes.start == 0 {
                // A block that opens the file wraps the whole definition.
                break;
            }
            let first = line_starts.partition_point(|&start| start < bytes.start);
            let end = line_starts.partition_point(|&start| start < bytes.end);
            is_code[first..end].fill(true);
        }
    }
    (0..lines.len()).filter(|&index| !is_code[index]).collect()
}

/// Returns the front matter's lines, both `---` lines included. The range is empty if it has none.
fn find_front_matter(lines: &[&str], prose: &[usize]) -> Result<Range<usize>, Diagnostic> {
    let Some(&opening) = prose
        .iter()
        .find(|&&index| opens_front_matter(lines, index))
    else {
        return Ok(0..0);
    };
    let opening_indent = indent_of(lines[opening]).len();
    for (index, line) in lines.iter().enumerate().skip(opening + 1) {
        if is_delimiter(line) && indent_of(line).len() <= opening_indent {
            return Ok(opening..index + 1);
        }
    }
    Err(Diagnostic::new(
        opening + 1,
        "the front matter never ends",
        "Close it with a `---` line",
    ))
}

/// Whether the line at `index` is a `---` line with a key below it.
fn opens_front_matter(lines: &[&str], index: usize) -> bool {
    if !is_delimiter(lines[index]) {
        return false;
    }
    let mut below = lines[index + 1..]
        .iter()
        .take_while(|line| !is_delimiter(line));
    let opens_file = lines[..index].iter().all(|line| is_blank(line));
    if opens_file {
        below.any(|line| HeaderKey::of_line(line).is_some() || key_of(line).is_some())
    } else {
        // Further down, `---` is more often a horizontal rule.
        below.any(|line| HeaderKey::of_line(line).is_some() && line.starts_with(char::is_lowercase))
    }
}

/// Splits the lines between the delimiters into fields. `first_line` is the number of the first.
fn split_fields(lines: &[&str], first_line: usize) -> Result<Vec<HeaderField>, Diagnostic> {
    let first_content = lines
        .iter()
        .find(|line| !is_blank(line) && !line.trim().starts_with('#'));
    let margin = first_content.map_or("", |line| indent_of(line));

    let mut fields: Vec<HeaderField> = Vec::new();
    for (line_number, line) in (first_line..).zip(lines) {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let is_in_description = fields
            .last()
            .is_some_and(|field| field.key == Some(HeaderKey::Description));
        if let Some(field) = start_field(line, line_number, is_in_description) {
            fields.push(field);
        } else if let Some(field) = fields.last_mut() {
            field.raw_value.push('\n');
            field.raw_value += line;
        } else if sets_limit(line) {
            let fix = "Write `key: value`";
            return Err(Diagnostic::new(line_number, "this is no key", fix));
        }
    }
    Ok(fields)
}

/// Returns the field that `line` starts, or `None` if it continues the one above.
fn start_field(line: &str, line_number: usize, is_in_description: bool) -> Option<HeaderField> {
    let is_indented = line.starts_with(char::is_whitespace);
    let key = HeaderKey::of_line(line).filter(|_| !is_indented);
    if key.is_none() {
        let unknown_key = key_of(line)?;
        if is_in_description && is_example_label(unknown_key) {
            return None;
        }
    }
    let (written_key, raw_value) = line.split_once(':')?;
    Some(HeaderField {
        key,
        written_key: written_key.trim().into(),
        line: line_number,
        raw_value: raw_value.into(),
    })
}

/// Descriptions hold example dialogues, whose `Context:` and `user:` lines look like keys.
fn is_example_label(word: &str) -> bool {
    let is_label = word.starts_with(char::is_uppercase) || matches!(word, "user" | "assistant");
    is_label && !normalize_key(word).contains("tool")
}

/// Whether the line reads like the key of a limit that none of `fields` sets.
fn sets_unread_limit(line: &str, fields: &[HeaderField]) -> bool {
    let Some(key) = HeaderKey::of_line(line) else {
        return false;
    };
    let is_written_as_key = line
        .trim_start()
        .starts_with(|c: char| c.is_lowercase() || c == '"');
    is_written_as_key && key.is_limit() && fields.iter().all(|field| field.key != Some(key))
}

/// Whether a `---` line comes before the first blank one.
fn paragraph_has_delimiter(lines: &[&str]) -> bool {
    lines
        .iter()
        .take_while(|line| !is_blank(line))
        .any(|line| is_delimiter(line))
}

/// Whether the line is three or more hyphens.
fn is_delimiter(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_in_a_code_block_is_an_example() {
        for example in [
            "```\ntools: Read\n```",
            "    ~~~yaml\n    tools: Read\n    ~~~",
            "<example>\n```\ntools: Read\n```\n</example>",
            "````\n```\ntools: Read\n```\n````",
        ] {
            let text = format!("Write this:\n{example}\n");
            assert!(read(&text).is_ok(), "{text}");
            assert!(read(&format!("{text}tools: Read\n")).is_err(), "{text}");
        }
    }
}

//! Cuts a file into blocks of its own bytes, which a merge puts together anew.

use std::sync::Arc;

use super::dialect::Sections;
use super::line::{END_MARK, LineRole, heading_level, heading_text, role_of};
use super::parse::parse_outline;
use crate::format::source::{Line, lines};
use crate::model::{Entry, Kind};

/// An entry, a section's heading, a comment or the title.
pub struct Block<'a> {
    /// The blank lines and end marks above it.
    pub gap: &'a str,
    pub body: &'a str,
    pub entry: Option<&'a Entry>,
    /// The section that it is the heading of.
    pub opens: Option<Kind>,
    /// Whether its first line would end a hand-typed entry above it.
    pub has_heading: bool,
    pub is_first: bool,
}

impl Sections {
    /// Returns the blocks of `text`, from which `entries` were read.
    pub fn blocks<'a>(self, text: &'a str, entries: &'a [Arc<Entry>]) -> Vec<Block<'a>> {
        let outline = parse_outline(self, text, self.default_kind());
        let mut sections = outline.sections.into_iter().peekable();
        let mut entries = entries.iter().map(Arc::as_ref).peekable();
        let mut blocks = Vec::new();
        let mut previous_end = 0;
        for line in lines(text) {
            let role = role_of(self, line.text, "");
            if line.start < previous_end || line.is_blank() || matches!(role, LineRole::End(_)) {
                continue;
            }
            let entry = entries.next_if(|entry| entry.location.range.start <= line.start);
            let section = sections.next_if(|section| section.range.start <= line.start);
            let end = if let Some(entry) = entry {
                entry.location.range.end
            } else if section.is_some() && heading_text(line.text).is_none() {
                // A name that is not marked with `#` is underlined.
                end_of_line(text, line.end)
            } else {
                end_of_comment(text, &line).unwrap_or(line.end)
            };
            let gap = &text[previous_end..line.start];
            let entry_above = blocks.last().and_then(|block: &Block| block.entry);
            // Only a heading parts two hand-typed entries that have no end mark between them.
            let ends_entry_above = is_typed(entry_above) && !gap.contains(END_MARK);
            let is_own_section = is_typed(entry)
                && (ends_entry_above || heading_level(line.text, "").is_some_and(|n| n <= 2));
            blocks.push(Block {
                gap,
                body: &text[line.start..end],
                entry,
                opens: section.map(|section| section.kind),
                has_heading: matches!(role, LineRole::Heading(_)) || is_own_section,
                is_first: blocks.is_empty(),
            });
            previous_end = end;
        }
        blocks
    }
}

fn is_typed(entry: Option<&Entry>) -> bool {
    entry.is_some_and(|entry| !entry.location.has_written_id)
}

/// Returns the end of the line that closes the comment that `line` starts, if there are both.
fn end_of_comment(text: &str, line: &Line) -> Option<usize> {
    if !line.text.trim_start().starts_with("<!--") {
        return None;
    }
    let closing = line.start + text[line.start..].find("-->")?;
    Some(end_of_line(text, closing))
}

/// Returns the offset just past the end of the line that holds `offset`.
fn end_of_line(text: &str, offset: usize) -> usize {
    match text[offset..].find('\n') {
        Some(distance) => offset + distance + 1,
        None => text.len(),
    }
}

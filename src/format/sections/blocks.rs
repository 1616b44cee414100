//! A file as blocks of its own bytes, for a merge to put together anew.

use std::sync::Arc;

use super::Sections;
use super::line::{Role, heading_text};
use crate::format::source::lines;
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
    pub fn blocks<'a>(self, text: &'a str, entries: &'a [Arc<Entry>]) -> Vec<Block<'a>> {
        let mut entries = entries.iter().peekable();
        let mut sections = self
            .outline(text, self.default_kind())
            .sections
            .into_iter()
            .peekable();
        let (mut blocks, mut done) = (Vec::new(), 0);
        for line in lines(text) {
            let role = self.role(line.text, "");
            if line.start < done || line.is_blank() || matches!(role, Role::End(_)) {
                continue;
            }
            let entry = entries.next_if(|entry| entry.location.range.start <= line.start);
            let section = sections.next_if(|section| section.range.start <= line.start);
            let end_of_line_at =
                |at: usize| text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
            let end = match (entry, &section) {
                (Some(entry), _) => entry.location.range.end,
                // A name that is not marked with `#` is underlined.
                (_, Some(_)) if heading_text(line.text).is_none() => end_of_line_at(line.end),
                _ if line.text.trim_start().starts_with("<!--") => text[line.start..]
                    .find("-->")
                    .map_or(line.end, |at| end_of_line_at(line.start + at)),
                _ => line.end,
            };
            blocks.push(Block {
                gap: &text[done..line.start],
                body: &text[line.start..end],
                entry: entry.map(|entry| &**entry),
                opens: section.map(|section| section.kind),
                has_heading: matches!(role, Role::Heading(_)),
                is_first: blocks.is_empty(),
            });
            done = end;
        }
        blocks
    }
}

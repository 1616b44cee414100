//! Tells a notepad's sections from subheadings that have a section's name.

use std::collections::HashMap;

use super::line::{LineRole, heading_text};
use super::names::{is_short_name, numbered_section_kind};
use super::roles::ContentLine;
use crate::model::Kind;

/// The level at which tools write a section's heading.
const USUAL_LEVEL: u8 = 2;

/// Gives the role of a section to just those headings that open one.
pub fn settle_section_names(lines: &mut [ContentLine]) {
    let mut context = HeadingContext::of(lines);
    for index in 0..lines.len() {
        let line = lines[index];
        if matches!(line.role, LineRole::End(_)) {
            context.close_headings();
        }
        let Some(level) = line.level else { continue };
        let marked_name = heading_text(line.line.text);
        let name = marked_name.unwrap_or(line.line.text);
        let is_plain = matches!(line.role, LineRole::Section(_));
        let kind = match line.role {
            LineRole::Section(kind) => Some(kind),
            // Stored text has no escape for a numbered name, and tools store it below plain ones.
            LineRole::Text if !context.has_plain_name => numbered_section_kind(name),
            _ => None,
        };
        let Some(kind) = kind else {
            context.pass_heading(&line, level, lines[..index].last());
            continue;
        };
        let heading_end = index + if marked_name.is_some() { 1 } else { 2 };
        let below = lines.get(heading_end..).unwrap_or_default();
        if context.is_subheading(kind, level, name) && !was_written_to(kind, below) {
            lines[index].role = LineRole::Text;
            context.pass_heading(&line, level, lines[..index].last());
            continue;
        }
        lines[index].role = LineRole::Section(kind);
        if marked_name.is_none()
            && let Some(underline) = lines.get_mut(index + 1)
        {
            underline.role = LineRole::Underline;
        }
        context.open(kind, level);
        context.has_plain_name |= is_plain;
    }
}

/// Returns whether a tool has taken a heading for a section, going by what comes first below it: an
/// entry as tools write that kind, or the end mark that its removal left.
fn was_written_to(kind: Kind, below: &[ContentLine]) -> bool {
    let Some(first) = below.iter().find(|line| line.role != LineRole::Comment) else {
        return false;
    };
    match first.role {
        LineRole::End(id) => id.is_none(),
        LineRole::Text => first.is_written && first.follows_blank && kind == Kind::Priority,
        LineRole::Heading(_) => first.is_written && kind != Kind::Priority,
        _ => false,
    }
}

/// What the rest of the file says about a heading.
#[derive(Default)]
struct HeadingContext {
    /// The lowest level at which each name stands, anywhere in the file.
    top_levels: HashMap<Kind, u8>,
    opened: Vec<Kind>,
    /// The kind and level of the open section.
    section: Option<(Kind, u8)>,
    /// The lowest level of the undated headings since a section opened or an entry was closed.
    parent_level: Option<u8>,
    /// That of the open dated entry. It counts only for the headings that would expire with it.
    entry_level: Option<u8>,
    /// Whether a section with no number has opened.
    has_plain_name: bool,
}

impl HeadingContext {
    fn of(lines: &[ContentLine]) -> Self {
        let mut context = Self::default();
        for line in lines {
            if let (LineRole::Section(kind), Some(level)) = (line.role, line.level) {
                let top = context.top_levels.entry(kind).or_insert(level);
                *top = level.min(*top);
            }
        }
        context
    }

    fn open(&mut self, kind: Kind, level: u8) {
        if !self.opened.contains(&kind) {
            self.opened.push(kind);
        }
        self.section = Some((kind, level));
        self.close_headings();
    }

    fn close_headings(&mut self) {
        self.parent_level = None;
        self.entry_level = None;
    }

    fn pass_heading(&mut self, line: &ContentLine, level: u8, above: Option<&ContentLine>) {
        let is_dated = |line: &ContentLine| matches!(line.role, LineRole::Heading(_));
        let section_level = self.section.map_or(0, |(_, level)| level);
        let is_entry_title = !line.follows_blank && above.is_some_and(is_dated);
        let is_file_title = self.section.is_none() && level == 1;
        if is_dated(line) {
            self.entry_level = Some(level.max(section_level));
        } else if is_entry_title {
            self.entry_level = self.entry_level.min(Some(level.max(section_level)));
        } else if !is_file_title && self.parent_level.is_none_or(|parent| level < parent) {
            self.parent_level = Some(level);
        }
    }

    /// Depth alone does not tell, since people also type their sections at uneven levels. In doubt,
    /// the answer is the one that keeps the text below from being replaced or expiring.
    fn is_subheading(&self, kind: Kind, level: u8, name: &str) -> bool {
        let mut parents = self.parent_level.into_iter().chain(self.entry_level);
        let has_parent = parents.any(|parent| parent < level);
        let is_repeat = self.opened.contains(&kind)
            || self.top_levels.get(&kind).is_some_and(|top| *top < level);
        let Some((section_kind, section_level)) = self.section else {
            let is_unlike_a_section = is_repeat || is_short_name(name);
            return kind != Kind::Manual && has_parent && is_unlike_a_section;
        };
        let is_deeper = level > section_level;
        let is_enclosed = has_parent || section_kind == Kind::Manual;
        match (kind, is_deeper) {
            (Kind::Manual, _) => is_deeper && is_repeat && is_enclosed,
            (_, true) => is_repeat || (is_enclosed && level > USUAL_LEVEL),
            (_, false) => is_repeat && has_parent,
        }
    }
}

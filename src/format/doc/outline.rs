//! Cutting Markdown into sections.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::model::excerpt;

/// A longer section is cut into parts, so that a hit's line is near what it matched.
const MAX_SECTION_BYTES: usize = 8_000;
const MAX_HEADING_CHARS: usize = 100;

pub struct DocSection {
    /// The headings that it stands under, and last its own.
    pub headings: Vec<String>,
    pub range: Range<usize>,
}

struct DocHeading {
    level: HeadingLevel,
    text: String,
    range: Range<usize>,
}

/// Returns the sections that say something. `title` heads those that stand under no `#` heading.
pub fn sections_of(text: &str, title: &str) -> Vec<DocSection> {
    let headings = headings_of(text);
    let start_of = |index: usize| {
        let heading = headings.get(index);
        heading.map_or(text.len(), |heading| heading.range.start)
    };
    let mut sections = Vec::new();
    if has_words(&text[..start_of(0)]) {
        add_in_parts(&mut sections, text, &[title.into()], 0..start_of(0));
    }
    let mut trail = vec![(HeadingLevel::H1, title)];
    for (index, heading) in headings.iter().enumerate() {
        trail.retain(|(level, _)| *level < heading.level);
        trail.push((heading.level, &heading.text));
        let end = start_of(index + 1);
        let has_subsections = headings
            .get(index + 1)
            .is_some_and(|next| next.level > heading.level);
        // A bare heading is found through the sections below it, if it has any.
        if !has_subsections || has_words(&text[heading.range.end..end]) {
            let names: Vec<String> = trail.iter().map(|(_, name)| (*name).into()).collect();
            add_in_parts(&mut sections, text, &names, heading.range.start..end);
        }
    }
    sections
}

/// Those in code, quotes and lists open no section.
fn headings_of(text: &str) -> Vec<DocHeading> {
    let mut headings = Vec::new();
    let mut open: Option<DocHeading> = None;
    let mut depth = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 0 => {
                depth += 1;
                let text = String::new();
                open = Some(DocHeading { level, text, range });
            }
            (Event::Start(_), _) => depth += 1,
            (Event::End(_), _) => depth -= 1,
            (Event::Text(words) | Event::Code(words), Some(heading)) => {
                heading.text.push_str(&words);
            }
            (Event::SoftBreak, Some(heading)) => heading.text.push(' '),
            _ => {}
        }
        if depth == 0
            && let Some(mut heading) = open.take()
        {
            heading.text = excerpt(&heading.text, MAX_HEADING_CHARS);
            headings.push(heading);
        }
    }
    headings
}

fn add_in_parts(
    sections: &mut Vec<DocSection>,
    text: &str,
    headings: &[String],
    range: Range<usize>,
) {
    let mut start = range.start;
    loop {
        let rest = text[start..range.end].trim_start();
        if rest.is_empty() {
            return;
        }
        start = range.end - rest.len();
        let end = start + first_part_bytes(rest);
        sections.push(DocSection {
            headings: headings.into(),
            range: start..end,
        });
        start = end;
    }
}

/// Cuts between paragraphs if it can, or else between lines or words.
fn first_part_bytes(text: &str) -> usize {
    if text.len() <= MAX_SECTION_BYTES {
        return text.len();
    }
    let most = &text[..text.floor_char_boundary(MAX_SECTION_BYTES)];
    let mut gaps = ["\n\n", "\n", " "].iter().filter_map(|gap| most.rfind(gap));
    gaps.find(|offset| *offset > MAX_SECTION_BYTES / 2)
        .unwrap_or(most.len())
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

//! Edits as splices.

use std::sync::Arc;

use super::Sections;
use super::line::{END_MARK, Role};
use crate::format::source::{Splice, line_start, lines};
use crate::model::field::TITLE;
use crate::model::{Entry, Kind, Storage};

impl Sections {
    /// A whole entry, with its last line end.
    pub(super) fn render(self, entry: &Entry) -> String {
        self.heading_line(entry) + &self.body_and_id(entry)
    }

    fn heading_line(self, entry: &Entry) -> String {
        let stamp = entry.time.map(|time| time.to_heading());
        let title = entry.get(TITLE);
        // An unclear date is kept whole as the title, and stands for the heading again.
        let is_whole = |title: &String| self.role(&format!("### {title}"), "") != Role::Text;
        let names_kind =
            self == Self::Journal && (stamp.is_some() || !title.as_ref().is_some_and(is_whole));
        let kind = names_kind.then(|| entry.kind.to_string());
        let parts: Vec<String> = [stamp, kind, title].into_iter().flatten().collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!("### {}\n", parts.join(" - "))
        }
    }

    fn body_and_id(self, entry: &Entry) -> String {
        format!("{}\n<!-- id: {} -->\n", self.write_body(entry), entry.id)
    }

    pub(super) fn add(self, text: &str, new: &[Entry], mark_end: bool) -> Splice {
        let mut block = new
            .iter()
            .map(|entry| self.render(entry))
            .collect::<Vec<_>>()
            .join("\n");
        if mark_end {
            block = format!("{END_MARK}\n\n{block}");
        }
        let Some((kind, Storage::Notepad(name))) =
            new.first().map(|it| (it.kind, it.kind.storage()))
        else {
            return insert_block(text, text.len(), &block);
        };
        let sections = self.outline(text, Kind::Manual).sections;
        if let Some(section) = sections.iter().rfind(|section| section.kind == kind) {
            return insert_block(text, section.range.end, &block);
        }
        let at = sections
            .iter()
            .find(|it| it.kind > kind)
            .map_or(text.len(), |it| it.range.start);
        let section = match block.strip_prefix(END_MARK).filter(|_| mark_end) {
            Some(entries) => format!("{END_MARK}\n\n## {name}{entries}"),
            None => format!("## {name}\n\n{block}"),
        };
        insert_block(text, at, &section)
    }

    /// Keeps the heading as it was typed, unless what it says has changed.
    pub(super) fn update(self, text: &str, old: &Entry, new: &Entry, mark_end: bool) -> Splice {
        let range = old.location.range.clone();
        let same_heading = old.time == new.time && old.get(TITLE) == new.get(TITLE);
        let heading = lines(&text[range.clone()])
            .next()
            .filter(|line| same_heading && matches!(self.role(line.text, ""), Role::Heading(_)));
        let heading = heading.map_or_else(|| self.heading_line(new), |it| format!("{}\n", it.text));
        let mark = if mark_end {
            format!("{END_MARK}\n\n")
        } else {
            String::new()
        };
        Splice::new(range, mark + &heading + &self.body_and_id(new))
    }
}

/// Takes each entry with the blank line above it, which undoes an addition to the byte.
pub fn remove(text: &str, old: &[Arc<Entry>], mark_end: bool) -> Vec<Splice> {
    let mut splices: Vec<Splice> = Vec::new();
    for entry in old {
        let mut range = entry.location.range.clone();
        let above = line_start(
            text,
            text[..range.start].strip_suffix('\n').map_or(0, str::len),
        );
        if text[above..range.start].trim().is_empty() {
            range.start = above;
        }
        match splices
            .last_mut()
            .filter(|previous| previous.range.end >= range.start)
        {
            Some(previous) => previous.range.end = range.end,
            None => splices.push(Splice::new(
                range,
                if mark_end {
                    format!("{END_MARK}\n")
                } else {
                    String::new()
                },
            )),
        }
    }
    splices
}

/// Inserts whole lines, with a blank line between them and any text on either side.
pub fn insert_block(text: &str, at: usize, block: &str) -> Splice {
    let before = &text[..at];
    let gap = match before.strip_suffix('\n') {
        _ if before.is_empty() => "",
        Some(rest) if rest[line_start(rest, rest.len())..].trim().is_empty() => "",
        Some(_) => "\n",
        None => "\n\n",
    };
    let is_crowded = lines(&text[at..])
        .next()
        .is_some_and(|line| !line.is_blank());
    Splice::insert(
        at,
        format!("{gap}{block}{}", if is_crowded { "\n" } else { "" }),
    )
}

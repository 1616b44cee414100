//! The codec for Markdown files that hold many entries under headings: the notepad and journals.
//!
//! The grammar is by line and not CommonMark's, in which one unclosed code fence or comment would
//! swallow every entry below it.

mod blocks;
mod body;
mod edit;
mod line;
mod parse;

pub use blocks::Block;
pub use line::END_MARK;

use super::codec::{Appended, Codec, Edit, Parsed};
use super::source::{Splice, line_start, lines};
use crate::model::{Diagnostic, Entry, Kind};
use line::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sections {
    /// Sections give the kind, and dated headings start entries.
    Notepad,
    /// Each heading gives its entry's date and kind.
    Journal,
}

/// Whether these whole lines of a notepad may open a Priority Context. It is far quicker than parsing.
pub fn may_open_priority(text: &str) -> bool {
    let opens_it = |at: usize| {
        let line = lines(&text[line_start(text, at)..])
            .next()
            .map_or("", |line| line.text);
        // The line below may be out of sight, so it is taken for an underline.
        Sections::Notepad.role(line, "---") == Role::Section(Kind::Priority)
    };
    // `contains` uses vector instructions, and `match_indices` does not.
    let words = ["riority", "RIORITY"]
        .into_iter()
        .filter(|word| text.contains(word));
    words
        .flat_map(|word| text.match_indices(word))
        .any(|(at, _)| opens_it(at))
}

impl Codec for Sections {
    fn parse(&self, text: &str) -> Result<Parsed, Diagnostic> {
        Ok(self.outline(text, self.default_kind()).parsed)
    }

    fn splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        // A hand-typed entry runs on until something ends it, so an edit next to one may need to
        // leave an end mark. That is the second choice, since it is clutter.
        let ways = [false, true].map(|mark_end| match edit {
            Edit::Add(new) => vec![self.add(text, new, mark_end)],
            Edit::Update { old, new } => vec![self.update(text, old, new, mark_end)],
            Edit::Remove(old) => edit::remove(text, old, mark_end),
        });
        Ok(ways.into())
    }

    fn append(
        &self,
        text: &str,
        last: &Entry,
        new: &Entry,
        line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        // Behind an id comment the parser is in a known state, and it is again behind the new one.
        let at = last.location.range.end;
        let is_closed = last.location.has_written_id && text[..at].ends_with('\n');
        if !is_closed || !self.is_section_end(&text[at..]) {
            return None;
        }
        let added = line_ends(&format!("\n{}", self.render(new)));
        let [entry] = self
            .outline(&added, last.kind)
            .parsed
            .entries
            .try_into()
            .ok()?;
        Some(Appended {
            at,
            text: added,
            entry,
        })
    }
}

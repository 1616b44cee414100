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

/// The start of a long notepad, if all of its Priority Context that could be shown lies there.
/// Start-up needs no more, and must not take longer as the notepad grows.
pub fn priority_part(text: &str) -> Option<&str> {
    const PART_BYTES: usize = 32 << 10;
    let end = text.floor_char_boundary(PART_BYTES);
    let may_open_it = |at: usize| {
        let mut from_there = lines(&text[line_start(text, at)..]).map(|line| line.text);
        let (line, next) =
            (from_there.next().unwrap_or_default(), from_there.next().unwrap_or_default());
        Sections::Notepad.role(line, next) == Role::Section(Kind::Priority)
    };
    let later = end / 2;
    let mut mentions = ["riority", "RIORITY"].into_iter().flat_map(|word| text.match_indices(word));
    (text.len() > PART_BYTES && !mentions.any(|(at, _)| at > later && may_open_it(at)))
        .then(|| &text[..end])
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
        let [entry] = self.outline(&added, last.kind).parsed.entries.try_into().ok()?;
        Some(Appended { at, text: added, entry })
    }
}

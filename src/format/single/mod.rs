//! The codec for a file that is one entry: optional front matter, then its text.

mod body;
mod draft;
mod header;
mod notices;
mod read;
mod values;
mod write;

use std::ops::Range;

use super::codec::{Codec, Edit, ParsedFile, RawEntry};
use super::source::Splice;
use crate::model::{Diagnostic, Kind};
pub use draft::{parse_draft, render_draft};
use header::NoteParts;
use write::TimeKey;

pub struct Single(pub Kind);

/// Reads any Markdown as a memory, and returns where its front matter is too.
pub fn note_and_front_matter(text: &str) -> Option<(RawEntry, Range<usize>)> {
    let note = read::parse(Kind::Memory, text).ok()?.entries.pop()?;
    let parts = NoteParts::of(Kind::Memory, text).ok()?;
    let start = parts
        .blocks
        .first()
        .map_or(0, |first| first.block.range.start);
    Some((note, start..parts.body_start))
}

impl Codec for Single {
    fn parse(&self, text: &str) -> Result<ParsedFile, Diagnostic> {
        read::parse(self.0, text)
    }

    fn candidate_splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let whole_file = 0..text.len();
        let mut candidates = Vec::new();
        for time_key in [TimeKey::IfChanged, TimeKey::Always] {
            candidates.push(match edit {
                Edit::Add([new]) => vec![Splice::new(
                    whole_file.clone(),
                    write::render(self.0, new, time_key),
                )],
                // There is no way to put several entries in one file.
                Edit::Add(_) => return Ok(Vec::new()),
                Edit::Update { old, new } => write::update(self.0, text, old, new, time_key)?,
                Edit::Remove(_) => vec![Splice::delete(whole_file.clone())],
            });
        }
        Ok(candidates)
    }
}

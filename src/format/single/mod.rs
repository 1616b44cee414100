//! The codec for a file that is one entry: optional front matter, then its text.

mod body;
mod notices;
mod read;
mod write;

use super::codec::{Codec, Edit, ParsedFile};
use super::source::Splice;
use crate::model::{Diagnostic, Kind};

pub struct Single(pub Kind);

impl Codec for Single {
    fn parse(&self, text: &str) -> Result<ParsedFile, Diagnostic> {
        read::parse(self.0, text)
    }

    fn candidate_splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let whole_file = 0..text.len();
        let splices = match edit {
            Edit::Add([new]) => vec![Splice::new(whole_file, write::render(self.0, new))],
            // There is no way to put several entries in one file.
            Edit::Add(_) => return Ok(Vec::new()),
            Edit::Update { old, new } => write::update(self.0, text, old, new)?,
            Edit::Remove(_) => vec![Splice::delete(whole_file)],
        };
        Ok(vec![splices])
    }
}

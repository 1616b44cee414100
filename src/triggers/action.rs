//! What a tool call is about to do, as far as a guard can be on it.

use std::collections::HashMap;
use std::path::Path;

use super::moved::{Move, places_of};
use crate::model::Anchor;
use crate::shell::SimpleCommand;

#[derive(Default)]
pub struct ToolAction {
    pub commands: Vec<SimpleCommand>,
    pub changes: Vec<FileEdit>,
}

#[derive(Default)]
pub struct FileEdit {
    /// From the project's root.
    pub path: String,
    /// It is removed or moved away, with all that it holds if it is a folder.
    pub is_removed: bool,
    pub added: Vec<AddedLine>,
    /// Of the anchors that have moved to or from it.
    pub moves: Vec<Move>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct AddedLine {
    /// Counted from 1, in the new text.
    pub number: usize,
    pub text: String,
}

impl ToolAction {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.changes.is_empty()
    }

    /// Returns all its added lines as one text, in ASCII lower case.
    pub fn added_text(&self) -> String {
        let mut text = String::new();
        for line in self.changes.iter().flat_map(|change| &change.added) {
            text.push_str(&line.text);
            text.push('\n');
        }
        text.to_ascii_lowercase()
    }
}

impl FileEdit {
    /// Returns whether it is of a file that a stored anchor covers now.
    pub fn is_within(&self, anchor: &Anchor) -> bool {
        let places = places_of(anchor, &self.moves);
        places.iter().any(|place| place.covers(&self.path))
    }

    pub fn changes(&self, anchor: &Anchor) -> bool {
        let places = places_of(anchor, &self.moves);
        places.iter().any(|place| self.changes_place(place))
    }

    fn changes_place(&self, anchor: &Anchor) -> bool {
        let folder = anchor
            .glob()
            .map_or(anchor.path.as_str(), |glob| glob.folder());
        let goes_with_it = self.is_removed && Path::new(folder).starts_with(&self.path);
        !anchor.path.is_empty() && (goes_with_it || anchor.covers(&self.path))
    }
}

impl AddedLine {
    /// Returns the lines of `new` that `old` does not have.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        let lines = (1..).zip(new.lines()).map(|(number, text)| Self {
            number,
            text: text.into(),
        });
        Self::except(lines, old.lines())
    }

    /// A line that was only moved or indented anew is not added. A second copy of it is.
    pub fn except<'a>(
        lines: impl IntoIterator<Item = Self>,
        earlier: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Self> {
        let mut unmatched: HashMap<&str, usize> = HashMap::new();
        for line in earlier {
            *unmatched.entry(line.trim()).or_default() += 1;
        }
        let mut added = Vec::new();
        for line in lines {
            match unmatched.get_mut(line.text.trim()) {
                Some(count) if *count > 0 => *count -= 1,
                _ => added.push(line),
            }
        }
        added
    }
}

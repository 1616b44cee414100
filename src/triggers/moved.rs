//! An anchor whose code is no longer where its entry says.

use std::path::Path;

use crate::model::Anchor;

#[derive(Clone)]
pub struct Move {
    pub stored: Anchor,
    pub present: Anchor,
}

impl Move {
    /// Returns whether the code is now at, above or below one of `paths`.
    pub fn has_come_to(&self, paths: &[String]) -> bool {
        overlaps(&self.present, paths)
    }

    pub fn has_left(&self, paths: &[String]) -> bool {
        overlaps(&self.stored, paths)
    }
}

fn overlaps(anchor: &Anchor, paths: &[String]) -> bool {
    let mut paths = paths.iter();
    paths.any(|path| anchor.covers(path) || Path::new(&anchor.path).starts_with(path))
}

/// Returns the places at which a stored anchor fires. A file's old name still counts, in case it
/// comes back. The file that a symbol has left does not.
pub fn places_of<'a>(anchor: &'a Anchor, moves: &'a [Move]) -> Vec<&'a Anchor> {
    let own = moves.iter().filter(|moved| moved.stored == *anchor);
    let mut places: Vec<&Anchor> = own.map(|moved| &moved.present).collect();
    if places.is_empty() || !anchor.is_part() {
        places.push(anchor);
    }
    places
}

//! Carries what a person typed into a file with conflict markers over to its merge by entry.
//!
//! The two sides of git's markers are not the two branches: by line, git may have put one entry's
//! text above another's id. So only the difference from what git left is taken from them.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::{Merged, merge};
use super::sides::Sides;
use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::model::FileRef;

/// Applies to `merged` the edits that lead from `left_by_git` to `current`, each being the sides of
/// the file's markers. Returns `None` if the edits have no certain place in `merged`.
pub fn replay(
    file: &Arc<FileRef>,
    merged: Merged,
    left_by_git: &Sides<String>,
    current: &Sides<String>,
) -> Option<Merged> {
    let ours = HandEdit {
        before: &left_by_git.ours,
        after: &current.ours,
    };
    let theirs = HandEdit {
        before: &left_by_git.theirs,
        after: &current.theirs,
    };
    if ours.is_empty() && theirs.is_empty() {
        return Some(merged);
    }
    if !merged.conflicts.is_empty() {
        return None;
    }
    if let Some(with_ours) = ours.apply(file, &merged)
        && let Some(with_both) = theirs.apply(file, &with_ours)
    {
        return Some(with_both);
    }
    // An edit outside the markers is on both sides, and one of them is enough.
    if ours.includes(&theirs)
        && let Some(with_ours) = ours.apply(file, &merged)
    {
        return Some(with_ours);
    }
    if theirs.includes(&ours) {
        return theirs.apply(file, &merged);
    }
    None
}

/// What a person changed, as seen on one side of the markers.
struct HandEdit<'a> {
    before: &'a str,
    after: &'a str,
}

impl HandEdit<'_> {
    fn is_empty(&self) -> bool {
        self.before.lines().eq(self.after.lines())
    }

    /// Returns `target` with this edit, or `None` if they conflict.
    fn apply(&self, file: &Arc<FileRef>, target: &Merged) -> Option<Merged> {
        let texts = Sides {
            base: self.before,
            ours: &target.source.text,
            theirs: self.after,
        };
        let texts = texts.map(|text| text.replace("\r\n", "\n"));
        let merged = merge(file, texts.as_ref().map(String::as_bytes), DEFAULT_SIZE).ok()?;
        merged.conflicts.is_empty().then_some(merged)
    }

    /// Returns whether this edit adds and removes every line that `other` does.
    fn includes(&self, other: &Self) -> bool {
        let own_changes = self.line_count_changes();
        other
            .line_count_changes()
            .iter()
            .all(|(line, change)| own_changes.get(line) == Some(change))
    }

    /// Returns how many more times each changed line occurs after the edit.
    fn line_count_changes(&self) -> HashMap<&str, isize> {
        let mut changes = HashMap::new();
        for line in self.before.lines() {
            *changes.entry(line).or_default() -= 1;
        }
        for line in self.after.lines() {
            *changes.entry(line).or_default() += 1;
        }
        changes.retain(|_, change| *change != 0);
        changes
    }
}

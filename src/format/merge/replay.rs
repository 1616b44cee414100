//! Carrying what a person typed into a file with conflict markers over to its merge by entry.
//!
//! The two sides of git's markers are not the two branches: by line, git may have put one entry's
//! text above another's id. So only the difference from what git left is taken from them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Merged, Sides, merge};
use crate::model::FileRef;

/// `left` is what git wrote and `now` is the file, each without its markers. `None` if the edits
/// have no certain place in `merged`.
pub fn replay(
    file: &Arc<FileRef>,
    merged: Merged,
    left: &Sides<String>,
    now: &Sides<String>,
) -> Option<Merged> {
    let views = [(&left.ours, &now.ours), (&left.theirs, &now.theirs)];
    let edits = views.map(|(before, after)| changed_lines(before, after));
    if views
        .iter()
        .all(|(one, other)| one.lines().eq(other.lines()))
    {
        return Some(merged);
    }
    let apply = |onto: &Merged, (before, after): (&String, &String)| {
        let sides = Sides {
            base: before,
            ours: &onto.source.text,
            theirs: after,
        };
        let bytes = sides.map(|text| text.replace("\r\n", "\n"));
        merge(file, bytes.as_ref().map(String::as_bytes))
            .ok()
            .filter(|it| it.conflicts.is_empty())
    };
    let merged = Some(merged).filter(|merged| merged.conflicts.is_empty())?;
    let both = apply(&merged, views[0]).and_then(|half| apply(&half, views[1]));
    // An edit outside the markers is in both views, and one of them is enough.
    let covers = |one: usize| {
        edits[1 - one]
            .iter()
            .all(|(line, count)| edits[one].get(line) == Some(count))
    };
    both.or_else(|| {
        (0..2)
            .filter(|one| covers(*one))
            .find_map(|one| apply(&merged, views[one]))
    })
}

/// How many more times each line stands in `after`.
fn changed_lines<'a>(before: &'a str, after: &'a str) -> HashMap<&'a str, isize> {
    let mut counts = HashMap::new();
    for (text, step) in [(before, -1), (after, 1)] {
        text.lines()
            .for_each(|line| *counts.entry(line).or_default() += step);
    }
    counts.retain(|_, count| *count != 0);
    counts
}

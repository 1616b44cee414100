//! The orders that entries are listed in.

use std::borrow::Borrow;
use std::cmp::Ordering;

use crate::index::Area;
use crate::model::Entry;

/// Sorts by store, by file, and then from the top of the file down.
pub fn file_order(one: &Entry, other: &Entry) -> Ordering {
    let [one_file, other_file] = [&one.location.file, &other.location.file];
    if one_file == other_file {
        return one.location.range.start.cmp(&other.location.range.start);
    }
    let one_key = (
        one_file.scope,
        Area::of_path(&one_file.path),
        &one_file.path,
    );
    one_key.cmp(&(
        other_file.scope,
        Area::of_path(&other_file.path),
        &other_file.path,
    ))
}

/// Sorts entries that are in file order by time, oldest first. An undated entry stays behind the
/// one above it in its file.
pub fn in_order<E: Borrow<Entry>>(entries: impl IntoIterator<Item = E>) -> Vec<E> {
    let mut timed: Vec<(_, E)> = Vec::new();
    for item in entries {
        let entry: &Entry = item.borrow();
        let time_above = match timed.last() {
            Some((time, above)) if above.borrow().location.file == entry.location.file => *time,
            _ => None,
        };
        timed.push((entry.time.or(time_above), item));
    }
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, item)| item).collect()
}

/// Sorts entries in any order by time. An undated one goes by the one above it among `entries`.
pub fn newest_first<E: Borrow<Entry>>(mut entries: Vec<E>) -> Vec<E> {
    entries.sort_by(|one, other| file_order(one.borrow(), other.borrow()));
    in_order(entries).into_iter().rev().collect()
}

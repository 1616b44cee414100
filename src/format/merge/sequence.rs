//! Lining up three versions of a list: which items are the same one, and in what order they go.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::Sides;
use crate::model::{Entry, Kind};

/// Past this many pairs, edits are not looked for: each then counts as a deletion and an addition.
const MAX_COMPARISONS: usize = 250_000;

/// An item's name, and how many items before it in its list have the same.
pub type Key = (String, usize);

pub fn numbered(names: impl IntoIterator<Item = String>) -> Vec<Key> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let key = |name: String| {
        (
            name.clone(),
            *counts.entry(name).and_modify(|it| *it += 1).or_default(),
        )
    };
    names.into_iter().map(key).collect()
}

/// A hand-typed entry's id comes from its text, so an edit changes it. This finds each such entry
/// of one side in the base, and gives its key there by its place on that side.
pub fn edited(
    base: &[(&Key, Option<&Entry>)],
    side: &[(&Key, Option<&Entry>)],
) -> Vec<(usize, Key)> {
    fn only_in<'a>(
        one: &[(&'a Key, Option<&'a Entry>)],
        other: &[(&Key, Option<&Entry>)],
    ) -> Vec<(usize, &'a Key, &'a Entry)> {
        let known: HashSet<&Key> = other.iter().map(|(key, _)| *key).collect();
        let unknown = one
            .iter()
            .enumerate()
            .filter(|(_, (key, _))| !known.contains(key));
        unknown
            .filter_map(|(place, (key, entry))| Some((place, *key, (*entry)?)))
            .collect()
    }
    let (gone, new) = (only_in(base, side), only_in(side, base));
    if gone.len() * new.len() > MAX_COMPARISONS {
        return Vec::new();
    }
    let mut pairs = Vec::new();
    for (place, _, entry) in &new {
        for (_, key, old) in &gone {
            pairs.extend(likeness_as_edit(old, entry).map(|likeness| (likeness, *place, *key)));
        }
    }
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut places, mut keys) = (HashSet::new(), HashSet::new());
    pairs.retain(|(_, place, key)| {
        !places.contains(place) && keys.insert(*key) && places.insert(*place)
    });
    pairs
        .into_iter()
        .map(|(_, place, key)| (place, key.clone()))
        .collect()
}

/// `None` if `new` cannot be `old` under another id.
fn likeness_as_edit(old: &Entry, new: &Entry) -> Option<f64> {
    if old.kind != new.kind || old.time != new.time {
        return None;
    }
    let likeness = shared_words(&old.text, &new.text);
    let is_edit = match (old.location.has_written_id, new.location.has_written_id) {
        // Each write of the Priority Context has a new id, and yet it is one thing that they change.
        _ if new.kind == Kind::Priority => true,
        // Tools on two branches write down different ids for a typed entry, if a person edited it
        // on one. Such an entry has no time, or one without the seconds that a tool would give it.
        (true, true) => likeness > 0.5 && new.time.is_none_or(|time| time.millis() % 60_000 == 0),
        _ => likeness > 0.5 || new.time.is_some(),
    };
    is_edit.then_some(likeness)
}

/// As a share of the shorter text's words, so that a list which grew is still that list.
fn shared_words(one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(|text| text.split_whitespace().collect::<HashSet<_>>());
    one.intersection(&other).count() as f64 / one.len().min(other.len()).max(1) as f64
}

/// Each key of ours and theirs once, behind what it followed on its side. Where both added at one
/// place, ours come first unless one of theirs `precedes` it.
pub fn union<'a, K: Eq + Hash>(
    lists: Sides<&[&'a K]>,
    precedes: impl Fn(&K, &K) -> bool,
) -> Vec<&'a K> {
    let sets = lists.map(|list| list.iter().copied().collect::<HashSet<&K>>());
    let kept = lists.map(|list| {
        let in_all = |key: &&&K| {
            [&sets.base, &sets.ours, &sets.theirs]
                .iter()
                .all(|set| set.contains(**key))
        };
        list.iter().filter(in_all).collect::<Vec<_>>()
    });
    // The side that sorted or moved things gives the order.
    let (leading, following) = match kept.ours == kept.base && kept.theirs != kept.base {
        true => (lists.theirs, lists.ours),
        false => (lists.ours, lists.theirs),
    };
    let is_common = |key: &K| sets.ours.contains(key) && sets.theirs.contains(key);
    let mut behind: HashMap<Option<&K>, Vec<&K>> = HashMap::new();
    let mut anchor = None;
    for key in following {
        match is_common(key) {
            true => anchor = Some(*key),
            false => behind.entry(anchor).or_default().push(key),
        }
    }
    let mut run_behind = |anchor| {
        behind
            .remove(&anchor)
            .unwrap_or_default()
            .into_iter()
            .peekable()
    };
    let (mut order, mut waiting) = (Vec::new(), run_behind(None));
    for key in leading {
        order.extend(std::iter::from_fn(|| {
            waiting.next_if(|it| is_common(key) || precedes(it, key))
        }));
        order.push(key);
        if is_common(key) {
            waiting = run_behind(Some(*key));
        }
    }
    order.extend(waiting);
    order
}

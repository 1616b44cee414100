//! The order of a merged list.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::sides::Sides;

/// Returns each key of ours and theirs once, after the key that it followed on its side.
///
/// Where both added keys at one place, ours come first unless one of theirs `precedes` it.
pub fn ordered_union<'a, K: Eq + Hash>(
    lists: &Sides<Vec<&'a K>>,
    precedes: impl Fn(&K, &K) -> bool,
) -> Vec<&'a K> {
    let sets: Sides<HashSet<&K>> = lists.as_ref().map(|list| list.iter().copied().collect());
    let is_common = |key: &K| sets.ours.contains(key) && sets.theirs.contains(key);

    // The side that sorted or moved things gives the order.
    let kept: Sides<Vec<&K>> = lists.as_ref().map(|list| {
        let keys = list.iter().copied();
        keys.filter(|key| is_common(key) && sets.base.contains(key))
            .collect()
    });
    let only_theirs_reordered = kept.ours == kept.base && kept.theirs != kept.base;
    let (leading, following) = if only_theirs_reordered {
        (&lists.theirs, &lists.ours)
    } else {
        (&lists.ours, &lists.theirs)
    };

    // The keys that only the following side has, by the last common key before them.
    let mut runs: HashMap<Option<&K>, VecDeque<&K>> = HashMap::new();
    let mut last_common = None;
    for &key in following {
        if is_common(key) {
            last_common = Some(key);
        } else {
            runs.entry(last_common).or_default().push_back(key);
        }
    }

    let mut order = Vec::new();
    let mut pending = runs.remove(&None).unwrap_or_default();
    for &key in leading {
        while let Some(&next) = pending.front()
            && (is_common(key) || precedes(next, key))
        {
            order.push(next);
            pending.pop_front();
        }
        order.push(key);
        if is_common(key) {
            pending = runs.remove(&Some(key)).unwrap_or_default();
        }
    }
    order.extend(pending);
    order
}

//! Keeping the best few of many entries.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Hit;
use crate::model::Entry;

struct Ranked<'a>(f32, &'a Arc<Entry>);

/// Of two with one score, the newer is the better. The order is the same in every process.
impl Ord for Ranked<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let [one, another] = [self.1, other.1];
        (self.0.total_cmp(&other.0))
            .then_with(|| one.time.cmp(&another.time))
            .then_with(|| {
                (one.file(), one.location.line).cmp(&(another.file(), another.location.line))
            })
    }
}

impl PartialOrd for Ranked<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked<'_> {}

/// Best first. `admits` may be slow: it is asked only of an entry that would make the list.
pub fn best<'a>(
    scored: impl Iterator<Item = (f32, &'a Arc<Entry>)>,
    limit: usize,
    mut admits: impl FnMut(&Entry) -> bool,
) -> Vec<Hit> {
    let mut kept = BinaryHeap::<Reverse<Ranked>>::new();
    scored.for_each(|(score, entry)| {
        let ranked = Ranked(score, entry);
        let would_stay = kept.len() < limit || kept.peek().is_some_and(|worst| ranked > worst.0);
        if would_stay && admits(entry) {
            kept.push(Reverse(ranked));
            if kept.len() > limit {
                kept.pop();
            }
        }
    });
    let sorted = kept.into_sorted_vec().into_iter();
    sorted
        .map(|Reverse(Ranked(score, entry))| Hit {
            entry: entry.clone(),
            score,
        })
        .collect()
}

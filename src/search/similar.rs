//! Memories that say nearly the same as a new one.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Query, search, terms};
use crate::memory::Liveness;
use crate::model::{Entry, Kind, Status};
use crate::workspace::Call;

const CANDIDATES: usize = 20;
const MAX_SHOWN: usize = 5;
/// The share of their words that two texts must have in common (Dice's coefficient).
const NEAR: f64 = 0.6;

/// The most alike first. A retracted one counts, as a warning; a superseded one does not.
pub fn similar(call: &Call, memory: &Entry) -> Vec<Arc<Entry>> {
    let words = |entry: &Entry| terms(&entry.text).into_iter().collect::<HashSet<_>>();
    let query = Query::prose(&memory.text, CANDIDATES);
    let query = Query {
        kinds: vec![Kind::Memory],
        include_inactive: true,
        ..query
    };
    // The memory is stored by now, so a failure here must not fail the call.
    let hits = search(call, &query)
        .inspect_err(|cause| call.warn(cause))
        .unwrap_or_default();
    let (own, liveness) = (words(memory), Liveness::of(call));
    let mut alike: Vec<(f64, Arc<Entry>)> = (hits.into_iter().map(|hit| hit.entry))
        .filter(|other| other.id != memory.id && liveness.status(other) != Some(Status::Superseded))
        .map(|other| {
            let theirs = words(&other);
            let shared = own.intersection(&theirs).count();
            (
                2.0 * shared as f64 / (own.len() + theirs.len()).max(1) as f64,
                other,
            )
        })
        .filter(|(likeness, _)| *likeness >= NEAR)
        .collect();
    alike.sort_by(|one, other| other.0.total_cmp(&one.0));
    alike
        .into_iter()
        .take(MAX_SHOWN)
        .map(|(_, entry)| entry)
        .collect()
}

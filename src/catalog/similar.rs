//! Memories that say nearly the same as a new one.

use std::collections::HashSet;

use super::filter::{Filter, Query};
use super::handle::Catalog;
use super::queries::Hit;
use super::view::EntryView;
use crate::model::{Entry, Kind, Result, Status};
use crate::search::terms;

const CANDIDATES: usize = 20;
const MAX_SHOWN: usize = 5;
/// The share of their words that two texts must have in common.
const MIN_SIMILARITY: f64 = 0.6;

/// Returns the most alike first. A retracted one counts, as a warning; a superseded one does not.
pub fn similar(catalog: &Catalog, memory: &Entry) -> Result<Vec<EntryView>> {
    let query = Query::prose(&memory.text, CANDIDATES).among(Filter::stored(&[Kind::Memory]));
    let own_words = words(memory);
    let mut duplicates = Vec::new();
    for Hit { view, .. } in catalog.search(&query)? {
        if view.id == memory.id || view.status == Some(Status::Superseded) {
            continue;
        }
        let similarity = dice_coefficient(&own_words, &words(&view));
        if similarity >= MIN_SIMILARITY {
            duplicates.push((similarity, view));
        }
    }
    duplicates.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    Ok(duplicates
        .into_iter()
        .take(MAX_SHOWN)
        .map(|(_, view)| view)
        .collect())
}

pub fn words(entry: &Entry) -> HashSet<String> {
    terms(&entry.text).into_iter().collect()
}

/// Returns 1 for equal sets of words, and 0 for sets with no word in common.
pub fn dice_coefficient(one: &HashSet<String>, other: &HashSet<String>) -> f64 {
    let shared = one.intersection(other).count();
    2.0 * shared as f64 / (one.len() + other.len()).max(1) as f64
}

//! Merges beliefs that say the same thing.

use std::mem;

use super::belief::Belief;
use super::text::normalize;
use crate::search::terms;

/// The share of the longer text's terms that the shorter must have for the two to be one.
const MIN_SHARED_TERMS: f64 = 0.75;
const NEGATIONS: [&str; 3] = ["not", "no", "never"];

/// Merges each belief into an earlier one that says the same, and returns how many were merged.
pub fn merge_duplicates(beliefs: &mut Vec<Belief>) -> usize {
    let original_count = beliefs.len();
    // Sorted first, so that the order in which they were given decides nothing.
    beliefs
        .sort_by_cached_key(|belief| (belief.origin, normalize(&belief.text), belief.name.clone()));

    let mut kept_wordings: Vec<Wording> = Vec::new();
    for belief in mem::take(beliefs) {
        let wording = Wording::of(&belief);
        let original = beliefs
            .iter_mut()
            .zip(&kept_wordings)
            .find(|(kept, kept_wording)| {
                let is_identical = kept_wording.normalized == wording.normalized;
                is_identical || (kept.disputed_with.is_empty() && kept_wording.is_near(&wording))
            });
        if let Some((kept, _)) = original {
            absorb(kept, belief);
        } else {
            beliefs.push(belief);
            kept_wordings.push(wording);
        }
    }
    original_count - beliefs.len()
}

fn absorb(kept: &mut Belief, duplicate: Belief) {
    kept.merged.push(duplicate.name);
    kept.priors.extend(duplicate.priors);
    if kept.prediction.is_none() {
        kept.prediction = duplicate.prediction;
    }
    kept.is_current |= duplicate.is_current;
    kept.rank = kept.rank.min(duplicate.rank);
    kept.is_stale |= duplicate.is_stale;
    for evidence in duplicate.evidence.into_values() {
        kept.add_evidence(evidence);
    }
}

/// A belief's text, prepared once because it is compared with every other.
struct Wording {
    normalized: String,
    terms: Vec<String>,
}

impl Wording {
    fn of(belief: &Belief) -> Self {
        Self {
            normalized: normalize(&belief.text),
            terms: terms(&belief.text),
        }
    }

    /// Returns whether one text is the other with a few more words, none of them a negation.
    fn is_near(&self, other: &Self) -> bool {
        let mut by_length = [&self.terms, &other.terms];
        by_length.sort_by_key(|terms| terms.len());
        let [shorter, longer] = by_length;
        shorter.len() as f64 >= MIN_SHARED_TERMS * longer.len().max(1) as f64
            && count_negations(shorter) == count_negations(longer)
            && is_subsequence(shorter, longer)
    }
}

fn count_negations(terms: &[String]) -> usize {
    terms
        .iter()
        .filter(|term| NEGATIONS.contains(&term.as_str()))
        .count()
}

/// Returns whether `longer` has all the terms of `shorter`, in the same order.
fn is_subsequence(shorter: &[String], longer: &[String]) -> bool {
    // Each `any` resumes where the one before it stopped.
    let mut remaining = longer.iter();
    shorter
        .iter()
        .all(|wanted| remaining.any(|term| term == wanted))
}

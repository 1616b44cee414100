//! How far a belief deserves trust, beyond its probability.

use std::collections::BTreeSet;

use super::belief::{Belief, rounded};
use super::text::normalize;
use crate::model::{Stance, word_enum};

word_enum!(Weakness {
    OneSided = "one-sided",
    SingleSource = "single-source",
    Stale = "stale",
    Unfalsifiable = "unfalsifiable",
});

impl Weakness {
    /// Returns all the weaknesses that a belief has.
    pub fn of(belief: &Belief) -> Vec<Self> {
        let all = Self::ALL.iter().copied();
        all.filter(|weakness| weakness.applies_to(belief)).collect()
    }

    /// Returns the weakness's name, followed by why the belief has it.
    pub fn explain(self, belief: &Belief) -> String {
        let reason = match self {
            Self::OneSided if belief.evidence.is_empty() => "no evidence is recorded",
            Self::OneSided => "all its evidence points one way",
            Self::SingleSource => "fewer than two sources",
            Self::Stale => "files that it rests on have changed",
            Self::Unfalsifiable if belief.prediction.is_none() => "it predicts nothing",
            Self::Unfalsifiable => "no evidence can move a prior of 0 or 1",
        };
        format!("{self} ({reason})")
    }

    fn applies_to(self, belief: &Belief) -> bool {
        match self {
            Self::OneSided => Stance::ALL
                .iter()
                .any(|stance| belief.evidence_with(*stance).is_empty()),
            Self::SingleSource => count_sources(belief, Stance::ALL) < 2,
            Self::Stale => {
                belief.is_stale || belief.evidence.values().any(|evidence| evidence.is_stale)
            }
            Self::Unfalsifiable => {
                let is_certain = belief.prior().fract() == 0.0;
                belief.prediction.is_none() || is_certain
            }
        }
    }
}

/// Returns four scores from 0 to 1: empirical support, theoretical basis, methodological rigor and
/// consensus alignment.
pub fn confidence(belief: &Belief) -> [f64; 4] {
    [
        empirical_support(belief),
        belief.prior(),
        methodological_rigor(belief),
        consensus_alignment(belief),
    ]
    .map(rounded)
}

/// Returns the supporting share of the evidence's weight, damped while there is little evidence.
fn empirical_support(belief: &Belief) -> f64 {
    let supporting = belief.total_weight(Stance::Supports);
    let contradicting = belief.total_weight(Stance::Contradicts);
    supporting / (supporting + contradicting + 1.0)
}

/// Returns the share of the possible weaknesses that the belief is free of.
fn methodological_rigor(belief: &Belief) -> f64 {
    1.0 - Weakness::of(belief).len() as f64 / Weakness::ALL.len() as f64
}

/// Returns the share of the sources that do not contradict the belief.
fn consensus_alignment(belief: &Belief) -> f64 {
    let all = count_sources(belief, Stance::ALL);
    let dissenting = count_sources(belief, &[Stance::Contradicts]);
    (all - dissenting) as f64 / all.max(1) as f64
}

/// Counts the sources of the evidence with these stances. All unnamed sources count as one.
fn count_sources(belief: &Belief, stances: &[Stance]) -> usize {
    let sources: BTreeSet<Option<String>> = belief
        .evidence
        .values()
        .filter(|evidence| stances.contains(&evidence.stance))
        .map(|evidence| evidence.source.as_deref().map(normalize))
        .collect();
    sources.len()
}

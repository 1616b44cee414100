//! How far a belief deserves trust, beyond its probability.

use std::collections::BTreeSet;

use super::belief::{Belief, rounded};
use super::question::sameness;
use crate::model::{Stance, word_enum};

word_enum!(Weakness {
    OneSided = "one-sided",
    SingleSource = "single-source",
    Stale = "stale",
    Unfalsifiable = "unfalsifiable",
});

impl Weakness {
    pub fn of(belief: &Belief) -> Vec<Self> {
        let has = |weakness: &&Self| match weakness {
            Self::OneSided => Stance::ALL
                .iter()
                .any(|stance| belief.with_stance(*stance).is_empty()),
            Self::SingleSource => sources(belief, Stance::ALL).len() < 2,
            Self::Stale => {
                belief.is_stale || belief.evidence.values().any(|evidence| evidence.is_stale)
            }
            Self::Unfalsifiable => belief.prediction.is_none() || belief.prior().fract() == 0.0,
        };
        Self::ALL.iter().filter(has).copied().collect()
    }

    pub fn explained(self, belief: &Belief) -> String {
        let why = match self {
            Self::OneSided if belief.evidence.is_empty() => "no evidence is recorded",
            Self::OneSided => "all its evidence points one way",
            Self::SingleSource => "fewer than two sources",
            Self::Stale => "files that it rests on have changed",
            Self::Unfalsifiable if belief.prediction.is_none() => "it predicts nothing",
            Self::Unfalsifiable => "no evidence can move a prior of 0 or 1",
        };
        format!("{self} ({why})")
    }
}

/// All evidence that names no source counts as from one.
fn sources(belief: &Belief, stances: &[Stance]) -> BTreeSet<Option<String>> {
    let evidence = belief
        .evidence
        .values()
        .filter(|evidence| stances.contains(&evidence.stance));
    evidence
        .map(|evidence| evidence.source.as_deref().map(sameness))
        .collect()
}

/// Empirical support, theoretical basis, methodological rigor and consensus alignment.
pub fn confidence(belief: &Belief) -> [f64; 4] {
    let (support, against) = (
        belief.weight(Stance::Supports),
        belief.weight(Stance::Contradicts),
    );
    let (all, dissenting) = (
        sources(belief, Stance::ALL).len(),
        sources(belief, &[Stance::Contradicts]).len(),
    );
    [
        support / (support + against + 1.0),
        belief.prior(),
        1.0 - Weakness::of(belief).len() as f64 / Weakness::ALL.len() as f64,
        (all - dissenting) as f64 / all.max(1) as f64,
    ]
    .map(rounded)
}

//! A hypothesis with its evidence, and Bayes' rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::text::normalize;
use crate::model::{Id, Stance, word_enum};

/// Evidence of weight 1 is this many times likelier if its stance is right than if it is wrong.
const MAX_LIKELIHOOD_RATIO: f64 = 9.0;
const DEFAULT_PRIOR: f64 = 0.5;
/// A belief with a lower posterior is ruled out.
const PRUNING_THRESHOLD: f64 = 0.1;

word_enum!(
    /// Where a belief or a piece of evidence comes from.
    Provenance {
        Journal = "journal",
        Memory = "memory",
        Caller = "caller",
        Worker = "worker",
    }
);

#[derive(Clone)]
pub struct Belief {
    /// How the answer cites it: its entry's id, or H1, H2… for one that was given.
    pub name: String,
    pub text: String,
    pub origin: Provenance,
    /// Its own stated prior, and those of the beliefs that were merged into it.
    pub priors: Vec<f64>,
    pub prediction: Option<String>,
    /// The index of the question's part that it answers.
    pub part: Option<usize>,
    /// Whether it bears on the question that is being answered, and not only on an earlier one.
    pub is_current: bool,
    /// Its place among the hits for the question. It orders beliefs that are equally likely.
    pub rank: usize,
    /// The distinctive words of the question that its entries do not have.
    pub missing_words: Vec<String>,
    pub is_stale: bool,
    /// The first few of its `rival_count` rivals.
    pub disputed_with: Vec<Id>,
    pub rival_count: usize,
    /// The names of the beliefs that were merged into it.
    pub merged: Vec<String>,
    /// Keyed by stance and normalized text, so that repeats count once and order does not matter.
    pub evidence: BTreeMap<(Stance, String), Evidence>,
}

#[derive(Clone)]
pub struct Evidence {
    /// Its entry, unless it was given as text.
    pub id: Option<Id>,
    pub text: String,
    pub stance: Stance,
    pub origin: Provenance,
    pub source: Option<String>,
    /// From 0 to 1, before any discount.
    pub strength: f64,
    pub is_stale: bool,
    pub is_disputed: bool,
}

impl Evidence {
    /// Returns its strength, halved if it is stale and again if it is disputed.
    pub fn weight(&self) -> f64 {
        let mut weight = self.strength;
        if self.is_stale {
            weight *= 0.5;
        }
        if self.is_disputed {
            weight *= 0.5;
        }
        weight
    }

    pub fn likelihood_ratio(&self) -> f64 {
        let signed_weight = match self.stance {
            Stance::Supports => self.weight(),
            Stance::Contradicts => -self.weight(),
        };
        MAX_LIKELIHOOD_RATIO.powf(signed_weight)
    }

    /// Compares repeats by weight. The other fields break ties, so that order decides nothing.
    fn outranks(&self, other: &Self) -> bool {
        let own_rank = (sort_key(self.weight()), self.id, &self.source, &self.text);
        let other_rank = (
            sort_key(other.weight()),
            other.id,
            &other.source,
            &other.text,
        );
        own_rank > other_rank
    }
}

impl Belief {
    pub fn new(name: String, text: &str, origin: Provenance) -> Self {
        Self {
            name,
            text: text.into(),
            origin,
            priors: Vec::new(),
            prediction: None,
            part: None,
            is_current: false,
            rank: usize::MAX,
            missing_words: Vec::new(),
            is_stale: false,
            disputed_with: Vec::new(),
            rival_count: 0,
            merged: Vec::new(),
            evidence: BTreeMap::new(),
        }
    }

    /// Adds evidence, and returns whether it is new. Of repeats, the one with most weight stays.
    pub fn add_evidence(&mut self, evidence: Evidence) -> bool {
        let key = (evidence.stance, normalize(&evidence.text));
        let Some(known) = self.evidence.get_mut(&key) else {
            self.evidence.insert(key, evidence);
            return true;
        };
        if evidence.outranks(known) {
            *known = evidence;
        }
        false
    }

    /// Returns the evidence on one side, with the most weight first.
    pub fn evidence_with(&self, stance: Stance) -> Vec<&Evidence> {
        let mut side: Vec<&Evidence> = self
            .evidence
            .values()
            .filter(|evidence| evidence.stance == stance)
            .collect();
        side.sort_by(|one, other| other.weight().total_cmp(&one.weight()));
        side
    }

    pub fn total_weight(&self, stance: Stance) -> f64 {
        let side = self.evidence_with(stance);
        side.into_iter().map(Evidence::weight).sum()
    }

    /// Returns the mean of the stated priors.
    pub fn prior(&self) -> f64 {
        if self.priors.is_empty() {
            return DEFAULT_PRIOR;
        }
        self.priors.iter().sum::<f64>() / self.priors.len() as f64
    }

    /// Returns the probability after the evidence: the prior odds times each likelihood ratio.
    /// It works in logarithms, so that much evidence cannot overflow.
    pub fn posterior(&self) -> f64 {
        let net_weight =
            self.total_weight(Stance::Supports) - self.total_weight(Stance::Contradicts);
        let log_odds = logit(self.prior()) + net_weight * MAX_LIKELIHOOD_RATIO.ln();
        rounded(sigmoid(log_odds))
    }

    pub fn is_pruned(&self) -> bool {
        self.posterior() < PRUNING_THRESHOLD
    }

    /// Returns whether it is a memory that no evidence has tested.
    pub fn is_plain_fact(&self) -> bool {
        self.origin == Provenance::Memory && self.evidence.is_empty()
    }

    /// Returns whether it can answer the question: more than a prior must speak for it.
    pub fn can_answer(&self) -> bool {
        let has_grounds = self.is_plain_fact() || self.total_weight(Stance::Supports) > 0.0;
        self.is_current && has_grounds && !self.is_pruned()
    }
}

/// Puts those that can answer the question first, and those on earlier questions last. Within
/// each group the likelier comes first, and then the one with more evidence.
pub fn sort_best_first(beliefs: &mut [Belief]) {
    beliefs.sort_by_cached_key(|belief| {
        let group = (belief.can_answer(), belief.is_current);
        let likelihood = (sort_key(belief.posterior()), belief.evidence.len());
        (Reverse(group), Reverse(likelihood), belief.rank)
    });
}

fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Rounds to six decimals. Adding zero turns `-0.0` into `0.0`.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Returns a fraction in millionths, which unlike an `f64` is `Ord`.
pub fn sort_key(fraction: f64) -> u64 {
    (fraction * 1e6) as u64
}

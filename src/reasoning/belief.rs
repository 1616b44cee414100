//! A hypothesis with its evidence, and Bayes' rule.

use std::collections::BTreeMap;

use super::question::sameness;
use crate::model::{Id, Stance, word_enum};
use crate::search::terms;

/// Evidence of strength 1 is this many times likelier if its stance is right than if it is wrong.
const FULL_RATIO: f64 = 9.0;
const NO_PRIOR: f64 = 0.5;
const PRUNED_BELOW: f64 = 0.1;
/// The share of the longer text's words that the shorter must have for the two to be one.
const ALIKE: f64 = 0.75;

word_enum!(Origin { Journal = "journal", Memory = "memory", Caller = "caller", Worker = "worker" });

#[derive(Clone)]
pub struct Belief {
    /// How the answer cites it: its entry's id, or H1, H2… for one that was given.
    pub name: String,
    pub text: String,
    pub origin: Origin,
    /// Those of all that were merged into it.
    pub priors: Vec<f64>,
    pub prediction: Option<String>,
    pub part: Option<usize>,
    pub is_stale: bool,
    pub disputed_with: Vec<Id>,
    pub merged: Vec<String>,
    /// By stance and text, so that repeats count once and order does not matter.
    pub evidence: BTreeMap<(Stance, String), Evidence>,
}

#[derive(Clone)]
pub struct Evidence {
    pub id: Option<Id>,
    pub text: String,
    pub stance: Stance,
    pub origin: Origin,
    pub source: Option<String>,
    /// From 0 to 1, before any discount.
    pub strength: f64,
    pub is_stale: bool,
    pub is_disputed: bool,
}

impl Evidence {
    /// Its strength, halved if it is stale and again if it is disputed.
    pub fn weight(&self) -> f64 {
        let discount = |applies: bool| if applies { 0.5 } else { 1.0 };
        self.strength * discount(self.is_stale) * discount(self.is_disputed)
    }

    pub fn likelihood_ratio(&self) -> f64 {
        FULL_RATIO.powf(if self.stance == Stance::Supports {
            self.weight()
        } else {
            -self.weight()
        })
    }
}

impl Belief {
    pub fn new(name: String, text: &str, origin: Origin) -> Self {
        let (priors, prediction, part, is_stale, disputed_with, merged, evidence) =
            Default::default();
        Self {
            name,
            text: text.into(),
            origin,
            priors,
            prediction,
            part,
            is_stale,
            disputed_with,
            merged,
            evidence,
        }
    }

    /// Says whether it is new. Of repeats the weightiest stays, whichever came first.
    pub fn add(&mut self, new: Evidence) -> bool {
        let rank = |it: &Evidence| {
            (
                (it.weight() * 1e6) as u64,
                it.id,
                it.source.clone(),
                it.text.clone(),
            )
        };
        let key = (new.stance, sameness(&new.text));
        let known = self.evidence.get(&key).map(rank);
        if known.as_ref().is_none_or(|known| *known < rank(&new)) {
            self.evidence.insert(key, new);
        }
        known.is_none()
    }

    /// The weightiest first.
    pub fn with_stance(&self, stance: Stance) -> Vec<&Evidence> {
        let mut found: Vec<_> = self
            .evidence
            .values()
            .filter(|it| it.stance == stance)
            .collect();
        found.sort_by(|one, other| other.weight().total_cmp(&one.weight()));
        found
    }

    pub fn weight(&self, stance: Stance) -> f64 {
        self.with_stance(stance)
            .iter()
            .map(|evidence| evidence.weight())
            .sum()
    }

    pub fn prior(&self) -> f64 {
        if self.priors.is_empty() {
            NO_PRIOR
        } else {
            self.priors.iter().sum::<f64>() / self.priors.len() as f64
        }
    }

    /// The prior odds times each likelihood ratio, in logarithms so that much evidence cannot overflow.
    pub fn posterior(&self) -> f64 {
        let net = self.weight(Stance::Supports) - self.weight(Stance::Contradicts);
        let log_odds = (self.prior() / (1.0 - self.prior())).ln() + net * FULL_RATIO.ln();
        rounded(1.0 / (1.0 + (-log_odds).exp()))
    }

    pub fn is_pruned(&self) -> bool {
        self.posterior() < PRUNED_BELOW
    }
}

/// A belief's text as it is compared. Each meets every other, so it is split into terms once.
struct Wording {
    sameness: String,
    terms: Vec<String>,
}

impl Wording {
    fn of(belief: &Belief) -> Self {
        Self {
            sameness: sameness(&belief.text),
            terms: terms(&belief.text),
        }
    }

    /// One says what the other does, in the same order, with few words more and no "not" among them.
    fn is_near(&self, other: &Self) -> bool {
        let mut texts = [&self.terms, &other.terms];
        texts.sort_by_key(|terms| terms.len());
        let [short, long] = texts;
        let negations = |words: &[String]| {
            words
                .iter()
                .filter(|it| ["not", "no", "never"].contains(&it.as_str()))
                .count()
        };
        let mut rest = long.iter();
        short.len() as f64 >= ALIKE * long.len().max(1) as f64
            && negations(short) == negations(long)
            && short.iter().all(|word| rest.any(|it| it == word))
    }
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Gives how many were merged into another.
pub fn merge_alike(beliefs: &mut Vec<Belief>) -> usize {
    let count = beliefs.len();
    // So that the order in which they were given decides nothing.
    beliefs
        .sort_by_cached_key(|belief| (belief.origin, sameness(&belief.text), belief.name.clone()));
    let mut wordings: Vec<Wording> = Vec::new();
    for belief in std::mem::take(beliefs) {
        let wording = Wording::of(&belief);
        let alike = beliefs.iter_mut().zip(&wordings).find(|(kept, known)| {
            known.sameness == wording.sameness
                || (kept.disputed_with.is_empty() && known.is_near(&wording))
        });
        let Some((kept, _)) = alike else {
            beliefs.push(belief);
            wordings.push(wording);
            continue;
        };
        kept.merged.push(belief.name);
        kept.priors.extend(belief.priors);
        kept.prediction = kept.prediction.take().or(belief.prediction);
        kept.is_stale |= belief.is_stale;
        belief
            .evidence
            .into_values()
            .for_each(|evidence| _ = kept.add(evidence));
    }
    count - beliefs.len()
}

/// The likeliest first, and then the one with more evidence.
pub fn rank(beliefs: &mut [Belief]) {
    beliefs.sort_by_cached_key(|it| {
        std::cmp::Reverse(((it.posterior() * 1e6) as u64, it.evidence.len()))
    });
}

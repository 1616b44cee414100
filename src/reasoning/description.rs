//! One belief in words. It cites its entry, and the evidence against it is shown too.

use super::belief::{Belief, Evidence, Provenance};
use super::text::quote;
use crate::model::Stance;
use crate::search::best_passage;

const MAX_NAMES_CHARS: usize = 60;

/// How much of one belief is shown.
#[derive(Clone, Copy)]
pub struct Detail {
    pub claim_chars: usize,
    pub evidence_chars: usize,
    pub evidence_per_side: usize,
}

/// Of a long text, it shows the passage that has most of the `question`.
pub fn describe(belief: &Belief, question: &str, detail: Detail) -> String {
    let passage = best_passage(&belief.text, question, detail.claim_chars);
    let claim = quote(&passage, detail.claim_chars);
    let mut text = format!(
        "{claim} [{}]{}",
        belief_citation(belief),
        likelihood(belief)
    );
    let mut rivals: Vec<String> = belief
        .disputed_with
        .iter()
        .map(ToString::to_string)
        .collect();
    if belief.rival_count > rivals.len() {
        rivals.push(format!("and {} more", belief.rival_count - rivals.len()));
    }
    for (label, names) in [
        ("Also stated as", &belief.merged),
        ("Disputed by", &rivals),
        ("Its entries do not mention:", &belief.missing_words),
    ] {
        if !names.is_empty() {
            text += &format!(" {label} {}.", quote(&names.join(", "), MAX_NAMES_CHARS));
        }
    }
    for (label, stance) in [("For", Stance::Supports), ("Against", Stance::Contradicts)] {
        let side = belief.evidence_with(stance);
        for evidence in side.iter().take(detail.evidence_per_side) {
            let quoted = quote(&evidence.text, detail.evidence_chars);
            text += &format!("\n- {label}: {quoted} [{}]", citation(evidence));
        }
        if side.len() > detail.evidence_per_side {
            text += &format!(
                "\n- {label}: {} not shown.",
                side.len() - detail.evidence_per_side
            );
        }
    }
    text
}

fn belief_citation(belief: &Belief) -> String {
    let origin = match belief.origin {
        Provenance::Journal => "hypothesis",
        Provenance::Memory => "memory",
        Provenance::Caller => "given hypothesis",
        Provenance::Worker => "the worker's hypothesis",
    };
    let stale = if belief.is_stale { ", stale" } else { "" };
    format!("{origin} {}{stale}", belief.name)
}

/// Returns the end of the belief's sentence. A number that no evidence has moved says so.
fn likelihood(belief: &Belief) -> String {
    let prior = belief.prior();
    let posterior = belief.posterior();
    let has_prior = !belief.priors.is_empty();
    if belief.is_plain_fact() {
        ".".into()
    } else if belief.evidence.is_empty() && has_prior {
        format!(": {prior:.2} is only its prior, with no evidence.")
    } else if belief.evidence.is_empty() {
        ": no prior and no evidence.".into()
    } else if has_prior {
        format!(": {posterior:.2}, from a prior of {prior:.2}.")
    } else {
        format!(": {posterior:.2}, from no stated prior, taken as {prior:.2}.")
    }
}

fn citation(evidence: &Evidence) -> String {
    let mut citation = match evidence.id {
        Some(id) => id.to_string(),
        None => "given".into(),
    };
    if let Some(source) = &evidence.source {
        citation += &format!(", from {}", quote(source, 40));
    }
    if evidence.origin == Provenance::Worker {
        citation += ", as the worker judges it";
    }
    if evidence.is_stale {
        citation += ", stale";
    }
    if evidence.is_disputed {
        citation += ", disputed";
    }
    citation
}

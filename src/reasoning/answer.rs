//! The answer in words. Each claim cites its entry, and the evidence against is shown too.

use super::audit::Weakness;
use super::belief::{Belief, Evidence, Provenance, sort_key};
use super::gather::Gathered;
use crate::model::{Entry, Stance, excerpt};

const MAX_PLAUSIBLE: usize = 5;
const MAX_RULED_OUT: usize = 3;
const MAX_RELATED: usize = 5;
const MAX_TEXT_CHARS: usize = 200;

/// Returns the beliefs that the answer reports: the likeliest few, then a few that are ruled out.
pub fn reported_beliefs(beliefs: &[Belief]) -> impl Iterator<Item = &Belief> {
    let ruled_out = beliefs.iter().filter(|belief| belief.is_pruned());
    plausible_beliefs(beliefs).chain(ruled_out.take(MAX_RULED_OUT))
}

/// Returns the related entries that the answer reports.
pub fn reported_related(gathered: &Gathered) -> impl Iterator<Item = &Entry> {
    gathered.related.iter().take(MAX_RELATED).map(AsRef::as_ref)
}

/// Returns the first few beliefs that are not ruled out.
fn plausible_beliefs(beliefs: &[Belief]) -> impl Iterator<Item = &Belief> {
    let plausible = beliefs.iter().filter(|belief| !belief.is_pruned());
    plausible.take(MAX_PLAUSIBLE)
}

/// Writes the answer. The beliefs must be sorted likeliest first.
pub fn compose(gathered: &Gathered, is_detailed: bool) -> String {
    let beliefs = &gathered.beliefs;
    let max_evidence = if is_detailed { 4 } else { 2 };

    let mut paragraphs = vec![headline(gathered)];
    for belief in reported_beliefs(beliefs) {
        paragraphs.push(describe_belief(belief, max_evidence));
    }
    let left_out = beliefs.len() - reported_beliefs(beliefs).count();
    if left_out > 0 {
        paragraphs.push(format!("Less likely hypotheses left out: {left_out}."));
    }
    if !gathered.related.is_empty() {
        paragraphs.push(describe_related(gathered));
    }
    paragraphs.push(format!("What would settle it: {}", next_test(beliefs)));
    paragraphs.join("\n\n")
}

/// Returns a line for each plausible hypothesis that has a weakness.
pub fn audit_lines(beliefs: &[Belief]) -> Vec<String> {
    let mut lines = Vec::new();
    for belief in plausible_beliefs(beliefs) {
        let weaknesses: Vec<String> = Weakness::of(belief)
            .into_iter()
            .map(|weakness| weakness.explain(belief))
            .collect();
        if !weaknesses.is_empty() {
            lines.push(format!("- [{}] is {}.", belief.name, weaknesses.join(", ")));
        }
    }
    lines
}

fn headline(gathered: &Gathered) -> String {
    match &gathered.beliefs[..] {
        [] if gathered.related.is_empty() => {
            "Memory holds nothing that bears on this question.".into()
        }
        [] => "Memory holds no hypothesis or fact that answers this question.".into(),
        [first, ..] if first.is_pruned() => {
            "Every hypothesis that bears on this is ruled out.".into()
        }
        [first, second, ..] if first.posterior() == second.posterior() => format!(
            "Nothing recorded decides between [{}] and [{}].",
            first.name, second.name
        ),
        [first, ..] => {
            let label = leader_label(first);
            format!("{label}: {} [{}]", shorten(&first.text), first.name)
        }
    }
}

/// Says on what grounds the likeliest belief leads.
fn leader_label(leader: &Belief) -> &'static str {
    if leader.evidence.is_empty() {
        match leader.origin {
            Provenance::Memory => "Remembered as a fact, with no evidence recorded",
            _ => "Likeliest by its prior alone",
        }
    } else if leader.posterior() <= 0.5 {
        "No hypothesis is more likely than not. The nearest"
    } else {
        "Best supported"
    }
}

/// Describes a belief with up to `max_evidence` pieces of evidence on either side.
fn describe_belief(belief: &Belief, max_evidence: usize) -> String {
    let mut text = state_probability(belief);
    if !belief.merged.is_empty() {
        text += &format!(" Also stated as {}.", shorten(&belief.merged.join(", ")));
    }
    if !belief.disputed_with.is_empty() {
        let rivals: Vec<String> = belief
            .disputed_with
            .iter()
            .map(ToString::to_string)
            .collect();
        text += &format!(" Disputed by {}.", shorten(&rivals.join(", ")));
    }
    for (label, stance) in [("For", Stance::Supports), ("Against", Stance::Contradicts)] {
        let side = belief.evidence_with(stance);
        for evidence in side.iter().take(max_evidence) {
            let citation = citation(evidence);
            text += &format!("\n- {label}: {} [{citation}]", shorten(&evidence.text));
        }
        if side.len() > max_evidence {
            text += &format!("\n- {label}: {} more.", side.len() - max_evidence);
        }
    }
    text
}

/// Returns the sentence that gives a belief's text, name, posterior and prior.
fn state_probability(belief: &Belief) -> String {
    let prefix = if belief.is_pruned() {
        "Ruled out: "
    } else {
        ""
    };
    let origin = match belief.origin {
        Provenance::Journal => "hypothesis",
        Provenance::Memory => "memory",
        Provenance::Caller => "given hypothesis",
        Provenance::Worker => "the worker's hypothesis",
    };
    let basis = if belief.priors.is_empty() {
        "no stated prior, taken as"
    } else {
        "a prior of"
    };
    format!(
        "{prefix}{claim} [{origin} {name}]: {posterior:.2}, from {basis} {prior:.2}.",
        claim = shorten(&belief.text),
        name = belief.name,
        posterior = belief.posterior(),
        prior = belief.prior(),
    )
}

fn citation(evidence: &Evidence) -> String {
    let mut citation = match evidence.id {
        Some(id) => id.to_string(),
        None => "given".into(),
    };
    if let Some(source) = &evidence.source {
        citation += &format!(", from {}", excerpt(source, 40));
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

fn describe_related(gathered: &Gathered) -> String {
    let mut text = String::from("Related, but with no stance, and so not counted:");
    for entry in reported_related(gathered) {
        text += &format!("\n- {} [{} {}]", shorten(&entry.text), entry.kind, entry.id);
    }
    text
}

/// Suggests how to test the plausible hypothesis that is most in doubt.
fn next_test(beliefs: &[Belief]) -> String {
    let most_doubtful_testable = plausible_beliefs(beliefs)
        .filter(|belief| belief.prediction.is_some())
        .min_by_key(|belief| sort_key((belief.posterior() - 0.5).abs()));
    let Some(belief) = most_doubtful_testable.or_else(|| plausible_beliefs(beliefs).next()) else {
        return "state a hypothesis with form_hypothesis, then record evidence with observe and a \
                stance."
            .into();
    };
    let name = &belief.name;
    if let Some(prediction) = &belief.prediction {
        format!("test what [{name}] predicts: {}", shorten(prediction))
    } else if belief.disputed_with.is_empty() {
        format!("say what would be seen if [{name}] were false, and look for that.")
    } else {
        format!("check [{name}] against the project, and forget the side that is wrong.")
    }
}

fn shorten(text: &str) -> String {
    excerpt(text, MAX_TEXT_CHARS)
}

//! The answer in words. Each claim cites its entry, and the evidence against is shown too.

use std::fmt::Write;

use super::audit::Weakness;
use super::belief::{Belief, Evidence, Origin};
use super::gather::Found;
use crate::model::{Entry, Stance, excerpt};

const MAX_BELIEFS: usize = 5;
const MAX_RULED_OUT: usize = 3;
const MAX_RELATED: usize = 5;
const TEXT_CHARS: usize = 200;

/// The likeliest few, then a few of those that are ruled out.
pub fn shown(beliefs: &[Belief]) -> impl Iterator<Item = &Belief> {
    let lead = beliefs
        .iter()
        .filter(|it| !it.is_pruned())
        .take(MAX_BELIEFS);
    lead.chain(
        beliefs
            .iter()
            .filter(|it| it.is_pruned())
            .take(MAX_RULED_OUT),
    )
}

pub fn shown_related(found: &Found) -> impl Iterator<Item = &Entry> {
    found.related.iter().take(MAX_RELATED).map(|entry| &**entry)
}

pub fn compose(found: &Found, is_detailed: bool) -> String {
    let mut text = verdict(found);
    for belief in shown(&found.beliefs) {
        describe(&mut text, belief, if is_detailed { 4 } else { 2 });
    }
    let left_out = found.beliefs.len() - shown(&found.beliefs).count();
    if left_out > 0 {
        let _ = write!(text, "\n\nLess likely hypotheses left out: {left_out}.");
    }
    if !found.related.is_empty() {
        text += "\n\nRelated, but with no stance, and so not counted:";
    }
    for entry in shown_related(found) {
        let _ = write!(
            text,
            "\n- {} [{} {}]",
            excerpt(&entry.text, TEXT_CHARS),
            entry.kind,
            entry.id
        );
    }
    let _ = write!(
        text,
        "\n\nWhat would settle it: {}",
        next_test(&found.beliefs)
    );
    text
}

fn verdict(found: &Found) -> String {
    match &found.beliefs[..] {
        [] if found.related.is_empty() => {
            "Memory holds nothing that bears on this question.".into()
        }
        [] => "Memory holds no hypothesis or fact that answers this question.".into(),
        [first, ..] if first.is_pruned() => {
            "Every hypothesis that bears on this is ruled out.".into()
        }
        [first, second, ..] if first.posterior() == second.posterior() => {
            format!(
                "Nothing recorded decides between [{}] and [{}].",
                first.name, second.name
            )
        }
        [first, ..] => {
            let lead = match (first.evidence.is_empty(), first.origin) {
                (true, Origin::Memory) => "Remembered as a fact, with no evidence recorded",
                (true, _) => "Likeliest by its prior alone",
                _ if first.posterior() <= 0.5 => {
                    "No hypothesis is more likely than not. The nearest"
                }
                _ => "Best supported",
            };
            format!(
                "{lead}: {} [{}]",
                excerpt(&first.text, TEXT_CHARS),
                first.name
            )
        }
    }
}

fn describe(text: &mut String, belief: &Belief, most_evidence: usize) {
    let origin = match belief.origin {
        Origin::Journal => "hypothesis",
        Origin::Memory => "memory",
        Origin::Caller => "given hypothesis",
        Origin::Worker => "the worker's hypothesis",
    };
    let lead = if belief.is_pruned() {
        "Ruled out: "
    } else {
        ""
    };
    let basis = if belief.priors.is_empty() {
        "no stated prior, taken as"
    } else {
        "a prior of"
    };
    let (claim, name, posterior, prior) = (
        excerpt(&belief.text, TEXT_CHARS),
        &belief.name,
        belief.posterior(),
        belief.prior(),
    );
    let _ = write!(
        text,
        "\n\n{lead}{claim} [{origin} {name}]: {posterior:.2}, from {basis} {prior:.2}."
    );
    let rivals: Vec<String> = belief
        .disputed_with
        .iter()
        .map(ToString::to_string)
        .collect();
    for (relation, names) in [("Also stated as", &belief.merged), ("Disputed by", &rivals)] {
        if !names.is_empty() {
            let _ = write!(
                text,
                " {relation} {}.",
                excerpt(&names.join(", "), TEXT_CHARS)
            );
        }
    }
    for (label, stance) in [("For", Stance::Supports), ("Against", Stance::Contradicts)] {
        let evidence = belief.with_stance(stance);
        for one in evidence.iter().take(most_evidence) {
            let _ = write!(
                text,
                "\n- {label}: {} [{}]",
                excerpt(&one.text, TEXT_CHARS),
                citation(one)
            );
        }
        if evidence.len() > most_evidence {
            let _ = write!(
                text,
                "\n- {label}: {} more.",
                evidence.len() - most_evidence
            );
        }
    }
}

fn citation(evidence: &Evidence) -> String {
    let facts = [
        Some(evidence.id.map_or("given".into(), |id| id.to_string())),
        evidence
            .source
            .as_ref()
            .map(|source| format!("from {}", excerpt(source, 40))),
        (evidence.origin == Origin::Worker).then(|| "as the worker judges it".into()),
        evidence.is_stale.then(|| "stale".into()),
        evidence.is_disputed.then(|| "disputed".into()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The test of the standing hypothesis that is most in doubt.
fn next_test(beliefs: &[Belief]) -> String {
    let doubt = |belief: &&Belief| ((belief.posterior() - 0.5).abs() * 1e6) as u64;
    let lead = || shown(beliefs).filter(|belief| !belief.is_pruned());
    let Some(belief) = lead()
        .filter(|it| it.prediction.is_some())
        .min_by_key(doubt)
        .or_else(|| lead().next())
    else {
        return "state a hypothesis with form_hypothesis, then record evidence with observe and a stance.".into();
    };
    match &belief.prediction {
        Some(prediction) => {
            format!(
                "test what [{}] predicts: {}",
                belief.name,
                excerpt(prediction, TEXT_CHARS)
            )
        }
        None if !belief.disputed_with.is_empty() => format!(
            "check [{}] against the project, and forget the side that is wrong.",
            belief.name
        ),
        None => {
            format!(
                "say what would be seen if [{}] were false, and look for that.",
                belief.name
            )
        }
    }
}

/// A line for each standing hypothesis that has a weakness.
pub fn reflect(beliefs: &[Belief]) -> Vec<String> {
    let lines = shown(beliefs)
        .filter(|belief| !belief.is_pruned())
        .filter_map(|belief| {
            let weaknesses: Vec<_> = Weakness::of(belief)
                .into_iter()
                .map(|it| it.explained(belief))
                .collect();
            (!weaknesses.is_empty())
                .then(|| format!("- [{}] is {}.", belief.name, weaknesses.join(", ")))
        });
    lines.collect()
}

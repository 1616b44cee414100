//! The answer in words. It starts with what the evidence says, or with the lack of any.

use super::audit::Weakness;
use super::belief::{Belief, sort_key};
use super::description::{Detail, describe};
use super::extent::Extent;
use super::gather::Gathered;
use super::text::quote;
use crate::catalog::EntryView;
use crate::rendering::{EntryLine, Length};

const MAX_SUMMARY_CHARS: usize = 850;

/// Returns as much of the answer as fits a summary. The beliefs must be sorted best first.
pub fn summary(gathered: &Gathered) -> String {
    let mut extent = Extent::FULL;
    loop {
        let answer = compose(gathered, extent);
        match extent.reduced() {
            Some(smaller) if answer.chars().count() > MAX_SUMMARY_CHARS => extent = smaller,
            _ => return answer,
        }
    }
}

/// Returns the whole answer, with its audit.
pub fn detailed(gathered: &Gathered) -> String {
    let mut answer = compose(gathered, Extent::FULL);
    let audit_lines = audit_lines(&gathered.beliefs);
    if !audit_lines.is_empty() {
        answer += &format!("\n\nAudit:\n{}", audit_lines.join("\n"));
    }
    answer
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

/// Returns the first few beliefs on the current question that are not ruled out.
fn plausible_beliefs(beliefs: &[Belief]) -> impl Iterator<Item = &Belief> {
    let is_plausible = |belief: &&Belief| belief.is_current && !belief.is_pruned();
    beliefs
        .iter()
        .filter(is_plausible)
        .take(Extent::FULL.plausible)
}

fn compose(gathered: &Gathered, extent: Extent) -> String {
    let beliefs = &gathered.beliefs;
    let reported = extent.select(beliefs);
    let mut paragraphs: Vec<String> = opening(gathered).into_iter().collect();
    for (index, belief) in reported.iter().enumerate() {
        let is_first = index == 0;
        let is_leader = is_first && tied_pair(beliefs).is_none();
        let label = label(belief, is_leader);
        paragraphs.push(format!(
            "{label}{}",
            describe(belief, &gathered.question, detail(extent, is_first))
        ));
    }
    let left_out = beliefs.len() - reported.len();
    if left_out > 0 {
        paragraphs.push(format!("Further hypotheses left out: {left_out}."));
    }
    // With no belief to report, the related entries are all that there is to show.
    let related_count = extent.related.max(usize::from(beliefs.is_empty()));
    let related = &gathered.related[..related_count.min(gathered.related.len())];
    if !related.is_empty() {
        paragraphs.push(describe_related(
            related,
            &gathered.question,
            extent.text_chars,
        ));
    }
    paragraphs.extend(next_test(beliefs, extent.text_chars));
    paragraphs.join("\n\n")
}

fn detail(extent: Extent, is_first: bool) -> Detail {
    let mut detail = Detail {
        claim_chars: extent.text_chars,
        evidence_chars: extent.text_chars,
        evidence_per_side: extent.other_evidence,
    };
    if is_first {
        detail.claim_chars *= 2;
        detail.evidence_per_side = extent.first_evidence;
    }
    detail
}

/// Returns the sentence to start with, unless the first belief is the answer.
fn opening(gathered: &Gathered) -> Option<String> {
    let beliefs = &gathered.beliefs;
    if beliefs.first().is_some_and(Belief::can_answer) {
        let [first, second] = tied_pair(beliefs)?.map(|belief| &belief.name);
        return Some(format!(
            "Nothing recorded decides between [{first}] and [{second}]."
        ));
    }
    let current: Vec<&Belief> = beliefs.iter().filter(|belief| belief.is_current).collect();
    let sentence = if current.is_empty() && gathered.related.is_empty() {
        "Memory holds nothing that bears on this question, so there is no evidence to weigh."
    } else if current.iter().all(|belief| belief.evidence.is_empty()) {
        "No evidence bears on this question."
    } else if current.iter().all(|belief| belief.is_pruned()) {
        "Every hypothesis that bears on this is ruled out."
    } else {
        "No evidence supports any hypothesis that stands."
    };
    Some(sentence.into())
}

/// Returns the first two beliefs if they are rivals, and equally likely. Two memories are rivals
/// only if they are in dispute.
fn tied_pair(beliefs: &[Belief]) -> Option<[&Belief; 2]> {
    let [first, second, ..] = beliefs else {
        return None;
    };
    let are_rivals = second.is_current
        && first.can_answer() == second.can_answer()
        && (!first.is_plain_fact() || !first.disputed_with.is_empty());
    (are_rivals && first.posterior() == second.posterior()).then_some([first, second])
}

/// Says how a belief stands, and for the leader on what grounds it leads.
fn label(belief: &Belief, is_leader: bool) -> &'static str {
    if !belief.is_current {
        "On an earlier question: "
    } else if belief.is_pruned() {
        "Ruled out: "
    } else if !is_leader {
        ""
    } else if belief.is_plain_fact() {
        "Remembered as a fact, with no evidence recorded: "
    } else if belief.evidence.is_empty() && !belief.priors.is_empty() {
        "Likeliest by its prior alone: "
    } else if !belief.can_answer() {
        ""
    } else if belief.posterior() <= 0.5 {
        "Supported, but not more likely than not: "
    } else {
        "Best supported: "
    }
}

fn describe_related(related: &[EntryView], question: &str, text_chars: usize) -> String {
    let mut text = String::from("Related, but not counted:\n");
    for view in related {
        let length = Length {
            whole: text_chars,
            excerpt: text_chars,
        };
        text += &EntryLine {
            view,
            remarks: Vec::new(),
            length,
            words: question,
        }
        .render();
    }
    text.trim_end().into()
}

/// Suggests how to test the plausible hypothesis that is most in doubt. A fact that nothing
/// disputes needs no test.
fn next_test(beliefs: &[Belief], text_chars: usize) -> Option<String> {
    let most_doubtful_testable = plausible_beliefs(beliefs)
        .filter(|belief| belief.prediction.is_some())
        .min_by_key(|belief| sort_key((belief.posterior() - 0.5).abs()));
    let Some(belief) = most_doubtful_testable.or_else(|| plausible_beliefs(beliefs).next()) else {
        let advice = "What would settle it: state a hypothesis with form_hypothesis, then record \
                      evidence with observe and a stance. If it may be noted in other words, try \
                      search_memory.";
        return Some(advice.into());
    };
    let name = &belief.name;
    let test = if let Some(prediction) = &belief.prediction {
        format!(
            "test what [{name}] predicts: {}",
            quote(prediction, text_chars)
        )
    } else if !belief.disputed_with.is_empty() {
        format!("check [{name}] against the project, and forget the side that is wrong.")
    } else if belief.is_plain_fact() {
        return None;
    } else {
        format!("say what would be seen if [{name}] were false, and look for that.")
    };
    Some(format!("What would settle it: {test}"))
}

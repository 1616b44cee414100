//! Reports each dispute once, however many sides it has.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::entries_by_id::EntriesById;
use super::finding::{Finding, Lint};
use crate::catalog::{Liveness, file_order};
use crate::model::field::TOPIC;
use crate::model::{Entry, Id, excerpt};
use crate::team::leaks;

/// A dispute with more sides than this is counted, and its sides are not named.
const MAX_SIDES_NAMED: usize = 5;
const MAX_TOPIC_CHARS: usize = 80;

pub fn check(liveness: &Liveness, by_id: &EntriesById, allowed_secrets: &[String]) -> Vec<Finding> {
    let mut disputes: Vec<Vec<Id>> = liveness.disputes().collect();
    // The largest come first, since they may hold all the sides of smaller ones.
    disputes.sort_by_cached_key(|ids| (Reverse(ids.len()), ids.clone()));
    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    for ids in disputes {
        if ids.iter().all(|id| reported.contains(id)) {
            continue;
        }
        reported.extend(ids.iter().copied());
        let mut sides: Vec<&Entry> = ids.iter().filter_map(|id| by_id.get(id).copied()).collect();
        sides.sort_by(|one, other| file_order(one, other));
        // A repeated id is a finding of its own.
        sides.dedup_by_key(|side| side.id);
        let [first, rivals @ ..] = sides.as_slice() else {
            continue;
        };
        if rivals.iter().all(|rival| rival.text == first.text) {
            continue;
        }
        if sides.len() <= MAX_SIDES_NAMED {
            findings.push(naming_sides(first, rivals));
        } else {
            findings.push(counting_sides(first, rivals, allowed_secrets));
        }
    }
    findings
}

fn naming_sides(first: &Entry, rivals: &[&Entry]) -> Finding {
    let mut ids = vec![first.id.to_string()];
    let mut locations = Vec::new();
    for rival in rivals {
        ids.push(rival.id.to_string());
        if rival.text != first.text {
            locations.push(format!("{} at {}", rival.id, rival.path_and_line()));
        }
    }
    let message = format!(
        "memory {} is disputed by {}",
        first.id,
        locations.join(" and ")
    );
    let fix = format!(
        "Run `agi-mcp forget ID` on what is wrong, or `agi-mcp remember TEXT --replaces {}`",
        ids.join(",")
    );
    Finding::warning(Lint::Dispute, first.diagnostic(message, fix))
}

fn counting_sides(first: &Entry, rivals: &[&Entry], allowed_secrets: &[String]) -> Finding {
    let count = rivals.len() + 1;
    let key = first.topic_key();
    let problem = if let Some(topic) = first.get(TOPIC)
        && rivals.iter().all(|rival| rival.topic_key() == key)
    {
        let topic = if leaks::in_text(&topic, allowed_secrets).is_some() {
            "…".into()
        } else {
            excerpt(&topic, MAX_TOPIC_CHARS)
        };
        let message = format!(
            "{count} live memories have the topic `{topic}`, so they all count as disputed"
        );
        let fix = "A topic is a question with one answer. If this is a category, move it to `tags`";
        first.diagnostic(message, fix)
    } else {
        let message =
            format!("{count} live memories replace the same one, so they all count as disputed");
        first.diagnostic(message, "Keep `replaces` in one of them alone")
    };
    Finding::warning(Lint::Dispute, problem)
}

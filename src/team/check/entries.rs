//! Checks of the entries together, and against the code that they are about.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use super::finding::{Finding, Lint};
use crate::anchors::{AnchorChecker, StaleAnchor, Staleness};
use crate::catalog::Liveness;
use crate::memory::Contents;
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{Entry, Id, Kind};
use crate::team::leaks;
use crate::workspace::Call;

/// The first entry that has each id.
type EntriesById<'a> = HashMap<Id, &'a Entry>;

pub fn check(call: &Call, contents: &Contents) -> Vec<Finding> {
    let liveness = Liveness::among(contents.entries());
    let entries: Vec<Arc<Entry>> = contents.entries().cloned().collect();
    let mut findings = Vec::new();
    let mut by_id = EntriesById::new();
    for entry in &entries {
        if let Some(first) = by_id.get(&entry.id) {
            findings.push(Finding::error(Lint::RepeatedId, entry.repeats_id_of(first)));
        } else {
            by_id.insert(entry.id, entry);
        }
    }
    findings.extend(disputes(&entries, &liveness, &by_id));
    findings.extend(replacement_cycles(&entries, &liveness, &by_id));
    findings.extend(stale_anchors(call, &entries, &liveness));
    if let Some(finding) = overlong_priority_context(&entries) {
        findings.push(finding);
    }
    findings
}

/// Reports each dispute once, not once for each of its sides.
fn disputes(entries: &[Arc<Entry>], liveness: &Liveness, by_id: &EntriesById) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    for entry in entries {
        let rivals = liveness.disputed_with(entry.id);
        if rivals.is_empty() {
            continue;
        }
        let mut sides = vec![entry.id];
        sides.extend(&rivals);
        if sides.iter().all(|id| reported.contains(id)) {
            continue;
        }
        reported.extend(sides.iter().copied());

        let rival_locations: Vec<String> = rivals
            .iter()
            .filter_map(|id| by_id.get(id))
            .map(|rival| format!("{} at {}", rival.id, rival.path_and_line()))
            .collect();
        let message = format!(
            "memory {} is disputed by {}",
            entry.id,
            rival_locations.join(" and ")
        );
        let ids: Vec<String> = sides.iter().map(Id::to_string).collect();
        let fix = format!(
            "Run `agi-mcp forget ID` on what is wrong, or `agi-mcp remember TEXT --replaces {}`",
            ids.join(",")
        );
        let problem = entry.diagnostic(message, fix);
        findings.push(Finding::warning(Lint::Dispute, problem));
    }
    findings
}

/// Reports memories that replace each other. They are all superseded, so their fact is never shown.
fn replacement_cycles(
    entries: &[Arc<Entry>],
    liveness: &Liveness,
    by_id: &EntriesById,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for id in one_id_per_cycle(entries, liveness) {
        if let Some(successor) = liveness.replaced_by(id)
            && let Some(entry) = by_id.get(&id)
        {
            let message = format!(
                "memory {id} is replaced by {successor}, which it replaces in turn, \
                 so neither is shown"
            );
            let problem = entry.diagnostic(message, "Take `replaces` out of the older one");
            findings.push(Finding::warning(Lint::Circle, problem));
        }
    }
    findings
}

/// Walks from each entry to its successors, and returns each id at which a walk meets itself.
fn one_id_per_cycle(entries: &[Arc<Entry>], liveness: &Liveness) -> Vec<Id> {
    let mut ids = Vec::new();
    let mut visited_by = HashMap::new();
    for (walk, entry) in entries.iter().enumerate() {
        let mut next = Some(entry.id);
        while let Some(id) = next {
            if let Some(&first_walk) = visited_by.get(&id) {
                if first_walk == walk {
                    ids.push(id);
                }
                break;
            }
            visited_by.insert(id, walk);
            next = liveness.replaced_by(id);
        }
    }
    ids
}

/// Reports the live entries whose files have changed or are missing.
fn stale_anchors(call: &Call, entries: &[Arc<Entry>], liveness: &Liveness) -> Vec<Finding> {
    let checker = AnchorChecker::new(call.root());
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    let mut findings = Vec::new();
    for entry in entries {
        // Goals, tasks and the journal tell of work on their files, so those are bound to change.
        let is_claim = matches!(entry.kind, Kind::Memory | Kind::Note | Kind::Directive);
        if !is_claim || !liveness.is_live(entry) {
            continue;
        }
        for StaleAnchor { anchor, why } in checker.stale_anchors(entry) {
            let anchor = name_without_secrets(&anchor, allowed);
            findings.push(stale_warning(entry, &anchor, why));
        }
    }
    findings
}

fn name_without_secrets(anchor: &impl Display, allowed: &[String]) -> String {
    let name = anchor.to_string();
    if leaks::in_text(&name, allowed).is_some() {
        "a file".into()
    } else {
        name
    }
}

fn stale_warning(entry: &Entry, anchor: &str, staleness: Staleness) -> Finding {
    let id = entry.id;
    let state = match staleness {
        Staleness::Changed => "has changed",
        Staleness::Missing => "is missing",
    };
    let remedy = match staleness {
        Staleness::Changed => {
            format!(r#"run `agi-mcp call update_memory '{{"id": {id}, "verified": true}}'`"#)
        }
        Staleness::Missing => "correct its `files`".into(),
    };
    let message = format!("{} {id} is about {anchor}, which {state}", entry.kind);
    let fix = format!("If it still holds, {remedy}; if not, run `agi-mcp forget {id}`");
    Finding::warning(Lint::Stale, entry.diagnostic(message, fix))
}

/// Returns a warning past the advised length, and an error past the limit.
fn overlong_priority_context(entries: &[Arc<Entry>]) -> Option<Finding> {
    let parts: Vec<&Arc<Entry>> = entries
        .iter()
        .filter(|entry| entry.kind == Kind::Priority)
        .collect();
    let length: usize = parts.iter().map(|entry| entry.text.chars().count()).sum();
    if length <= PRIORITY_ADVISED_CHARS {
        return None;
    }
    let message =
        format!("Priority Context has {length} characters, which every conversation loads");
    let fix = format!("Keep it to {PRIORITY_ADVISED_CHARS}, and move the rest to MANUAL");
    let problem = parts.first()?.diagnostic(message, fix);
    if length > PRIORITY_CHARS {
        Some(Finding::error(Lint::PriorityLength, problem))
    } else {
        Some(Finding::warning(Lint::PriorityLength, problem))
    }
}

//! What can be told only from the entries together, and from the code that they are about.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Finding, Lint};
use crate::anchors::{AnchorChecker, Staleness};
use crate::memory::{Contents, Liveness};
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{Entry, Id, Kind};
use crate::team::leaks;
use crate::workspace::Call;

type ById<'a> = HashMap<Id, &'a Entry>;

pub fn check(call: &Call, contents: &Contents) -> Vec<Finding> {
    let liveness = Liveness::among(call, contents);
    let entries = &Vec::from_iter(contents.entries().cloned());
    let (mut findings, mut by_id) = (Vec::new(), ById::new());
    for entry in entries {
        let first = *by_id.entry(entry.id).or_insert(entry);
        if !std::ptr::eq(first, &**entry) {
            findings.push(Finding::error(Lint::RepeatedId, entry.repeats_id_of(first)));
        }
    }
    findings.extend(disputes(entries, &liveness, &by_id));
    findings.extend(circles(entries, &liveness, &by_id));
    findings.extend(stale_anchors(call, entries, &liveness));
    findings.extend(priority_length(entries));
    findings
}

/// One for each dispute, not for each of its sides.
fn disputes(entries: &[Arc<Entry>], liveness: &Liveness, by_id: &ById) -> Vec<Finding> {
    let (mut findings, mut named) = (Vec::new(), HashSet::new());
    for entry in entries {
        let rivals = liveness.disputed_with(entry.id);
        let sides = || [&entry.id].into_iter().chain(rivals);
        if rivals.is_empty() || sides().all(|id| named.contains(id)) {
            continue;
        }
        named.extend(sides().copied());
        let places = rivals
            .iter()
            .filter_map(|id| Some(format!("{id} at {}", by_id.get(id)?.path_and_line())));
        let message = format!(
            "memory {} is disputed by {}",
            entry.id,
            Vec::from_iter(places).join(" and ")
        );
        let fix = format!(
            "Run `agi-mcp forget ID` on what is wrong, or `agi-mcp remember TEXT --replaces {}`",
            Vec::from_iter(sides().map(Id::to_string)).join(",")
        );
        findings.push(Finding::warning(
            Lint::Dispute,
            entry.diagnostic(message, fix),
        ));
    }
    findings
}

/// Memories that replace each other are all superseded, so their fact is gone from sight.
fn circles(entries: &[Arc<Entry>], liveness: &Liveness, by_id: &ById) -> Vec<Finding> {
    let (mut findings, mut reached_from) = (Vec::new(), HashMap::new());
    for (start, entry) in entries.iter().enumerate() {
        let mut next = Some(entry.id);
        while let Some(id) = next.filter(|id| !reached_from.contains_key(id)) {
            reached_from.insert(id, start);
            next = liveness.replaced_by(id);
        }
        let again = next.filter(|id| reached_from.get(id) == Some(&start));
        findings.extend(again.and_then(|id| {
            let message = format!(
                "memory {id} is replaced by {}, which it replaces in turn, so neither is shown",
                liveness.replaced_by(id)?
            );
            let fix = "Take `replaces` out of the older one";
            Some(Finding::warning(
                Lint::Circle,
                by_id.get(&id)?.diagnostic(message, fix),
            ))
        }));
    }
    findings
}

/// Goals, tasks and the journal tell of work on their files, so those are bound to change.
fn stale_anchors(call: &Call, entries: &[Arc<Entry>], liveness: &Liveness) -> Vec<Finding> {
    let checker = AnchorChecker::new(call);
    let is_claim = |it: &Entry| matches!(it.kind, Kind::Memory | Kind::Note | Kind::Directive);
    let claims = entries
        .iter()
        .filter(|entry| is_claim(entry) && liveness.is_live(entry));
    let findings = claims.flat_map(|entry| {
        checker.staleness(entry).into_iter().map(|(anchor, why)| {
            let (id, kind) = (entry.id, entry.kind);
            let (fate, remedy) = match why {
                Staleness::Changed => (
                    "has changed",
                    format!(
                        r#"run `agi-mcp call update_memory '{{"id": {id}, "verified": true}}'`"#
                    ),
                ),
                Staleness::Missing => ("is missing", "correct its `files`".into()),
            };
            let allowed = &call.policy().config_or_defaults().allowed_secrets;
            let anchor =
                Some(anchor.to_string()).filter(|it| leaks::in_text(it, allowed).is_none());
            let anchor = anchor.as_deref().unwrap_or("a file");
            let message = format!("{kind} {id} is about {anchor}, which {fate}");
            let fix = format!("If it still holds, {remedy}; if not, run `agi-mcp forget {id}`");
            Finding::warning(Lint::Stale, entry.diagnostic(message, fix))
        })
    });
    findings.collect()
}

fn priority_length(entries: &[Arc<Entry>]) -> Option<Finding> {
    let parts = || entries.iter().filter(|entry| entry.kind == Kind::Priority);
    let length: usize = parts().map(|entry| entry.text.chars().count()).sum();
    let message =
        format!("Priority Context has {length} characters, which every conversation loads");
    let fix = format!("Keep it to {PRIORITY_ADVISED_CHARS}, and move the rest to MANUAL");
    let finding = if length > PRIORITY_CHARS {
        Finding::error
    } else {
        Finding::warning
    };
    let first = parts().next().filter(|_| length > PRIORITY_ADVISED_CHARS)?;
    Some(finding(
        Lint::PriorityLength,
        first.diagnostic(message, fix),
    ))
}

//! Checks of what memories say that they replace.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::entries_by_id::EntriesById;
use super::finding::{Finding, Lint};
use crate::catalog::Liveness;
use crate::model::field::REPLACES;
use crate::model::{Entry, Id, Kind};

const MAX_IDS_NAMED: usize = 5;

/// Reports each `replaces` that has no effect, as it names no memory of the project.
pub fn missing_targets(
    entries: &[Arc<Entry>],
    by_id: &EntriesById,
    ids_in_broken_files: &HashSet<Id>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for memory in entries.iter().filter(|entry| entry.kind == Kind::Memory) {
        let mut unknown = Vec::new();
        for id in memory.get(REPLACES).unwrap_or_default() {
            match by_id.get(&id) {
                Some(target) if target.kind != Kind::Memory => {
                    findings.push(other_kind_warning(memory, target));
                }
                None if !ids_in_broken_files.contains(&id) => unknown.push(id),
                _ => {}
            }
        }
        if !unknown.is_empty() {
            findings.push(unknown_ids_warning(memory, &unknown));
        }
    }
    findings
}

fn unknown_ids_warning(memory: &Entry, unknown: &[Id]) -> Finding {
    let named: Vec<String> = unknown
        .iter()
        .take(MAX_IDS_NAMED)
        .map(Id::to_string)
        .collect();
    let mut ids = named.join(", ");
    if unknown.len() > named.len() {
        ids += &format!(" and {} more", unknown.len() - named.len());
    }
    let message = format!(
        "memory {} replaces {ids}, which no entry of the project has as its id. A typed memory \
         with no `id` gets another when it is reworded or renamed, and is then live again",
        memory.id
    );
    let fix = "Write the old id into that memory as `id`. If it was deleted, or is someone's \
               own memory, take the id out of `replaces`";
    Finding::warning(Lint::Replaces, memory.diagnostic(message, fix))
}

fn other_kind_warning(memory: &Entry, target: &Entry) -> Finding {
    let Entry { id, kind, .. } = target;
    let message = format!(
        "memory {} replaces {kind} {id}, but only a memory can be replaced",
        memory.id
    );
    let fix =
        format!("Take the id out of `replaces`, and run `agi-mcp forget {id}` if it is wrong");
    Finding::warning(Lint::Replaces, memory.diagnostic(message, fix))
}

/// Reports memories that replace each other. They are all superseded, so their fact is never shown.
pub fn cycles(entries: &[Arc<Entry>], liveness: &Liveness, by_id: &EntriesById) -> Vec<Finding> {
    let mut findings = Vec::new();
    for id in one_id_per_cycle(entries, liveness, by_id) {
        if let Some(entry) = by_id.get(&id)
            && let Some(successor) = liveness.replaced_by(entry)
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
fn one_id_per_cycle(entries: &[Arc<Entry>], liveness: &Liveness, by_id: &EntriesById) -> Vec<Id> {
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
            next = by_id.get(&id).and_then(|older| liveness.replaced_by(older));
        }
    }
    ids
}

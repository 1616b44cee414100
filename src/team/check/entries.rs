//! Checks of the entries together, and against the code that they are about.

use std::fmt::Display;
use std::sync::Arc;

use super::entries_by_id::EntriesById;
use super::files::CheckedFiles;
use super::finding::{Finding, Lint};
use super::{disputes, lengths, replacements, triggers};
use crate::anchors::{AnchorChecker, StaleAnchor, Staleness};
use crate::catalog::{Liveness, ScopedId};
use crate::model::{Entry, Kind};
use crate::team::leaks;
use crate::workspace::Call;

pub fn check(call: &Call, files: &CheckedFiles) -> Vec<Finding> {
    let contents = &files.contents;
    let replaced = ScopedId::all_in(call.store().scope(), files.replaced_by_broken_files.clone());
    let liveness = Liveness::among(contents.entries(), replaced);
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
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    findings.extend(disputes::check(&liveness, &by_id, allowed));
    findings.extend(replacements::cycles(&entries, &liveness, &by_id));
    findings.extend(replacements::missing_targets(
        &entries,
        &by_id,
        &files.ids_in_broken_files,
    ));
    findings.extend(stale_anchors(call, &entries, &liveness));
    findings.extend(lengths::check(contents, &liveness));
    findings.extend(triggers::check(contents, &liveness, allowed));
    findings
}

/// Reports the live entries whose files have changed or are missing.
fn stale_anchors(call: &Call, entries: &[Arc<Entry>], liveness: &Liveness) -> Vec<Finding> {
    let checker = AnchorChecker::new(call);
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

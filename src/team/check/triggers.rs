//! Checks of the triggers and guards that people typed.

use super::finding::{Finding, Lint};
use crate::catalog::Liveness;
use crate::format::Document;
use crate::memory::Contents;
use crate::model::{Diagnostic, Entry};
use crate::team::leaks;
use crate::triggers::{Flaw, KINDS_WITH_TRIGGERS, flaws_of};

pub fn check(contents: &Contents, liveness: &Liveness, allowed_secrets: &[String]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for document in &contents.documents {
        for entry in document.entries() {
            if !KINDS_WITH_TRIGGERS.contains(&entry.kind) || !liveness.is_live(entry) {
                continue;
            }
            for mut flaw in flaws_of(entry) {
                let line = line_of(&flaw, entry, document);
                if leaks::in_text(&flaw.item, allowed_secrets).is_some() {
                    flaw.item = "…".into();
                }
                let fix = "Correct or remove it";
                let problem = Diagnostic::new(line, flaw.message(), fix).in_file(entry.file());
                // People count on a guard, so one that does not work fails the check.
                findings.push(match entry.guard_mode() {
                    Some(_) => Finding::error(Lint::Guard, problem),
                    None => Finding::warning(Lint::Trigger, problem),
                });
            }
        }
    }
    findings
}

/// Returns the line that has the item or, where it is spelled with escapes, its key.
fn line_of(flaw: &Flaw, entry: &Entry, document: &Document) -> usize {
    let text = document
        .text()
        .get(entry.location.range.clone())
        .unwrap_or_default();
    let key_start = text.find(flaw.key).unwrap_or(0);
    let start = key_start + text[key_start..].find(&flaw.item).unwrap_or(0);
    entry.location.line + text[..start].matches('\n').count()
}

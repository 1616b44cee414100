//! What is wrong with a task's plan, at its line in the file.

use super::plan::{self, PlanItem};
use crate::memory::Contents;
use crate::model::field::PLAN;
use crate::model::{Diagnostic, Entry, Kind};
use crate::team::check::{Finding, Lint};
use crate::workspace::Call;

pub fn read_plan(call: &Call, task: &Entry) -> Result<Vec<PlanItem>, Diagnostic> {
    let text = task.get(PLAN).unwrap_or_default();
    plan::read(&text).map_err(|error| {
        let fix = "Correct it, or untick the step and delete its answer";
        let line = lines_above(call, task, &text) + error.line;
        Diagnostic::new(line, error.message, fix).in_file(task.file())
    })
}

/// Returns a warning if the task's checklist has lost its `## Plan` heading.
pub fn stray_checklist(call: &Call, task: &Entry) -> Option<Diagnostic> {
    if task.get(PLAN).is_some() {
        return None;
    }
    let line_in_text = plan::first_step_line(&task.text)?;
    let line = lines_above(call, task, &task.text) + line_in_text;
    let message = "this checklist is read as the description, so every step counts as pending";
    Some(Diagnostic::new(line, message, "Put the line `## Plan` above it").in_file(task.file()))
}

/// Returns what `check` reports about the project's tasks. A file with a `known` error is skipped,
/// as a message may quote its credential.
pub fn findings(call: &Call, known: &[Finding]) -> Vec<Finding> {
    let contents = Contents::of(call.store(), &[Kind::Task]);
    let mut findings = Vec::new();
    for task in contents.entries() {
        if known.iter().any(|finding| finding.is_error_in(task.file())) {
            continue;
        }
        if let Err(problem) = read_plan(call, task) {
            findings.push(Finding::error(Lint::Syntax, problem));
        } else if let Some(problem) = stray_checklist(call, task) {
            findings.push(Finding::warning(Lint::Ignored, problem));
        }
    }
    findings
}

/// Returns how many lines of the entry's file are above `tail`, which ends the file.
fn lines_above(call: &Call, entry: &Entry, tail: &str) -> usize {
    let file = &entry.location.file;
    let Ok(store) = call.stores().get(file.scope) else {
        return 0;
    };
    let Ok(Some(document)) = store.read(&file.path) else {
        return 0;
    };
    let line_count = document.text().trim_end().lines().count();
    line_count.saturating_sub(tail.lines().count())
}

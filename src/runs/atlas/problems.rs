//! What is wrong with a task's plan, at its line in the file.

use super::{Item, plan};
use crate::memory::Contents;
use crate::model::field::PLAN;
use crate::model::{Diagnostic, Entry, Kind};
use crate::team::check::{Finding, Lint};
use crate::workspace::Call;

pub fn read_plan(call: &Call, task: &Entry) -> Result<Vec<Item>, Diagnostic> {
    let text = task.get(PLAN).unwrap_or_default();
    plan::read(&text).map_err(|flaw| {
        let fix = "Correct it, or untick the step and delete its answer";
        let line = lines_above(call, task, &text) + flaw.line;
        Diagnostic::new(line, flaw.message, fix).in_file(task.file())
    })
}

pub fn stray_checklist(call: &Call, task: &Entry) -> Option<Diagnostic> {
    let line = plan::first_step(&task.text).filter(|_| task.get(PLAN).is_none())?;
    let message = "this checklist is read as the description, so every step counts as pending";
    let line = lines_above(call, task, &task.text) + line;
    Some(Diagnostic::new(line, message, "Put the line `## Plan` above it").in_file(task.file()))
}

/// For `check`. A file with a `known` error is passed over, as a message may quote its credential.
pub fn findings(call: &Call, known: &[Finding]) -> Vec<Finding> {
    let contents = Contents::of(call.store(), &[Kind::Task]);
    let tasks = contents
        .entries()
        .filter(|it| !known.iter().any(|one| one.is_error_in(it.file())));
    let findings = tasks.filter_map(|task| match read_plan(call, task) {
        Err(problem) => Some(Finding::error(Lint::Syntax, problem)),
        Ok(_) => Some(Finding::warning(
            Lint::Ignored,
            stray_checklist(call, task)?,
        )),
    });
    findings.collect()
}

/// How many lines of the entry's file stand above `tail`, which ends it.
fn lines_above(call: &Call, entry: &Entry, tail: &str) -> usize {
    let file = &entry.location.file;
    let document = call
        .stores()
        .get(file.scope)
        .ok()
        .and_then(|store| store.read(&file.path).ok()?);
    let all = document.map_or(0, |document| document.text().trim_end().lines().count());
    all.saturating_sub(tail.lines().count())
}

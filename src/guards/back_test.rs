//! How often a guard would have fired in the project's recent commits.

use crate::git::{Git, GitFailure, PatchDetail, PatchedFile};
use crate::model::Entry;
use crate::triggers::{AddedLine, FileEdit, Guard};
use crate::workspace::Call;

const COMMITS: usize = 200;
/// A guard is broad if it fires in one of so many commits, and in more than a few.
const BROAD_ONE_IN: usize = 10;
const BROAD_AT_LEAST: usize = 3;

#[derive(Clone, Copy)]
pub struct BackTest {
    pub fired: usize,
    /// How many were looked at, without merges.
    pub commits: usize,
}

impl BackTest {
    pub fn is_broad(self) -> bool {
        self.fired >= BROAD_AT_LEAST && self.fired * BROAD_ONE_IN >= self.commits
    }
}

/// Returns a result for each guard. It is `None` for one on commands alone, which leave no history.
pub fn back_test(call: &Call, guards: &[Guard]) -> Result<Vec<Option<BackTest>>, GitFailure> {
    let git = Git::at(call.root());
    if !guards.iter().any(Guard::is_on_changes) || git.commit_named("HEAD").is_none() {
        return Ok(vec![None; guards.len()]);
    }
    let needs_lines = guards.iter().any(|guard| !guard.adds.is_empty());
    let detail = if needs_lines {
        PatchDetail::Lines
    } else {
        PatchDetail::Paths
    };
    let mut fired_in: Vec<Vec<usize>> = vec![Vec::new(); guards.len()];
    let commits = git.each_recent_patch(COMMITS, detail, |commit, file| {
        let edit = edit_of(file);
        for (guard, fired_in) in guards.iter().zip(&mut fired_in) {
            if fired_in.last() != Some(&commit) && guard.stops_edit(&edit).is_some() {
                fired_in.push(commit);
            }
        }
    })?;
    let results = guards.iter().zip(fired_in).map(|(guard, fired_in)| {
        guard.is_on_changes().then_some(BackTest {
            fired: fired_in.len(),
            commits,
        })
    });
    Ok(results.collect())
}

pub fn edit_of(file: PatchedFile) -> FileEdit {
    let lines = file
        .added
        .into_iter()
        .map(|(number, text)| AddedLine { number, text });
    FileEdit {
        added: AddedLine::except(lines, file.removed.iter().map(String::as_str)),
        path: file.path,
        ..FileEdit::default()
    }
}

pub fn warn_if_broad(call: &Call, entry: &Entry) {
    // Without a history to go by, there is nothing to warn of.
    if let Some(guard) = Guard::of(entry)
        && let Ok([Some(test)]) = back_test(call, &[guard]).as_deref()
        && test.is_broad()
    {
        call.warn(format!(
            "This guard is broad: it would have fired in {} of the last {} commits. Narrow its \
             files or adds, or it will mostly stop work that is right.",
            test.fired, test.commits
        ));
    }
}

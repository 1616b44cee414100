//! What is wrong in git's index.

use super::{Finding, Lint};
use crate::git::Git;
use crate::model::Diagnostic;
use crate::store::{FOLDER, ignored_folder, within_store};

pub fn run_state(tracked: &[String]) -> impl Iterator<Item = Finding> {
    tracked
        .iter()
        .filter(|shown| !shown.ends_with("/.gitignore"))
        .filter_map(|shown| {
            let folder = ignored_folder(within_store(shown)?)?;
            let message = "git tracks this file, which belongs to one checkout";
            let fix = format!("Run `git rm -r --cached {FOLDER}/{folder}`, and commit");
            Some(Finding::error(
                Lint::Tracked,
                Diagnostic::new(1, message, fix).in_file(shown),
            ))
        })
}

/// Those that left no markers, as when one side deleted the file.
pub fn open_conflicts(git: &Git, known: &[Finding]) -> Vec<Finding> {
    let is_known = |shown: &String| {
        known
            .iter()
            .any(|it| it.rule == Lint::Conflict && it.problem.path == *shown)
    };
    let open = git
        .unmerged(FOLDER)
        .into_keys()
        .filter(|shown| !is_known(shown));
    let problem = Diagnostic::new(
        1,
        "git has a conflict open on this file",
        "Run `agi-mcp resolve`, or `git add` the file if it is right",
    );
    open.map(|shown| Finding::error(Lint::Conflict, problem.clone().in_file(shown)))
        .collect()
}

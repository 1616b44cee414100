//! Checks of git's index.

use super::finding::{Finding, Lint};
use crate::git::Git;
use crate::model::Diagnostic;
use crate::store::{FOLDER, ignored_folder, within_store};

/// Reports each tracked file that belongs to one checkout, such as the state of a run.
pub fn tracked_local_files(tracked: &[String]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for display_path in tracked {
        if display_path.ends_with("/.gitignore") {
            continue;
        }
        if let Some(folder) = within_store(display_path).and_then(ignored_folder) {
            let message = "git tracks this file, which belongs to one checkout";
            let fix = format!("Run `git rm -r --cached {FOLDER}/{folder}`, and commit");
            let problem = Diagnostic::new(1, message, fix).in_file(display_path);
            findings.push(Finding::error(Lint::Tracked, problem));
        }
    }
    findings
}

/// Reports the conflicts that are not yet `known` because they left no markers, as when one side
/// deleted the file.
pub fn unmerged_files(git: &Git, known: &[Finding]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for display_path in git.unmerged(FOLDER).into_keys() {
        let is_known = known
            .iter()
            .any(|finding| finding.rule == Lint::Conflict && finding.problem.path == display_path);
        if !is_known {
            let message = "git has a conflict open on this file";
            let fix = "Run `agi-mcp resolve`, or `git add` the file if it is right";
            let problem = Diagnostic::new(1, message, fix).in_file(display_path);
            findings.push(Finding::error(Lint::Conflict, problem));
        }
    }
    findings
}

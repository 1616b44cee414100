//! Finds everything that is wrong with a project's store. The user's own store is not looked at, so
//! a team's CI and each member see the same.

mod entries;
mod files;
mod finding;
mod tracking;

pub use finding::{CheckReport, Finding, Lint, Severity};

use crate::config;
use crate::git::Git;
use crate::store::{FOLDER, Store};
use crate::workspace::Call;

/// Returns an error if the store has a newer format. Such a store cannot be opened, and any other
/// finding in it would be a guess.
pub fn newer_format(store: &Store) -> Option<Finding> {
    let Ok(Some(document)) = store.read(config::FILE) else {
        return None;
    };
    let problem = config::check_format(&document).err()?;
    Some(Finding::error(Lint::Format, problem))
}

/// Checks each file, then the entries together, and then git's index.
pub fn check(call: &Call) -> Vec<Finding> {
    let git = Git::at(call.root());
    let tracked = git.tracked_files(FOLDER).unwrap_or_default();
    let checked = files::check(call, &tracked);
    let mut findings = checked.findings;
    findings.extend(entries::check(call, &checked.contents));
    if let Some(problem) = call.store().left_out_problem() {
        findings.push(Finding::error(Lint::File, problem));
    }
    findings.extend(tracking::tracked_local_files(&tracked));
    findings.extend(tracking::unmerged_files(&git, &findings));
    findings
}

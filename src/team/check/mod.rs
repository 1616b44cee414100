//! Finds everything that is wrong with a project's store. The user's own store is not looked at, so
//! a team's CI and each member see the same.

mod added_lines;
mod disputes;
mod entries;
mod entries_by_id;
mod files;
mod finding;
mod lengths;
mod replacements;
mod rule_paths;
mod tracking;
mod triggers;

pub use added_lines::added_lines;
pub use finding::{CheckReport, Finding, Lint, Severity};
pub use rule_paths::docs;
use tracking::Tracking;

use super::repository::StoreRepository;
use crate::config;
use crate::store::Store;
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
    let repository = StoreRepository::of(call);
    let tracking = Tracking::read(call.store(), &repository);
    let checked = files::check(call, &repository, tracking.paths());
    let of_entries = entries::check(call, &checked);
    let mut findings = checked.findings;
    findings.extend(of_entries);
    if let Some(problem) = call.store().left_out_problem() {
        findings.push(Finding::error(Lint::File, problem));
    }
    findings.extend(tracking.check(&findings));
    findings
}

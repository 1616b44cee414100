//! Warns of ignore rules that would keep the store's files from being committed.

use super::attributes;
use super::context::InitContext;
use crate::config;
use crate::model::Time;
use crate::store::{FOLDER, JOURNAL, NOTEPAD, PROJECT_MEMORY};
use crate::team::ignore_rules::{IgnoredFiles, ignored_files};
use crate::team::repository::StoreRepository;

pub fn warn(init: &mut InitContext) {
    let store = init.call.store();
    let mut paths = typical_paths();
    // Git fails on a path behind a link.
    paths.retain(|path| store.try_metadata(path).is_ok());
    // A git that does not answer has been reported with the merge driver.
    let all = ignored_files(&StoreRepository::of(init.call), &paths).unwrap_or_default();
    for ignored in all {
        let defeats_team = init.options.team && ignored.is_whole_store;
        if !ignored.is_deliberate || defeats_team {
            init.report.warn(warning(&ignored));
        }
    }
}

/// Returns a path for each sort of file that is shared. Most do not exist yet.
fn typical_paths() -> Vec<String> {
    let date = Time::now().date();
    let month = date.rsplit_once('-').map_or("", |(month, _)| month);
    let files = [NOTEPAD, PROJECT_MEMORY, config::FILE, attributes::FILE];
    let folders = ["memories", "goals", "tasks", "subagents"];
    let mut paths: Vec<String> = files.map(String::from).into();
    paths.extend(folders.map(|folder| format!("{folder}/entry.md")));
    paths.push(format!("{JOURNAL}/{month}/{date}.md"));
    paths
}

fn warning(ignored: &IgnoredFiles) -> String {
    let names: Vec<&str> = ignored
        .paths
        .iter()
        .filter_map(|path| path.split_inclusive('/').next())
        .collect();
    let what = if ignored.is_whole_store {
        format!("all of {FOLDER}")
    } else {
        format!("the store's {}", names.join(", "))
    };
    format!(
        "{} keeps {what} out of git. {}.",
        ignored.rule(),
        ignored.fix()
    )
}

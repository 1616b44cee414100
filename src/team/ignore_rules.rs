//! Ignore rules that keep a store's files from the team, such as a `tasks/` meant for the code.

use std::collections::BTreeMap;

use super::repository::StoreRepository;
use crate::git::{GitFailure, IgnoreRule, IgnoredPath};
use crate::store::FOLDER;

/// The files of a store that one rule ignores.
pub struct IgnoredFiles {
    rule: IgnoreRule,
    /// Within the store, and never empty.
    pub paths: Vec<String>,
    /// The rule ignores the store's folder itself.
    pub is_whole_store: bool,
    /// The rule names the store or stands within it, so it is no accident.
    pub is_deliberate: bool,
}

impl IgnoredFiles {
    /// Returns the rule and its place, as part of a sentence.
    pub fn rule(&self) -> String {
        let IgnoreRule {
            file,
            line,
            pattern,
        } = &self.rule;
        format!("`{pattern}` at {file}:{line}")
    }

    /// Returns how to get the files committed, without a full stop.
    pub fn fix(&self) -> String {
        if self.is_deliberate {
            return "Take that line out".into();
        }
        // Git reads no ignore file within a folder that it ignores.
        if self.is_whole_store {
            return format!("Add `!{FOLDER}/` below that line, or `{FOLDER}/` to keep it out");
        }
        let pattern = &self.rule.pattern;
        let last_name = pattern.split_inclusive('/').next_back().unwrap_or(pattern);
        format!(
            "Add `!{last_name}` to {FOLDER}/.gitignore, or `{last_name}` to keep such files out"
        )
    }
}

/// Returns those of `paths` that git ignores, by rule. They are within the store, and need not
/// exist. A project that is ignored as a whole is no part of the repository, and has none.
pub fn ignored_files(
    repository: &StoreRepository,
    paths: &[String],
) -> Result<Vec<IgnoredFiles>, GitFailure> {
    let git = repository.git();
    let git_paths: Vec<String> = paths.iter().map(|path| repository.git_path(path)).collect();
    let mut by_rule = BTreeMap::<IgnoreRule, Vec<String>>::new();
    for IgnoredPath { path, rule } in git.ignored_paths(&git_paths)? {
        if let Some(path) = repository.store_path(&path) {
            by_rule.entry(rule).or_default().push(path.into());
        }
    }
    if by_rule.is_empty() {
        return Ok(Vec::new());
    }

    let is_ignored = |path: &str| {
        let ignored = git.ignored_paths(&[path.into()])?;
        Ok(!ignored.is_empty())
    };
    let is_below_top = git.path_from_top().is_some_and(|path| !path.is_empty());
    if is_below_top && is_ignored(".")? {
        return Ok(Vec::new());
    }
    let is_whole_store = !repository.is_stores_own() && is_ignored(FOLDER)?;
    let mut all = Vec::new();
    for (rule, paths) in by_rule {
        all.push(IgnoredFiles {
            is_deliberate: is_deliberate(repository, &rule),
            rule,
            paths,
            is_whole_store,
        });
    }
    Ok(all)
}

fn is_deliberate(repository: &StoreRepository, rule: &IgnoreRule) -> bool {
    let stands_in_store = if repository.is_stores_own() {
        std::path::Path::new(&rule.file).is_relative()
    } else {
        rule.file.split('/').any(|name| name == FOLDER)
    };
    stands_in_store || rule.pattern.contains(FOLDER)
}

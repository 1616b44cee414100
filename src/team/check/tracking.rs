//! Checks that need git: what it tracks, ignores and has as unmerged.

use std::collections::HashSet;

use super::finding::{Finding, Lint};
use crate::config;
use crate::format::{Layout, is_markdown};
use crate::git::{GitFailure, TrackedFile};
use crate::model::Diagnostic;
use crate::store::{FOLDER, Store, ignored_folder};
use crate::team::ignore_rules::ignored_files;
use crate::team::repository::StoreRepository;

pub struct Tracking<'a> {
    store: &'a Store,
    repository: &'a StoreRepository,
    files: Vec<TrackedFile>,
    /// Why `files` is empty, if git gave no answer.
    failure: Option<GitFailure>,
}

impl<'a> Tracking<'a> {
    pub fn read(store: &'a Store, repository: &'a StoreRepository) -> Self {
        let (files, failure) = match repository.git().index_entries(repository.store_folder()) {
            Ok(files) => (files, None),
            Err(failure) => (Vec::new(), Some(failure)),
        };
        Self {
            store,
            repository,
            files,
            failure,
        }
    }

    /// Returns the paths within the store that git tracks.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|file| self.store_path(file))
    }

    /// Returns the findings to add to the `known` ones.
    pub fn check(&self, known: &[Finding]) -> Vec<Finding> {
        if let Some(failure) = &self.failure {
            return self.not_checked(failure).into_iter().collect();
        }
        let mut findings = self.tracked_local_files();
        findings.extend(self.plain_links());
        for outcome in [self.unmerged_files(known), self.git_ignored_files()] {
            match outcome {
                Ok(found) => findings.extend(found),
                Err(failure) => findings.extend(self.not_checked(&failure)),
            }
        }
        findings
    }

    /// Says that git gave no answer, unless there is no store or no repository to ask about.
    fn not_checked(&self, failure: &GitFailure) -> Option<Finding> {
        if !self.store.exists() || !self.repository.git().is_in_repository() {
            return None;
        }
        let message =
            format!("tracked and ignored files and open conflicts are not checked, as {failure}");
        let problem = Diagnostic::new(1, message, failure.fix()).in_file(FOLDER);
        Some(Finding::warning(Lint::Unchecked, problem))
    }

    /// Reports each tracked file that belongs to one checkout, such as the state of a run.
    fn tracked_local_files(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for path in self.paths().filter(|path| !path.ends_with("/.gitignore")) {
            let Some(folder) = ignored_folder(path) else {
                continue;
            };
            let command = if self.repository.is_stores_own() {
                format!("git -C {FOLDER} rm -r --cached {folder}")
            } else {
                format!("git rm -r --cached {FOLDER}/{folder}")
            };
            let message = "git tracks this file, which belongs to one checkout";
            let problem = self.problem(path, message, format!("Run `{command}`, and commit"));
            findings.push(Finding::error(Lint::Tracked, problem));
        }
        findings
    }

    /// Reports the links that are plain files here, as other clones report the links themselves.
    fn plain_links(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for file in &self.files {
            if let Some(path) = self.store_path(file)
                && self.repository.git().plain_link_target(file).is_some()
                && self.store.metadata(path).is_some()
            {
                let message = "git tracks this as a symbolic link, which is not followed";
                let fix = "Run `git rm` on it, and put the real file here";
                findings.push(Finding::error(Lint::File, self.problem(path, message, fix)));
            }
        }
        findings
    }

    /// Reports the conflicts that are not yet `known` because they left no markers, as when one
    /// side deleted the file.
    fn unmerged_files(&self, known: &[Finding]) -> Result<Vec<Finding>, GitFailure> {
        let known_files: HashSet<&str> = known
            .iter()
            .filter(|finding| finding.rule == Lint::Conflict)
            .map(|finding| finding.problem.path.as_str())
            .collect();
        let repository = self.repository;
        let mut findings = Vec::new();
        for git_path in repository.git().unmerged(repository.store_folder())?.keys() {
            let display_path = match repository.store_path(git_path) {
                Some(path) => self.store.display_path(path),
                None => git_path.clone(),
            };
            if !known_files.contains(display_path.as_str()) {
                let message = "git has a conflict open on this file";
                let fix = "Run `agi-mcp resolve`, or `git add` the file if it is right";
                let problem = Diagnostic::new(1, message, fix).in_file(display_path);
                findings.push(Finding::error(Lint::Conflict, problem));
            }
        }
        Ok(findings)
    }

    /// Reports each rule that ignores shared files by accident, at the first of them.
    fn git_ignored_files(&self) -> Result<Vec<Finding>, GitFailure> {
        let tracked: HashSet<&str> = self.paths().collect();
        // A store that cannot be listed has been reported.
        let mut paths = self.store.paths("").unwrap_or_default();
        paths.retain(|path| is_for_the_team(path) && !tracked.contains(path.as_str()));
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut findings = Vec::new();
        for ignored in ignored_files(self.repository, &paths)? {
            if !ignored.is_deliberate
                && let Some((first, others)) = ignored.paths.split_first()
            {
                let files = match others.len() {
                    0 => "this file".into(),
                    count => format!("this file and {count} more"),
                };
                let message = format!("{} keeps {files} out of git", ignored.rule());
                let problem = self.problem(first, message, ignored.fix());
                findings.push(Finding::warning(Lint::GitIgnored, problem));
            }
        }
        Ok(findings)
    }

    fn store_path<'f>(&self, file: &'f TrackedFile) -> Option<&'f str> {
        self.repository.store_path(&file.path)
    }

    fn problem(
        &self,
        path: &str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(1, message, fix).in_file(self.store.display_path(path))
    }
}

/// Returns whether a file is read, and is meant to be committed.
fn is_for_the_team(path: &str) -> bool {
    let is_subagent = path.starts_with("subagents/") && is_markdown(path);
    let is_read = Layout::of(path).holds_entries() || is_subagent || path == config::FILE;
    is_read && ignored_folder(path).is_none()
}

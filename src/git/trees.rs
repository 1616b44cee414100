//! Questions about the files in commits, the index and the working tree.
//!
//! `git diff` and `git status` would run the repository's filters on the files that they compare.
//! Nothing here does.

use std::collections::BTreeMap;

use super::Git;
use super::failure::GitFailure;
use crate::model::{Error, Result};

pub struct TreeFile {
    pub object: String,
    /// False for a symbolic link or a submodule.
    pub is_regular: bool,
}

impl Git<'_> {
    /// Fails with the reason if git is missing, or does not take this folder for a repository.
    pub fn require_repository(&self) -> Result<()> {
        let folder = self.folder.display();
        match self.try_output(&["rev-parse", "--is-inside-work-tree"]) {
            Ok(_) => Ok(()),
            Err(GitFailure::NotRun(cause)) => Err(Error::not_found(format!(
                "Could not run git: {cause}. Install it, or put it on PATH."
            ))),
            Err(GitFailure::Refused(reason)) if self.is_in_repository() => {
                Err(Error::invalid(format!("Git refuses {folder}: {reason}")))
            }
            Err(GitFailure::Refused(_)) => Err(Error::invalid(format!(
                "{folder} is in no git repository. `git init` starts one."
            ))),
        }
    }

    /// Returns the full id of the commit that `revision` means.
    pub fn commit_named(&self, revision: &str) -> Option<String> {
        // In two steps, as a suffix would become part of the pattern in `:/text`.
        let object = self.verified_id(revision)?;
        self.verified_id(&format!("{object}^{{commit}}"))
    }

    fn verified_id(&self, name: &str) -> Option<String> {
        let output = self.text(&["rev-parse", "--verify", "-q", "--end-of-options", name])?;
        let id = output.trim();
        let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| id.to_owned())
    }

    /// Returns the files below `folder` in a commit, by path.
    pub fn files_in_commit(
        &self,
        commit: &str,
        folder: &str,
    ) -> Option<BTreeMap<String, TreeFile>> {
        let mut files = BTreeMap::new();
        for record in self.records(&["ls-tree", "-r", "-z", commit, "--", folder])? {
            // `MODE TYPE OBJECT`, a tab, and the path.
            if let Some((info, path)) = record.split_once('\t')
                && let Some((mode_and_type, object)) = info.rsplit_once(' ')
            {
                let file = TreeFile {
                    object: object.into(),
                    is_regular: mode_and_type.starts_with("100"),
                };
                files.insert(path.into(), file);
            }
        }
        Some(files)
    }

    /// Returns the files that git does not ignore: tracked or not, and still there or not.
    pub fn unignored_files(&self, folder: &str) -> Option<Vec<String>> {
        self.records(&[
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            folder,
        ])
    }

    /// Returns the tracked files that git does not expect to find, as in a sparse checkout.
    pub fn skipped_files(&self, folder: &str) -> Vec<String> {
        let files = self.index_entries(folder).unwrap_or_default();
        let skipped = files.into_iter().filter(|file| file.is_skipped);
        skipped.map(|file| file.path).collect()
    }

    /// Runs a command with `-z`, and splits what it printed.
    fn records(&self, args: &[&str]) -> Option<Vec<String>> {
        let listed = self.text(args)?;
        let mut records: Vec<_> = listed.split_terminator('\0').map(String::from).collect();
        // A file in conflict is listed once for each side.
        records.dedup();
        Some(records)
    }
}

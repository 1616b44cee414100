//! Questions about the files in commits, the index and the working tree.
//!
//! `git diff` and `git status` would run the repository's filters on the files that they compare.
//! Nothing here does.

use std::collections::BTreeMap;

use super::Git;
use crate::model::{Error, Result};

pub struct TreeFile {
    pub object: String,
    /// False for a symbolic link or a submodule.
    pub is_regular: bool,
}

impl Git<'_> {
    /// Fails with the reason why git has nothing to say of this folder.
    pub fn require_repository(&self) -> Result<()> {
        let asked = self
            .command(&["rev-parse", "--is-inside-work-tree"])
            .output();
        let answer = asked.map_err(|cause| {
            Error::not_found(format!(
                "Could not run git: {cause}. Install it, or put it on PATH."
            ))
        })?;
        if answer.status.success() {
            return Ok(());
        }
        let folder = self.folder.display();
        Err(Error::invalid(match self.index_file() {
            None => format!("{folder} is in no git repository. `git init` starts one."),
            Some(_) => {
                format!(
                    "Git refuses {folder}: {}",
                    String::from_utf8_lossy(&answer.stderr).trim()
                )
            }
        }))
    }

    /// The full name of the commit that `revision` means.
    pub fn commit_named(&self, revision: &str) -> Option<String> {
        let verify = |name: &str| {
            let found = self.text(&["rev-parse", "--verify", "-q", "--end-of-options", name])?;
            Some(found.trim().to_owned()).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))
        };
        // In two steps, as a suffix would become part of the pattern in `:/text`.
        verify(&format!("{}^{{commit}}", verify(revision)?))
    }

    pub fn files_in_commit(
        &self,
        commit: &str,
        folder: &str,
    ) -> Option<BTreeMap<String, TreeFile>> {
        let listed = self.listing(&["ls-tree", "-r", "-z", commit, "--", folder])?;
        let files = listed.iter().filter_map(|line| {
            let (facts, path) = line.split_once('\t')?;
            let object = facts.rsplit(' ').next()?.into();
            Some((
                path.into(),
                TreeFile {
                    object,
                    is_regular: facts.starts_with("100"),
                },
            ))
        });
        Some(files.collect())
    }

    pub fn tracked_files(&self, folder: &str) -> Option<Vec<String>> {
        self.listing(&["ls-files", "-z", "--", folder])
    }

    /// Tracked or not, and whether or not they are still there.
    pub fn unignored_files(&self, folder: &str) -> Option<Vec<String>> {
        self.listing(&[
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            folder,
        ])
    }

    /// The tracked files that git does not expect to find, as in a sparse checkout.
    pub fn skipped_files(&self, folder: &str) -> Vec<String> {
        let tagged = self
            .listing(&["ls-files", "-z", "-t", "--", folder])
            .unwrap_or_default();
        tagged
            .iter()
            .filter_map(|line| Some(line.strip_prefix("S ")?.into()))
            .collect()
    }

    fn listing(&self, args: &[&str]) -> Option<Vec<String>> {
        let mut lines = Vec::from_iter(self.text(args)?.split_terminator('\0').map(String::from));
        // A file in conflict is listed once for each side.
        lines.dedup();
        Some(lines)
    }
}

//! Questions about merges.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Git;
use super::failure::GitFailure;

/// How far back to look for the merge that committed conflict markers.
const MERGES_SEARCHED: &str = "--max-count=50";

/// The base, ours and theirs of a file that a merge left open.
pub type Stages = [Option<Vec<u8>>; 3];

impl Git<'_> {
    /// Returns the files below `folder` that a merge left open.
    pub fn unmerged(&self, folder: &str) -> Result<BTreeMap<String, Stages>, GitFailure> {
        let mut files = BTreeMap::<String, Stages>::new();
        let listed = self.try_output(&["ls-files", "--unmerged", "-z", "--", folder])?;
        if listed.is_empty() {
            return Ok(files);
        }
        let listed = String::from_utf8_lossy(&listed);
        let mut objects = self.objects();
        for record in listed.split('\0') {
            let Some((info, path)) = record.split_once('\t') else {
                continue;
            };
            let stages = files.entry(path.into()).or_default();
            let columns: Vec<_> = info.split(' ').collect();
            if let [_mode, object, stage] = columns[..]
                && let Ok(number @ 1..=3) = stage.parse::<usize>()
                && let Ok(objects) = &mut objects
            {
                stages[number - 1] = objects.read(object, u64::MAX);
            }
        }
        Ok(files)
    }

    /// Returns the two parents of the latest merge that brought conflict markers into a file.
    pub fn parents_of_marked_merge(
        &self,
        path: &str,
        has_markers: impl Fn(&[u8]) -> bool,
    ) -> Option<[String; 2]> {
        let merges = self.text(&["rev-list", "--merges", "--parents", MERGES_SEARCHED, "HEAD"])?;
        let is_marked_in = |commit: &str| {
            self.file_at(commit, path)
                .is_some_and(|bytes| has_markers(&bytes))
        };
        for line in merges.lines() {
            let commits: Vec<_> = line.split(' ').collect();
            if let [merge, ours, theirs] = commits[..]
                && is_marked_in(merge)
                && !is_marked_in(ours)
                && !is_marked_in(theirs)
            {
                return Some([ours.into(), theirs.into()]);
            }
        }
        None
    }

    /// Returns the best common ancestors of `one` and a merge of `others`, oldest first.
    pub fn merge_bases(&self, one: &str, others: &[&str]) -> Option<Vec<String>> {
        let mut args = vec!["merge-base", "--all", one];
        args.extend(others);
        let listed = self.text(&args)?;
        Some(listed.lines().rev().map(String::from).collect())
    }

    /// Returns a file as it is on the other side of the merge, cherry-pick, revert or rebase that
    /// is in progress.
    pub fn incoming_file(&self, path: &str) -> Option<Vec<u8>> {
        let heads = [
            "MERGE_HEAD",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD^",
            "REBASE_HEAD",
        ];
        heads.iter().find_map(|head| self.file_at(head, path))
    }

    /// Marks a file as resolved, also one that is now gone. Returns whether git did.
    pub fn stage(&self, path: &str) -> bool {
        self.output(&["update-index", "--add", "--remove", "--", path])
            .is_some()
    }

    /// Returns what git's ordinary merge makes of three versions, with its conflict markers.
    pub fn merged_by_line(&self, [base, ours, theirs]: [&[u8]; 3]) -> Option<Vec<u8>> {
        let folder = tempfile::tempdir().ok()?;
        let mut files = Vec::new();
        // In the order that `merge-file` takes them.
        for (name, bytes) in [("ours", ours), ("base", base), ("theirs", theirs)] {
            let file = folder.path().join(name);
            std::fs::write(&file, bytes).ok()?;
            files.push(file);
        }
        // `git merge` lines files up by histogram, which `merge-file` can only from git 2.44.
        self.merge_to_stdout(&["--diff-algorithm=histogram"], &files)
            .or_else(|| self.merge_to_stdout(&[], &files))
    }

    fn merge_to_stdout(&self, flags: &[&str], files: &[PathBuf]) -> Option<Vec<u8>> {
        let mut command = self.command(&["merge-file", "--stdout"]);
        let output = command.args(flags).args(files).output().ok()?;
        // An exit code below 128 is the number of conflicts.
        let has_merged = output.status.code()? < 128;
        has_merged.then_some(output.stdout)
    }

    /// Runs git's ordinary merge, into `ours`. Returns whether it was clean.
    pub fn merge_file(&self, base: &Path, ours: &Path, theirs: &Path, marker_size: usize) -> bool {
        let mut command = self.command(&["merge-file", &format!("--marker-size={marker_size}")]);
        command.args(["-L", "ours", "-L", "base", "-L", "theirs"]);
        command.arg("--").args([ours, base, theirs]);
        command.status().is_ok_and(|status| status.success())
    }
}

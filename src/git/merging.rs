//! Questions about merges.

use std::collections::BTreeMap;
use std::path::Path;

use super::Git;

/// How far back to look for the merge that committed conflict markers.
const MERGES_SEARCHED: &str = "--max-count=50";

/// The base, ours and theirs of a file that a merge left open.
pub type Stages = [Option<Vec<u8>>; 3];

impl Git<'_> {
    /// The files below `folder` that a merge left open.
    pub fn unmerged(&self, folder: &str) -> BTreeMap<String, Stages> {
        let listed = self
            .text(&["ls-files", "--unmerged", "-z", "--", folder])
            .unwrap_or_default();
        let mut objects = (!listed.is_empty()).then(|| self.objects().ok()).flatten();
        let mut files = BTreeMap::<String, Stages>::new();
        for (facts, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
            let stages = files.entry(path.into()).or_default();
            if let [_mode, object, stage] = facts.split(' ').collect::<Vec<_>>()[..]
                && let Some(place) = ["1", "2", "3"].iter().position(|known| *known == stage)
            {
                stages[place] = objects.as_mut().and_then(|it| it.read(object, u64::MAX));
            }
        }
        files
    }

    /// The two parents of the latest merge that committed a file which `is_marked`.
    pub fn parents_of_marked_merge(
        &self,
        path: &str,
        is_marked: impl Fn(&[u8]) -> bool,
    ) -> Option<[String; 2]> {
        let merges = self.text(&["rev-list", "--merges", "--parents", MERGES_SEARCHED, "HEAD"])?;
        let marked = |commit: &str| {
            self.file_at(commit, path)
                .is_some_and(|bytes| is_marked(&bytes))
        };
        merges
            .lines()
            .find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
                [merge, ours, theirs] if marked(merge) && !marked(ours) && !marked(theirs) => {
                    Some([ours.into(), theirs.into()])
                }
                _ => None,
            })
    }

    /// The best common ancestors of `one` and a merge of `others`, oldest first.
    pub fn merge_bases(&self, one: &str, others: &[&str]) -> Option<Vec<String>> {
        let listed = self.text(&[&["merge-base", "--all", one], others].concat())?;
        Some(listed.lines().rev().map(String::from).collect())
    }

    /// A file as it is in the commit that git stopped at bringing in.
    pub fn incoming_file(&self, path: &str) -> Option<Vec<u8>> {
        let heads = [
            "MERGE_HEAD",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD^",
            "REBASE_HEAD",
        ];
        heads.iter().find_map(|head| self.file_at(head, path))
    }

    /// Marks a file as resolved, also one that is now gone. Says whether git did.
    pub fn stage(&self, path: &str) -> bool {
        self.output(&["update-index", "--add", "--remove", "--", path])
            .is_some()
    }

    /// What git's ordinary merge makes of a base, ours and theirs, with its markers.
    pub fn merged_by_line(&self, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
        let folder = tempfile::tempdir().ok()?;
        let files = ["base", "ours", "theirs"].map(|name| folder.path().join(name));
        files
            .iter()
            .zip(versions)
            .try_for_each(|(file, bytes)| std::fs::write(file, bytes))
            .ok()?;
        let [base, ours, theirs] = &files;
        // `git merge` lines files up by histogram, which `merge-file` can only from git 2.44.
        [&["--diff-algorithm=histogram"][..], &[]]
            .into_iter()
            .find_map(|flags| {
                let mut command = self.command(&["merge-file", "--stdout"]);
                let output = command
                    .args(flags)
                    .args([ours, base, theirs])
                    .output()
                    .ok()?;
                output
                    .status
                    .code()
                    .filter(|conflicts| *conflicts < 128)
                    .map(|_| output.stdout)
            })
    }

    /// Git's ordinary merge, into `ours`. Says whether it was clean.
    pub fn merge_file(&self, base: &Path, ours: &Path, theirs: &Path) -> bool {
        let mut command = self.command(&[
            "merge-file",
            "-L",
            "ours",
            "-L",
            "base",
            "-L",
            "theirs",
            "--",
        ]);
        command
            .args([ours, base, theirs])
            .status()
            .is_ok_and(|status| status.success())
    }
}

//! Questions about merges.

use std::collections::BTreeMap;
use std::path::Path;

use super::Git;

/// How far back to look for the merge that committed conflict markers.
const MERGES_SEARCHED: &str = "--max-count=50";

impl Git<'_> {
    /// The files below `folder` that a merge left open, each with its base, ours and theirs.
    pub fn unmerged(&self, folder: &str) -> BTreeMap<String, [Option<Vec<u8>>; 3]> {
        let listed = self.text(&["ls-files", "--unmerged", "-z", "--", folder]).unwrap_or_default();
        let mut files: BTreeMap<String, [Option<Vec<u8>>; 3]> = BTreeMap::new();
        for (facts, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
            let stages = files.entry(path.into()).or_default();
            if let [_mode, object, stage] = facts.split(' ').collect::<Vec<_>>()[..]
                && let Some(place) = ["1", "2", "3"].iter().position(|known| *known == stage)
            {
                stages[place] = self.output(&["cat-file", "blob", object]);
            }
        }
        files
    }

    /// The common ancestor's version of a file, from the latest merge whose result `is_marked`.
    pub fn base_of_marked_merge(
        &self,
        path: &str,
        is_marked: impl Fn(&[u8]) -> bool,
    ) -> Option<Vec<u8>> {
        let merges = self.text(&["rev-list", "--merges", "--parents", MERGES_SEARCHED, "HEAD"])?;
        let marked =
            |commit: &str| self.file_at(commit, path).is_some_and(|bytes| is_marked(&bytes));
        let base =
            merges.lines().find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
                [merge, ours, theirs] if marked(merge) && !marked(ours) && !marked(theirs) => {
                    self.text(&["merge-base", ours, theirs])
                }
                _ => None,
            })?;
        self.file_at(base.trim(), path)
    }

    /// Marks a file as resolved, also one that is now gone. Says whether git did.
    pub fn stage(&self, path: &str) -> bool {
        self.output(&["update-index", "--add", "--remove", "--", path]).is_some()
    }

    /// Git's ordinary merge, into `ours`. Says whether it was clean.
    pub fn merge_file(&self, base: &Path, ours: &Path, theirs: &Path) -> bool {
        let mut command =
            self.command(&["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"]);
        command.args([ours, base, theirs]).status().is_ok_and(|status| status.success())
    }
}

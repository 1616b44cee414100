//! Which files commits have renamed, removed or changed.

use super::Git;

/// No text conversion or external diff, which are commands that the repository names.
const DIFF_TREE: [&str; 6] = [
    "diff-tree",
    "-r",
    "-z",
    "--relative",
    "--no-textconv",
    "--no-ext-diff",
];

impl Git<'_> {
    /// Returns the id of the newest commit that changed a file or folder, and its time in seconds.
    pub fn last_commit_of(&self, path: &str) -> Option<(String, i64)> {
        let listed = self.bounded_text(&["rev-list", "-1", "--timestamp", "HEAD", "--", path])?;
        let (seconds, id) = listed.trim().split_once(' ')?;
        Some((id.into(), seconds.parse().ok()?))
    }

    /// Returns each file that a commit took away, with its new path if it was renamed.
    pub fn removed_by(&self, commit: &str) -> Option<Vec<(String, Option<String>)>> {
        let parent = format!("{commit}^");
        let options = ["--name-status", "-M", "--diff-filter=DR", &parent, commit];
        let listed = self.bounded_text(&[&DIFF_TREE[..], &options].concat())?;
        let mut records = listed.split_terminator('\0');
        let mut removed = Vec::new();
        while let (Some(status), Some(old)) = (records.next(), records.next()) {
            let new = status.starts_with('R').then(|| records.next()).flatten();
            removed.push((old.into(), new.map(String::from)));
        }
        Some(removed)
    }

    /// Returns the files of `HEAD` that are new or different since a commit.
    pub fn changed_since(&self, commit: &str) -> Option<Vec<String>> {
        let options = [
            "--name-only",
            "--no-renames",
            "--diff-filter=d",
            commit,
            "HEAD",
        ];
        let listed = self.bounded_text(&[&DIFF_TREE[..], &options].concat())?;
        Some(listed.split_terminator('\0').map(String::from).collect())
    }

    /// Returns the path and object of each file that the last commits to `folder` deleted there.
    pub fn deleted_files(&self, folder: &str, max_commits: usize) -> Option<Vec<(String, String)>> {
        let commits = self.commits_of(folder, max_commits).into_iter();
        let requests = commits.map(|commit| commit + "\n").collect();
        let options = [
            "--stdin",
            "--no-commit-id",
            "--no-renames",
            "--diff-filter=D",
            "--",
            folder,
        ];
        let listed = self.bounded_batch(&[&DIFF_TREE[..], &options].concat(), requests)?;
        let listed = String::from_utf8_lossy(&listed);
        let mut records = listed.split_terminator('\0');
        let mut deleted = Vec::new();
        // Each has `:MODE MODE OLD NEW STATUS`, and then its path.
        while let (Some(change), Some(path)) = (records.next(), records.next()) {
            deleted.push((path.into(), change.split(' ').nth(2)?.into()));
        }
        Some(deleted)
    }

    /// Returns the path and object of each file of `HEAD` below `folder` that has `word`, in any case.
    pub fn files_mentioning(&self, word: &str, folder: &str) -> Vec<(String, String)> {
        let grep = [
            "grep",
            "-lziF",
            "--no-color",
            "--no-textconv",
            "--no-full-name",
            "--no-recurse-submodules",
        ];
        let listed = self.bounded_text(&[&grep[..], &["-e", word, "HEAD", "--", folder]].concat());
        let listed = listed.unwrap_or_default();
        let paths = listed
            .split('\0')
            .filter_map(|name| name.strip_prefix("HEAD:"));
        paths
            .map(|path| (path.into(), format!("HEAD:./{path}")))
            .collect()
    }

    /// Returns the commit that this branch was at, at a time in seconds since 1970.
    pub fn commit_before(&self, seconds: i64) -> Option<String> {
        let before = format!("--min-age={}", seconds.max(0));
        let listed =
            self.bounded_text(&["rev-list", "--first-parent", "-1", &before, "HEAD", "--"])?;
        listed.lines().next().map(String::from)
    }
}

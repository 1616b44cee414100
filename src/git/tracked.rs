//! Which files git tracks, and once did.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};

use super::Git;
use super::failure::GitFailure;
use super::index_file::IndexReader;
use super::repo_paths::RepoPaths;

impl Git<'_> {
    /// Returns the tracked paths that `is_wanted`. Outside a repository there are none. It runs
    /// git only for an index that it cannot read itself.
    pub fn tracked_paths(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeSet<String>, GitFailure> {
        let Some(repo) = RepoPaths::find(self.folder) else {
            return Ok(BTreeSet::new());
        };
        if !repo.has_split_index()
            && let Some(folder) = repo.path_from_top(self.folder)
        {
            match read_paths(&repo, &folder, &is_wanted) {
                Ok(paths) => return Ok(paths),
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
                Err(_) => {}
            }
        }
        let listed = self.try_output(&["ls-files", "-z"])?;
        Ok(paths_in(&listed).filter(|path| is_wanted(path)).collect())
    }

    /// Returns the files that a commit of this branch has deleted or renamed.
    pub fn deleted_paths(&self) -> Option<BTreeSet<String>> {
        let listed = self.output(&[
            "log",
            "--diff-filter=D",
            "--no-renames",
            "--no-show-signature",
            "--name-only",
            "--relative",
            "--format=",
            "--max-count=2000",
            "-z",
        ])?;
        Some(paths_in(&listed).collect())
    }
}

fn paths_in(listed: &[u8]) -> impl Iterator<Item = String> {
    let paths = listed.split(|byte| *byte == 0);
    paths
        .filter(|path| !path.is_empty())
        .filter_map(|path| str::from_utf8(path).ok())
        .map(String::from)
}

fn read_paths(
    repo: &RepoPaths,
    folder: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> io::Result<BTreeSet<String>> {
    let prefix = match folder {
        "" => String::new(),
        _ => format!("{folder}/"),
    };
    let mut paths = BTreeSet::new();
    let mut index = IndexReader::open(repo)?;
    while let Some(entry) = index.next_entry()? {
        if let Some(path) = entry.path.strip_prefix(prefix.as_bytes())
            && let Ok(path) = str::from_utf8(path)
            && is_wanted(path)
        {
            paths.insert(path.into());
        }
    }
    Ok(paths)
}

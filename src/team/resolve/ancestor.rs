//! The base of a merge between branches that have merged each other, and so have several ancestors.
//!
//! Git makes one up by merging those. With no driver it does so by line, and leaves markers in it.

use std::sync::Arc;

use crate::format::merge::{Sides, merge_ancestors};
use crate::git::Git;
use crate::model::FileRef;

/// Returns the file as it is in the merge base of `theirs` and the commits `ours`, taken together.
pub fn merge_base_version(
    git: &Git,
    file: &Arc<FileRef>,
    git_path: &str,
    ours: &[&str],
    theirs: &str,
) -> Option<Vec<u8>> {
    let ancestors = git.merge_bases(theirs, ours)?;
    let ancestors: Vec<&str> = ancestors.iter().map(String::as_str).collect();
    let version_at = |commit| git.file_at(commit, git_path).unwrap_or_default();
    let mut merged = version_at(ancestors.first()?);
    for (index, ancestor) in ancestors.iter().enumerate().skip(1) {
        let base = merge_base_version(git, file, git_path, &ancestors[..index], ancestor)
            .unwrap_or_default();
        let versions = Sides {
            base,
            ours: merged,
            theirs: version_at(ancestor),
        };
        merged = merge_ancestors(file, versions.as_ref().map(Vec::as_slice));
    }
    Some(merged)
}

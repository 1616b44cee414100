//! The base of a merge between branches that have merged each other, and so have several ancestors.
//!
//! Git makes one up by merging those. With no driver it does so by line, and leaves markers in it.

use std::sync::Arc;

use crate::format::merge::{Sides, merge_ancestors};
use crate::git::Git;
use crate::model::FileRef;

/// The file in what the commits `ours`, taken together, have in common with `theirs`.
pub fn common_version(
    git: &Git,
    file: &Arc<FileRef>,
    ours: &[&str],
    theirs: &str,
) -> Option<Vec<u8>> {
    let ancestors = git.merge_bases(theirs, ours)?;
    let ancestors = Vec::from_iter(ancestors.iter().map(String::as_str));
    let version = |commit| git.file_at(commit, &file.display_path).unwrap_or_default();
    let mut merged = version(ancestors.first()?);
    for (place, next) in ancestors.iter().enumerate().skip(1) {
        let base = common_version(git, file, &ancestors[..place], next).unwrap_or_default();
        merged = merge_ancestors(
            file,
            Sides {
                base: &base,
                ours: &merged,
                theirs: &version(next),
            },
        );
    }
    Some(merged)
}

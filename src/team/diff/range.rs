//! From what a person typed to the two states that are compared.

use crate::git::Git;
use crate::model::{Error, Result, excerpt};

pub struct Commit {
    /// As it was typed.
    pub name: String,
    pub object: String,
}

pub struct Range {
    pub from: Commit,
    /// Set when `from` has moved on, and so its object is the merge base in its place.
    pub is_from_merge_base: bool,
    /// `None` for the working tree.
    pub to: Option<Commit>,
}

impl Range {
    pub fn parse(git: &Git, typed: &str) -> Result<Self> {
        git.require_repository()?;
        let (from, to, is_direct) = match (typed.split_once("..."), typed.split_once("..")) {
            (Some((from, to)), _) => (from, Some(to), false),
            (None, Some((from, to))) => (from, Some(to), true),
            (None, None) if typed.is_empty() => return Err(no_commit(typed)),
            (None, None) => (typed, None, false),
        };
        let (mut from, tip) = (commit(git, from)?, commit(git, to.unwrap_or("HEAD"))?);
        let mut is_from_merge_base = false;
        // Compared directly, all that `main` has learned since would show as removed here.
        if !is_direct {
            let newest = git
                .merge_bases(&from.object, &[&tip.object])
                .and_then(|mut it| it.pop());
            let base = newest.ok_or_else(|| {
                Error::not_found(format!(
                    "{0} and {1} have no common ancestor here. In a shallow clone, run \
                     `git fetch --unshallow`. `agi-mcp diff {0}..{1}` compares them directly.",
                    from.name, tip.name
                ))
            })?;
            is_from_merge_base = base != from.object;
            from.object = base;
        }
        Ok(Self {
            from,
            is_from_merge_base,
            to: to.map(|_| tip),
        })
    }
}

fn commit(git: &Git, name: &str) -> Result<Commit> {
    let name = if name.is_empty() { "HEAD" } else { name };
    if name.starts_with('-') {
        return Err(no_commit(name));
    }
    match git.commit_named(name) {
        Some(object) => Ok(Commit {
            name: name.into(),
            object,
        }),
        None if git.commit_named("HEAD").is_none() => Err(Error::not_found(
            "This branch has no commit yet to compare with. `agi-mcp list` shows all entries.",
        )),
        None => Err(no_commit(name)),
    }
}

fn no_commit(name: &str) -> Error {
    Error::not_found(format!(
        "`{}` names no commit. Give a branch, tag or commit, or A..B or A...B, and `git fetch` \
         one that is only on the remote.",
        excerpt(name, 80)
    ))
}

//! From what a person typed to the two states that are compared.

use crate::git::Git;
use crate::model::{Error, Result, excerpt};

pub struct NamedCommit {
    /// As it was typed.
    pub name: String,
    pub object: String,
}

pub struct DiffRange {
    pub from: NamedCommit,
    /// Set when `from` has moved on, and so its object is the merge base in its place.
    pub is_from_merge_base: bool,
    /// `None` for the working tree.
    pub to: Option<NamedCommit>,
}

impl DiffRange {
    /// Resolves `A`, `A..B` or `A...B`. A lone `A` is compared with the working tree.
    pub fn parse(git: &Git, revisions: &str) -> Result<Self> {
        git.require_repository()?;
        if let Some((from, to)) = revisions.split_once("...") {
            return Self::since_merge_base(git, from, to);
        }
        if let Some((from, to)) = revisions.split_once("..") {
            return Ok(Self {
                from: resolve_commit(git, from)?,
                is_from_merge_base: false,
                to: Some(resolve_commit(git, to)?),
            });
        }
        if revisions.is_empty() {
            return Err(no_such_commit(revisions));
        }
        let up_to_head = Self::since_merge_base(git, revisions, "HEAD")?;
        Ok(Self {
            to: None,
            ..up_to_head
        })
    }

    /// Starts where the two parted. Compared directly, all that `from` has gained since would show
    /// as removed.
    fn since_merge_base(git: &Git, from: &str, to: &str) -> Result<Self> {
        let from = resolve_commit(git, from)?;
        let to = resolve_commit(git, to)?;
        let mut oldest_first = git
            .merge_bases(&from.object, &[&to.object])
            .unwrap_or_default();
        let Some(base) = oldest_first.pop() else {
            return Err(Error::not_found(format!(
                "{0} and {1} have no common ancestor here. In a shallow clone, run \
                 `git fetch --unshallow`. `agi-mcp diff {0}..{1}` compares them directly.",
                from.name, to.name
            )));
        };
        Ok(Self {
            is_from_merge_base: base != from.object,
            from: NamedCommit {
                name: from.name,
                object: base,
            },
            to: Some(to),
        })
    }
}

/// An empty name means `HEAD`, as in `main..`.
fn resolve_commit(git: &Git, name: &str) -> Result<NamedCommit> {
    let name = if name.is_empty() { "HEAD" } else { name };
    if name.starts_with('-') {
        return Err(no_such_commit(name));
    }
    match git.commit_named(name) {
        Some(object) => Ok(NamedCommit {
            name: name.into(),
            object,
        }),
        None if git.commit_named("HEAD").is_none() => Err(Error::not_found(
            "This branch has no commit yet to compare with. `agi-mcp list` shows all entries.",
        )),
        None => Err(no_such_commit(name)),
    }
}

fn no_such_commit(name: &str) -> Error {
    Error::not_found(format!(
        "`{}` names no commit. Give a branch, tag or commit, or A..B or A...B, and `git fetch` \
         one that is only on the remote.",
        excerpt(name, 80)
    ))
}

//! Which files are documents: the default, or what `docs` in the config says.

use std::collections::BTreeSet;
use std::path::Path;

use super::role::{can_be_doc, is_default_doc};
use crate::git::{Git, GitFailure};
use crate::model::{Glob, LinkPolicy, RepoPath};
use crate::store::FOLDER;

pub struct DocChoice<'a> {
    /// `None` for the default.
    patterns: Option<Vec<DocPattern<'a>>>,
}

/// A file, a folder or a glob. After `!`, it takes back what earlier ones chose.
struct DocPattern<'a> {
    path: &'a str,
    glob: Option<Glob<'a>>,
    excludes: bool,
}

impl<'a> DocPattern<'a> {
    fn parse(text: &'a str) -> Self {
        let path = text.trim().trim_start_matches('!');
        let path = path.trim_start_matches("./").trim_matches('/');
        Self {
            path: if path == "." { "" } else { path },
            glob: Glob::new(path),
            excludes: text.trim().starts_with('!'),
        }
    }

    fn covers(&self, path: &str) -> bool {
        Path::new(path).starts_with(self.path)
            || self.glob.as_ref().is_some_and(|glob| glob.matches(path))
    }
}

impl<'a> DocChoice<'a> {
    pub fn of(setting: Option<&'a [String]>) -> Self {
        let parse =
            |texts: &'a [String]| texts.iter().map(|text| DocPattern::parse(text)).collect();
        Self {
            patterns: setting.map(parse),
        }
    }

    pub fn is_off(&self) -> bool {
        self.patterns.as_ref().is_some_and(Vec::is_empty)
    }

    /// `path` is from the project's root.
    pub fn includes(&self, path: &str) -> bool {
        if !is_candidate(path) {
            return false;
        }
        let Some(patterns) = &self.patterns else {
            return is_default_doc(path);
        };
        match patterns.iter().rfind(|pattern| pattern.covers(path)) {
            Some(last) => !last.excludes,
            // A list that only excludes narrows the default.
            None => {
                !self.is_off()
                    && patterns.iter().all(|pattern| pattern.excludes)
                    && is_default_doc(path)
            }
        }
    }

    /// Returns the documents that git tracks, in order. A link brings the tracked file that it
    /// leads to. This reads all of git's index.
    pub fn tracked(&self, root: &Path) -> Result<Vec<String>, GitFailure> {
        let candidates = Git::at(root).tracked_paths(is_candidate)?;
        let mut chosen = BTreeSet::new();
        for path in candidates.iter().filter(|path| self.includes(path)) {
            chosen.insert(path.clone());
            if root.join(path).is_symlink()
                && let Ok(target) = RepoPath::resolve(root, path.as_ref(), LinkPolicy::FollowInside)
            {
                chosen.extend(candidates.get(&target.to_string()).cloned());
            }
        }
        Ok(chosen.into_iter().collect())
    }
}

/// A store's files are entries already. An index that came in an archive may name any path.
fn is_candidate(path: &str) -> bool {
    let is_barred = |step: &str| ["", "..", ".git", FOLDER].contains(&step);
    can_be_doc(path) && !path.split('/').any(is_barred)
}

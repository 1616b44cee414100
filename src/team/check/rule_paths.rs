//! `check --docs`: paths that agents' rule files name and that are gone, and skipped documents.
//!
//! A link or a scope is surely a path. A word in backticks may be a package, a branch or an
//! example, so it counts only on some evidence that it is meant as a path of this project.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::finding::{Finding, Lint};
use crate::docs::{self, DocChoice, RuleFile};
use crate::format::doc::{DocText, PathForm, PathMention, paths_in};
use crate::git::{Git, GitFailure};
use crate::model::{
    Anchor, Diagnostic, LinkPolicy, RepoPath, RepoPathError, collapse_parent_dirs, excerpt,
};
use crate::workspace::Call;

const MAX_PATH_CHARS: usize = 200;
/// With a name such as `tests/test_foo.py`, a text gives an example.
const PLACEHOLDERS: [&str; 8] = ["foo", "bar", "baz", "xxx", "xyz", "nnnn", "my", "your"];

pub fn docs(call: &Call) -> Vec<Finding> {
    check_all(call).unwrap_or_else(|failure| {
        let message = format!("documents were not checked, as {failure}");
        let problem = Diagnostic::new(1, message, failure.fix()).in_file(".");
        vec![Finding::warning(Lint::Unchecked, problem)]
    })
}

fn check_all(call: &Call) -> Result<Vec<Finding>, GitFailure> {
    let root = call.root();
    let choice = DocChoice::of(call.policy().config_or_defaults().docs.as_deref());
    let mut paths: BTreeSet<String> = choice.tracked(root)?.into_iter().collect();
    paths.extend(docs::rules_above(root, &[], &choice));
    paths.retain(|path| root.join(path).symlink_metadata().is_ok());
    let project = ProjectPaths {
        root,
        tracked: Git::at(root).tracked_paths(|_| true)?,
        deleted: OnceCell::new(),
    };
    let mut problems = Vec::new();
    let mut gone = Vec::new();
    for path in &paths {
        match docs::decode(root, path) {
            Ok(Some(doc)) if docs::is_for_agents(path) => gone.extend(project.gone(path, &doc)),
            Ok(_) => {}
            Err(skipped) => problems.push(skipped),
        }
    }
    // What git ignores, such as a build's output, is not there in every clone.
    let places: Vec<String> = gone.iter().flat_map(GonePath::as_file_or_folder).collect();
    let ignored = Git::at(root).ignored_paths(&places).unwrap_or_default();
    let ignored: HashSet<String> = ignored.into_iter().map(|found| found.path).collect();
    gone.retain(|path| !path.as_file_or_folder().any(|path| ignored.contains(&path)));
    problems.extend(gone.into_iter().map(|path| path.problem));
    let warning = |problem| Finding::warning(Lint::Docs, problem);
    Ok(problems.into_iter().map(warning).collect())
}

struct GonePath {
    /// Where it might have been, from the root.
    places: Vec<String>,
    problem: Diagnostic,
}

impl GonePath {
    fn as_file_or_folder(&self) -> impl Iterator<Item = String> {
        let places = self.places.iter();
        places.flat_map(|place| [place.clone(), format!("{place}/")])
    }
}

struct ProjectPaths<'a> {
    root: &'a Path,
    tracked: BTreeSet<String>,
    deleted: OnceCell<BTreeSet<String>>,
}

impl ProjectPaths<'_> {
    fn gone(&self, file: &str, doc: &DocText) -> Vec<GonePath> {
        let mut gone = Vec::new();
        let mut add = |places, line, path: &str, what| {
            let message = format!("`{}` {what}", excerpt(path, MAX_PATH_CHARS));
            let problem = Diagnostic::new(line, message, "Correct it, or remove it").in_file(file);
            gone.push(GonePath { places, problem });
        };
        let scope = RuleFile::at(file).map_or(Vec::new(), |rule| rule.files(&doc.scope()));
        for pattern in scope {
            if !self.has_match(&pattern) {
                let typed = pattern.rsplit("**/").next().unwrap_or_default();
                let index = doc.text.lines().position(|line| line.contains(typed));
                let line = index.unwrap_or(0) + 1;
                add(Vec::new(), line, &pattern, "in its scope matches no file");
            }
        }
        for mention in paths_in(&doc.body) {
            if let Some(places) = self.places_of(file, &mention.path)
                && self.is_gone(&mention, &places)
            {
                add(places, mention.line, &mention.path, "does not exist");
            }
        }
        gone
    }

    fn has_match(&self, pattern: &str) -> bool {
        let anchor = Anchor::parse(pattern);
        let matches_tracked = anchor.glob().is_some_and(|glob| {
            let mut below = self.tracked.range(glob.folder().to_owned()..);
            below.any(|path| glob.matches(path) && self.exists(path))
        });
        matches_tracked || self.exists(&anchor.path)
    }

    /// A path may start at the file's folder or at any above it. Returns `None` if it leads out
    /// of the project from there.
    fn places_of(&self, file: &str, path: &str) -> Option<Vec<String>> {
        let mut places = Vec::new();
        for folder in Path::new(file).ancestors().skip(1) {
            let spelled = self.root.join(folder).join(path.trim_start_matches('/'));
            let abs_path = collapse_parent_dirs(&spelled);
            if !abs_path.starts_with(self.root) {
                break;
            }
            let place = RepoPath::resolve(self.root, &abs_path, LinkPolicy::Ignore).ok()?;
            places.push(place.to_string());
        }
        (!places.is_empty()).then_some(places)
    }

    fn is_gone(&self, mention: &PathMention, places: &[String]) -> bool {
        if places.iter().any(|place| self.exists(place)) {
            return false;
        }
        if mention.form == PathForm::Link {
            return true;
        }
        let path = mention.path.trim_start_matches("./").trim_end_matches('/');
        // `db/pool.rs` may be short for `src/db/pool.rs`.
        let ending = format!("/{path}");
        let is_short_for = |tracked: &String| {
            let mut above = Path::new(tracked).ancestors().filter_map(Path::to_str);
            tracked.contains(&ending)
                && above.any(|whole| whole.ends_with(&ending) && self.exists(whole))
        };
        if self.tracked.iter().any(is_short_for) {
            return false;
        }
        places.iter().any(|place| self.once_had(place))
            || self.looks_like_own(&mention.path, places)
    }

    fn once_had(&self, place: &str) -> bool {
        let ask_git = || Git::at(self.root).deleted_paths().unwrap_or_default();
        has_at_or_below(&self.tracked, place)
            || has_at_or_below(self.deleted.get_or_init(ask_git), place)
    }

    /// Returns whether it has a file's extension or a folder's slash, and starts in a folder that
    /// the project has or had.
    fn looks_like_own(&self, path: &str, places: &[String]) -> bool {
        let path = path.trim_start_matches("./");
        let Some((_, rest)) = path.trim_end_matches('/').split_once('/') else {
            return false;
        };
        let mut words = path.split(|letter: char| !letter.is_alphanumeric());
        let is_example = words.any(|word| PLACEHOLDERS.contains(&word.to_lowercase().as_str()));
        let extension = Path::new(path).extension().and_then(|name| name.to_str());
        // `internal/api.Client` names a type.
        let is_file = extension.is_some_and(|name| !name.contains(char::is_uppercase));
        let mut first_folders = places.iter().filter_map(|place| place.strip_suffix(rest));
        !is_example
            && (is_file || path.ends_with('/'))
            && first_folders.any(|folder| self.once_had(folder.trim_end_matches('/')))
    }

    /// It follows no link, so a path that leads through one is taken to exist.
    fn exists(&self, path: &str) -> bool {
        let found = RepoPath::resolve(self.root, path.as_ref(), LinkPolicy::Refuse);
        !matches!(found, Err(RepoPathError::Io(_)))
    }
}

fn has_at_or_below(paths: &BTreeSet<String>, place: &str) -> bool {
    let folder = format!("{place}/");
    let next = paths.range(folder.clone()..).next();
    paths.contains(place) || next.is_some_and(|path| path.starts_with(&folder))
}

//! Where a file or folder that is gone has been renamed to, committed or not.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::Path;

use super::content::FileVersion;
use super::files::ProjectFiles;
use super::repository::{HEAD, Repository};
use crate::model::Time;

/// How many renames in a row are followed.
const MAX_STEPS: usize = 20;
/// How many new files an uncommitted rename is looked for in.
const MAX_COMPARED: usize = 500;
/// How many files of a folder are followed to tell where the folder went.
const MAX_SAMPLED: usize = 20;
/// As for git, half of a file must be the same.
pub const MIN_SIMILARITY: f64 = 0.5;

/// What one call has learned of renames.
#[derive(Default)]
pub struct KnownRenames {
    /// The files that the commits seen so far took away. One commit answers for a whole folder.
    committed: RefCell<BTreeMap<String, Removal>>,
    /// The indexes of the uncommitted new files, by their name.
    added_by_name: OnceCell<HashMap<String, Vec<usize>>>,
}

struct Removal {
    /// Of the commit, since 1970.
    seconds: i64,
    new_path: Option<String>,
}

pub struct Renames<'a> {
    pub files: &'a ProjectFiles,
    pub repository: &'a Repository,
    pub known: &'a KnownRenames,
    /// Earlier commits do not count.
    pub since: Option<Time>,
}

impl Renames<'_> {
    /// Returns the present path of a file or folder that is gone. `is_same` knows a file that has
    /// not changed, which spares reading its old version.
    pub fn follow(&self, path: &str, is_same: impl Fn(&FileVersion) -> bool) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_STEPS {
            path = self.next_path(&path, &is_same)?;
            if self.files.has(&path) {
                return Some(path);
            }
        }
        None
    }

    fn next_path(&self, path: &str, is_same: &dyn Fn(&FileVersion) -> bool) -> Option<String> {
        let deleted = &self.repository.uncommitted()?.deleted;
        if deleted.contains(path) {
            return self.uncommitted_rename(path, is_same);
        }
        let folder = format!("{path}/");
        let within = deleted.range(folder.clone()..);
        let within = within.take_while(|file| file.starts_with(&folder));
        let moves: Vec<_> = within
            .take(MAX_SAMPLED)
            .map(|file| (file.clone(), self.uncommitted_rename(file, &|_| false)))
            .collect();
        if !moves.is_empty() {
            return new_folder(&folder, moves);
        }
        self.committed_rename(path, &folder)
    }

    /// `folder` is `path` with a slash at its end.
    fn committed_rename(&self, path: &str, folder: &str) -> Option<String> {
        let mut committed = self.known.committed.borrow_mut();
        if !committed.contains_key(path) {
            let git = self.repository.git();
            let (commit, seconds) = git.last_commit_of(path)?;
            for (old, new_path) in git.removed_by(&commit)? {
                committed
                    .entry(old)
                    .or_insert(Removal { seconds, new_path });
            }
        }
        let new_path = |removal: &Removal| {
            let counts = |since: Time| removal.seconds >= since.millis() / 1_000;
            let is_recent = self.since.is_none_or(counts);
            removal.new_path.clone().filter(|_| is_recent)
        };
        if let Some(removal) = committed.get(path) {
            return new_path(removal);
        }
        let within = committed.range(folder.to_owned()..);
        let within = within.take_while(|(file, _)| file.starts_with(folder));
        new_folder(
            folder,
            within.map(|(old, removal)| (old.clone(), new_path(removal))),
        )
    }

    /// Pairs a deleted file with a new one, as git will once both are staged.
    fn uncommitted_rename(
        &self,
        path: &str,
        is_same: &dyn Fn(&FileVersion) -> bool,
    ) -> Option<String> {
        let added = &self.repository.uncommitted()?.added;
        let namesakes = self.namesakes(path, added);
        if let Some(nearest) = namesakes.first()
            && self.files.content(nearest).file().is_some_and(is_same)
        {
            return Some((*nearest).clone());
        }
        let in_git = |revision| self.repository.file_at(revision, path);
        let old = in_git("").or_else(|| in_git(HEAD))?;
        if let Some(renamed) = self.most_similar(&old, namesakes) {
            return Some(renamed);
        }
        // An empty file is like any other empty one.
        if old.size() == 0 {
            return None;
        }
        let mut others: Vec<&String> = added.iter().collect();
        others.sort_by_key(|other| Path::new(other).extension() != Path::new(path).extension());
        self.most_similar(&old, others)
    }

    /// Returns the new files with the name of `path`, first those whose folders end as its do.
    fn namesakes<'a>(&self, path: &str, added: &'a [String]) -> Vec<&'a String> {
        let by_name = self.known.added_by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, file) in added.iter().enumerate() {
                by_name.entry(name_of(file).into()).or_default().push(index);
            }
            by_name
        });
        let indexes = by_name.get(name_of(path)).into_iter().flatten();
        let mut namesakes: Vec<&String> = indexes.map(|index| &added[*index]).collect();
        namesakes.sort_by_cached_key(|other| {
            let steps = path.rsplit('/').zip(other.rsplit('/'));
            Reverse(steps.take_while(|(one, other)| one == other).count())
        });
        namesakes
    }

    fn most_similar(&self, old: &FileVersion, candidates: Vec<&String>) -> Option<String> {
        let mut best: Option<(f64, &String)> = None;
        for candidate in candidates.into_iter().take(MAX_COMPARED) {
            let content = self.files.content(candidate);
            let Some(new) = content.file() else { continue };
            if new.lines.hash(None) == old.lines.hash(None) {
                return Some(candidate.clone());
            }
            let score = similarity(old.text(), new.text());
            if score >= MIN_SIMILARITY && best.is_none_or(|(highest, _)| score > highest) {
                best = Some((score, candidate));
            }
        }
        best.map(|(_, path)| path.clone())
    }
}

/// Returns the folder that most of the files of `folder`, which ends in a slash, have gone to.
fn new_folder(
    folder: &str,
    moves: impl IntoIterator<Item = (String, Option<String>)>,
) -> Option<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let mut total = 0;
    for (old, new) in moves {
        total += 1;
        let ending = &old[folder.len() - 1..];
        if let Some(start) = new.as_ref().and_then(|new| new.strip_suffix(ending)) {
            *counts.entry(start.into()).or_default() += 1;
        }
    }
    let (commonest, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    (count * 2 > total).then_some(commonest)
}

/// Returns the share of the longer text that stands in lines which both have.
pub fn similarity(one: &str, other: &str) -> f64 {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    let (mut one_size, mut other_size, mut shared) = (0, 0, 0);
    for line in one.lines().map(str::trim) {
        *unmatched.entry(line).or_default() += 1;
        one_size += line.len();
    }
    for line in other.lines().map(str::trim) {
        other_size += line.len();
        if let Some(count @ 1..) = unmatched.get_mut(line) {
            *count -= 1;
            shared += line.len();
        }
    }
    shared as f64 / one_size.max(other_size).max(1) as f64
}

pub fn name_of(path: &str) -> &str {
    let name = Path::new(path).file_name();
    name.and_then(OsStr::to_str).unwrap_or(path)
}

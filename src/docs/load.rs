//! From a document on disk to its entries.
//!
//! An index knows a document by its *key*: its path from the project's root, after a prefix that
//! says what it is read for. No path within a store starts like one.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::role::{RuleFile, can_be_doc, is_decision_record};
use crate::format::Document;
use crate::format::doc::DocText;
use crate::model::{Code, Diagnostic, FileRef, LinkPolicy, RepoPath, RepoPathError, Scope, Status};
use crate::store::{FileStat, LoadedFile, MIN_PARALLEL_FILES, StatEntry, open_options};

const MAX_BYTES: u64 = 1 << 20;
const FIX_CONTENT: &str = "Mend it, or leave it out with `docs` in config.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocUse {
    /// It is cut into sections.
    Search,
    /// It is one entry, with its scope as its triggers.
    Rule,
}

impl DocUse {
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Search => "/docs",
            Self::Rule => "/rules",
        }
    }

    pub fn key_of(self, path: &str) -> String {
        [self.prefix(), "/", path].concat()
    }

    pub fn path_of(self, key: &str) -> Option<&str> {
        key.strip_prefix(self.prefix())?.strip_prefix('/')
    }
}

/// Returns `None` if `key` is no document's.
pub fn file_ref(key: &str) -> Option<Arc<FileRef>> {
    let path = DocUse::Search.path_of(key).or(DocUse::Rule.path_of(key))?;
    Some(Arc::new(FileRef {
        path: key.into(),
        display_path: path.into(),
        scope: Scope::Project,
    }))
}

/// Returns the key and `stat` of each of `paths` that is on the disk.
pub fn stat_all(root: &Path, paths: &[String], purpose: DocUse) -> Vec<StatEntry> {
    let stat = |path: &String| {
        let stat = match root.join(path).symlink_metadata() {
            Err(cause) if is_absent(&cause) => return None,
            found => found.ok().map(|metadata| FileStat::of(&metadata)),
        };
        let path = purpose.key_of(path);
        Some(StatEntry { path, stat })
    };
    if paths.len() < MIN_PARALLEL_FILES {
        paths.iter().filter_map(stat).collect()
    } else {
        paths.par_iter().filter_map(stat).collect()
    }
}

/// Returns `None` if there is no such file.
pub fn load(root: &Path, key: &str, purpose: DocUse) -> Option<LoadedFile> {
    let file = file_ref(key)?;
    let path = file.display_path.as_str();
    let stat = match root.join(path).symlink_metadata() {
        Err(cause) if is_absent(&cause) => return None,
        found => found.ok().map(|metadata| FileStat::of(&metadata)),
    };
    let mut stat = stat.filter(|stat| !stat.is_racy());
    let content = locate(root, path).and_then(|found| {
        if found.is_linked && purpose == DocUse::Search {
            // What it leads to is searched under its own path.
            return Ok(Document::read_only(file.clone(), String::new(), Vec::new()));
        }
        if found.is_linked {
            // Its own `stat` does not show an edit.
            stat = None;
        }
        Ok(entries_of(read(&found, &file)?, path, purpose))
    });
    // A fault in the way to a file can pass while its `stat` stays the same.
    if content
        .as_ref()
        .is_err_and(|problem| problem.code == Code::Database)
    {
        stat = None;
    }
    Some(LoadedFile {
        stat,
        content: content.map(Arc::new).map_err(|why| why.in_file(path)),
        salvaged_replaces: Vec::new(),
    })
}

/// Reads one document with no index. Returns `None` for a link within the project.
pub fn decode(root: &Path, path: &str) -> Result<Option<DocText>, Diagnostic> {
    let in_file = |problem: Diagnostic| problem.in_file(path);
    let found = locate(root, path).map_err(in_file)?;
    match file_ref(&DocUse::Search.key_of(path)) {
        Some(file) if !found.is_linked => read(&found, &file).map(Some).map_err(in_file),
        _ => Ok(None),
    }
}

fn entries_of(doc: DocText, path: &str, purpose: DocUse) -> Document {
    let files = RuleFile::at(path).map_or(Vec::new(), |rule| rule.files(&doc.scope()));
    // On any other page, `deprecated` tells of its subject.
    let status = doc
        .retirement()
        .filter(|status| *status == Status::Superseded || is_decision_record(path));
    match purpose {
        DocUse::Search => doc.into_sections(&files, status),
        DocUse::Rule => doc.into_rule(&files, status),
    }
}

struct LocatedDoc {
    abs_path: PathBuf,
    is_linked: bool,
}

fn locate(root: &Path, path: &str) -> Result<LocatedDoc, Diagnostic> {
    let resolve = |links| RepoPath::resolve(root, path.as_ref(), links);
    let (found, is_linked) = match resolve(LinkPolicy::Refuse) {
        Ok(found) => (found, false),
        Err(RepoPathError::Io(cause)) => return Err(unreadable(&cause)),
        Err(_) => match resolve(LinkPolicy::FollowInside) {
            Ok(target) if can_be_doc(&target.to_string()) => (target, true),
            _ => {
                let why = "it is a link that leads out of the project, or to no document";
                return Err(skipped(1, why, "Put the real file here").with_code(Code::Database));
            }
        },
    };
    Ok(LocatedDoc {
        abs_path: found.abs_path(root),
        is_linked,
    })
}

fn read(found: &LocatedDoc, file: &Arc<FileRef>) -> Result<DocText, Diagnostic> {
    let failed = |cause: io::Error| unreadable(&cause);
    let opened = open_options().read(true).open(&found.abs_path);
    let opened = opened.map_err(failed)?;
    if !opened.metadata().map_err(failed)?.is_file() {
        return Err(skipped(1, "it is not a regular file", FIX_CONTENT));
    }
    let mut bytes = Vec::new();
    let mut bounded = opened.take(MAX_BYTES + 1);
    bounded.read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > MAX_BYTES {
        let why = format!("it has more than {} MiB", MAX_BYTES >> 20);
        return Err(skipped(1, &why, FIX_CONTENT));
    }
    DocText::decode(file.clone(), &bytes)
        .map_err(|problem| skipped(problem.line, &problem.message, FIX_CONTENT))
}

fn unreadable(cause: &io::Error) -> Diagnostic {
    let why = format!("it cannot be read: {cause}");
    skipped(1, &why, "Check its permissions").with_code(Code::Database)
}

fn skipped(line: usize, why: &str, fix: &str) -> Diagnostic {
    Diagnostic::new(line, format!("this document is skipped, as {why}"), fix)
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

//! Setting an entry's `files`, and the `hashes` of what they hold now.

use std::collections::HashSet;
use std::sync::Arc;

use super::checker::AnchorChecker;
use super::content::{FileContent, MAX_BYTES};
use super::hash::AnchorHash;
use crate::model::Anchor;
use crate::model::field::{FILES, HASHES};
use crate::model::{Entry, Error, Result, Scope};
use crate::workspace::Call;

/// Returns the entry anchored to `files` as they are now, in place of those that it had.
pub fn anchored(call: &Call, entry: Entry, files: &[String]) -> Result<Entry> {
    let mut anchors = Vec::new();
    for file in files {
        call.refuse_secret(file)?;
        anchors.push(Anchor::resolve(call.root(), file)?);
    }
    with_anchors(call, &AnchorChecker::new(call.root()), entry, &anchors)
}

/// Returns the entry with its files hashed again. Lines that moved get their new numbers.
pub fn verified(call: &Call, entry: Entry) -> Result<Entry> {
    let checker = AnchorChecker::new(call.root());
    let mut anchors = Vec::new();
    for file in entry.get(FILES).unwrap_or_default() {
        let anchor = Anchor::resolve(call.root(), &file)?;
        anchors.push(checker.locate(&entry, &anchor).unwrap_or(anchor));
    }
    if anchors.is_empty() {
        call.warn(format!(
            "{} has no files, so there was nothing to verify.",
            entry.id
        ));
    }
    with_anchors(call, &checker, entry, &anchors)
}

/// Returns the entry anchored to the files of those that it replaces, as they are now.
pub fn inherited(call: &Call, entry: Entry, replaced: &[Arc<Entry>]) -> Result<Entry> {
    let checker = AnchorChecker::new(call.root());
    let mut anchors = Vec::new();
    for old in replaced {
        for file in old.get(FILES).unwrap_or_default() {
            let Ok(anchor) = Anchor::resolve(call.root(), &file) else {
                continue;
            };
            let anchor = checker.locate(old, &anchor).unwrap_or(anchor);
            let content = checker.content(&anchor);
            if anchor.lines.is_some() && !content.has_lines(anchor.lines.as_ref()) {
                call.warn(format!(
                    "{anchor} is no longer there, so the whole file is the anchor."
                ));
                anchors.push(Anchor::whole(&anchor.path));
            } else if !matches!(*content, FileContent::Outside) {
                anchors.push(anchor);
            }
        }
    }
    with_anchors(call, &checker, entry, &anchors)
}

pub fn user_memory_takes_no_files() -> Error {
    Error::invalid("A user memory serves every project, so it takes no files.")
}

/// Sets `files` to these anchors, without repeats, and `hashes` to what they hold.
fn with_anchors(
    call: &Call,
    checker: &AnchorChecker,
    entry: Entry,
    anchors: &[Anchor],
) -> Result<Entry> {
    if entry.location.file.scope == Scope::User && !anchors.is_empty() {
        return Err(user_memory_takes_no_files());
    }
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    let mut hashes = Vec::new();
    for anchor in anchors {
        let file = anchor.to_string();
        if !seen.insert(file.clone()) {
            continue;
        }
        files.push(file);
        if entry.guards_its_files() && !anchor.is_part() {
            continue;
        }
        for hash in hashes_to_store(call, &entry, anchor, &checker.content(anchor))? {
            hashes.push(hash.to_string());
        }
    }
    Ok(entry.with(FILES, files).with(HASHES, hashes))
}

/// Returns the hashes for one anchor, and warns if its file cannot be hashed.
fn hashes_to_store(
    call: &Call,
    entry: &Entry,
    anchor: &Anchor,
    content: &FileContent,
) -> Result<Vec<AnchorHash>> {
    let path = &anchor.path;
    let invalid = |why: &str| Anchor::invalid(&anchor.to_string(), why);
    match content {
        FileContent::Outside => Err(invalid("is a link that leads out of the project")),
        FileContent::Folder | FileContent::Binary(_) if anchor.lines.is_some() => Err(invalid(
            "is not a text file, so it has no lines. Give the path alone",
        )),
        FileContent::Text(file) | FileContent::Binary(file) => {
            let Some(hash) = AnchorHash::of(anchor, file) else {
                return Err(invalid(&format!(
                    "goes past the file's last line, {}. Give files again, with the lines as \
                     they are now",
                    file.line_count()
                )));
            };
            Ok(vec![hash])
        }
        // Its files differ from clone to clone, and some change with every commit.
        FileContent::Folder => Ok(Vec::new()),
        FileContent::Unreadable => {
            call.warn(format!(
                "{path} cannot be read or is over {} MiB, so only its removal will be noticed.",
                MAX_BYTES >> 20
            ));
            Ok(Vec::new())
        }
        FileContent::Absent if anchor.glob().is_some() => Ok(Vec::new()),
        // Not an error, since an agent may be about to create it.
        FileContent::Absent => {
            call.warn(format!(
                "{path} does not exist, so this entry shows as stale. Correct files with \
                 update_memory, or pass it verified: true once the file is there."
            ));
            Ok(AnchorHash::stored(entry, anchor))
        }
    }
}

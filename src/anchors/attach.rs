//! Setting an entry's `files`, and the `hashes` of what they hold now.

use std::collections::HashSet;
use std::sync::Arc;

use super::checker::AnchorChecker;
use super::content::{FileContent, MAX_BYTES};
use super::fingerprint::Fingerprint;
use super::naming::check_symbol;
use super::sought::Sought;
use super::state::{AnchorState, Staleness};
use crate::model::field::{FILES, HASHES};
use crate::model::{Anchor, Entry, Error, Result, Scope};
use crate::workspace::Call;

/// Returns the entry anchored to `files` as they are now, in place of those that it had.
pub fn anchored(call: &Call, entry: Entry, files: &[String]) -> Result<Entry> {
    let mut anchors = Vec::new();
    for file in files {
        call.refuse_secret(file)?;
        anchors.push(Anchor::resolve(call.root(), file)?);
    }
    with_anchors(call, &AnchorChecker::new(call), entry, &anchors)
}

/// Returns the entry with its files hashed again, each at its present place. Fails for lines that
/// cannot be found, since their old numbers may by now be those of other code.
pub fn verified(call: &Call, entry: Entry) -> Result<Entry> {
    let checker = AnchorChecker::new(call);
    let mut anchors = Vec::new();
    for file in entry.get(FILES).unwrap_or_default() {
        Anchor::resolve(call.root(), &file)?;
        let state = checker.state(&entry, &file, &[]);
        let Some(present) = certain_place(&checker, &entry, &state) else {
            let guess = match checker.compare(&entry, &state).likely_place {
                Some(place) => format!(", which may be {place}"),
                None => String::new(),
            };
            let why = format!(
                "has changed, and its lines cannot be found again. Give files, with the lines as \
                 they are now{guess}"
            );
            return Err(Anchor::invalid(&file, &why));
        };
        anchors.push(present);
    }
    if anchors.is_empty() {
        call.warn(format!(
            "{} has no files, so there was nothing to verify.",
            entry.id
        ));
    }
    with_anchors(call, &checker, entry, &anchors)
}

/// Returns where an anchor is now. Lines that changed have a certain place only if nothing else
/// in their file has.
fn certain_place(checker: &AnchorChecker, entry: &Entry, state: &AnchorState) -> Option<Anchor> {
    let present = state.present();
    let sought = Sought::new(entry, state.anchor.clone());
    if state.staleness.is_none() || present.lines.is_none() || sought.fingerprints.is_empty() {
        return Some(present.clone());
    }
    let content = checker.follower.files.content(&present.path);
    let file = content.file()?;
    let mut fingerprints = sought.fingerprints.clone();
    let repository = &checker.follower.repository;
    if sought.is_incomplete() && repository.exists() {
        let old = sought.old_version(repository);
        fingerprints.extend(old.and_then(|old| sought.completion(&old)));
    }
    let lines = fingerprints
        .iter()
        .find_map(|one| one.find_rewritten(file))?;
    Some(sought.placed(&present.path, Some(lines)))
}

/// Returns the entry anchored to the files of those that it replaces, as they are now.
pub fn inherited(call: &Call, entry: Entry, replaced: &[Arc<Entry>]) -> Result<Entry> {
    let checker = AnchorChecker::new(call);
    let mut anchors = Vec::new();
    for old in replaced {
        for state in checker.states(old) {
            let present = state.present();
            let content = checker.follower.files.content(&present.path);
            if Anchor::resolve(call.root(), &present.to_string()).is_err()
                || matches!(*content, FileContent::Outside)
            {
                continue;
            }
            if !present.is_part() {
                anchors.push(present.clone());
                continue;
            }
            let is_gone = state.staleness == Some(Staleness::Missing);
            let place = certain_place(&checker, old, &state)
                .or_else(|| checker.compare(old, &state).likely_place)
                .filter(|place| !is_gone && hashes_to_store(call, old, place, &content).is_ok());
            anchors.push(place.unwrap_or_else(|| {
                call.warn(format!(
                    "{} is no longer there, so the whole file is the anchor.",
                    state.anchor
                ));
                Anchor::whole(&present.path)
            }));
        }
    }
    with_anchors(call, &checker, entry, &anchors)
}

/// Returns the entry with each anchor that only moved at its present place. The others, and their
/// hashes, stay as they are.
pub fn relocated(checker: &AnchorChecker, entry: &Entry) -> Entry {
    let mut files = Vec::new();
    let mut hashes = entry.get(HASHES).unwrap_or_default();
    for file in entry.get(FILES).unwrap_or_default() {
        let state = checker.state(entry, &file, &[]);
        let (Some(present), None) = (&state.moved_to, state.staleness) else {
            files.push((file, None));
            continue;
        };
        let content = checker.follower.files.content(&present.path);
        let had_hash = !Fingerprint::stored(entry, &state.anchor).is_empty();
        let source = content.file().filter(|_| had_hash);
        let sought = Sought::new(entry, state.anchor.clone());
        let fingerprint = source.and_then(|source| {
            // Of several symbols with its name, it is the one that was found.
            Fingerprint::on(present, source, sought.find_in(source))
        });
        hashes.retain(|item| {
            Fingerprint::parse(item).is_none_or(|one| *one.anchor() != state.anchor)
        });
        files.push((present.to_string(), fingerprint));
    }
    let mut seen = HashSet::new();
    files.retain(|(file, _)| seen.insert(file.clone()));
    let moved = files
        .iter()
        .filter_map(|(_, fingerprint)| fingerprint.as_ref());
    hashes.extend(moved.flat_map(Fingerprint::to_items));
    let files: Vec<String> = files.into_iter().map(|(file, _)| file).collect();
    entry.clone().with(FILES, files).with(HASHES, hashes)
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
    let project_files = &checker.follower.files;
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    let mut hashes = Vec::new();
    for anchor in anchors {
        let file = anchor.to_string();
        if !seen.insert(file.clone()) {
            continue;
        }
        // A file may have `#` in its name.
        let by_name =
            (anchor.symbol.is_some() && project_files.has(&file)).then(|| Anchor::whole(&file));
        let anchor = by_name.as_ref().unwrap_or(anchor);
        files.push(file);
        if entry.guards_its_files() && !anchor.is_part() {
            continue;
        }
        for hash in hashes_to_store(call, &entry, anchor, &project_files.content(&anchor.path))? {
            hashes.extend(hash.to_items());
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
) -> Result<Vec<Fingerprint>> {
    let path = &anchor.path;
    let invalid = |why: &str| Anchor::invalid(&anchor.to_string(), why);
    let has_no_text =
        matches!(content, FileContent::Folder) || content.file().is_some_and(|file| file.is_binary);
    if has_no_text && anchor.is_part() {
        return Err(invalid(
            "is not a text file, so it has no lines or symbols. Give the path alone",
        ));
    }
    match content {
        FileContent::Outside => Err(invalid("is a link that leads out of the project")),
        FileContent::File(file) => {
            if let Some(name) = &anchor.symbol {
                check_symbol(call, anchor, name, file)?;
            }
            let Some(hash) = Fingerprint::of(anchor, file) else {
                return Err(invalid(&format!(
                    "goes past the file's last line, {}. Give files again, with the lines as \
                     they are now",
                    file.lines.line_count()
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
            Ok(Fingerprint::stored(entry, anchor))
        }
    }
}

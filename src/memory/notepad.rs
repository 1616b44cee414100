//! The notepad: Priority Context is replaced, Working Memory expires, MANUAL stays.

use std::sync::Arc;

use super::input::required_text;
use crate::catalog::in_order;
use crate::config::{Config, SettingKey, Sharing};
use crate::format::text::decode;
use crate::format::{Document, may_open_priority};
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{Entry, Error, Kind, Result, Time, clean_text, digest};
use crate::store::{HistoryEvent, LOCAL_NOTEPAD, NOTEPAD, Store, Txn};
use crate::workspace::Call;

/// Start-up reads the notepad in chunks of about this size, which is several times what the
/// instructions can show of the Priority Context.
const CHUNK_BYTES: u64 = 16 << 10;
/// How many chunks start-up parses.
const PARSED_CHUNKS: usize = 2;
/// How far start-up looks for a second Priority Context: 4 MiB.
const MAX_SKIMMED_CHUNKS: usize = 256;

/// The shared notepad joined with the local ones: this checkout's, and that of the clone's worktrees.
pub struct Notepad {
    documents: Vec<Arc<Document>>,
    expiry: Time,
}

impl Notepad {
    pub fn read(call: &Call) -> Result<Self> {
        let mut documents = Vec::new();
        for path in [NOTEPAD, LOCAL_NOTEPAD] {
            if let Some(document) = call.read(path)? {
                documents.push(document);
            }
        }
        documents.extend(call.read_private(LOCAL_NOTEPAD));
        Ok(Self::of(documents, call.policy().config_or_defaults()))
    }

    pub fn of(documents: Vec<Arc<Document>>, config: &Config) -> Self {
        Self {
            documents,
            expiry: config.working_memory_expiry(),
        }
    }

    /// Returns the entries of one section, expired ones included.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Arc<Entry>> {
        self.documents
            .iter()
            .flat_map(|document| document.entries())
            .filter(move |entry| entry.kind == kind)
    }

    /// Returns the entries of one section that have not expired. Working Memory is in order of
    /// time; the other sections are in the order of the file.
    pub fn section(&self, kind: Kind) -> Vec<Arc<Entry>> {
        let entries = self
            .all(kind)
            .filter(|entry| !entry.has_expired(self.expiry));
        if kind == Kind::Working {
            in_order(entries.cloned())
        } else {
            entries.cloned().collect()
        }
    }

    /// Counts the expired entries of Working Memory.
    pub fn expired(&self) -> usize {
        self.all(Kind::Working)
            .filter(|entry| entry.has_expired(self.expiry))
            .count()
    }

    pub fn size_bytes(&self) -> usize {
        self.documents
            .iter()
            .map(|document| document.source().encode().len())
            .sum()
    }
}

/// The Priority Context as start-up reads it. Of a very long one, it may be only the start.
pub struct PriorityText {
    pub text: String,
    /// False if the notepad was too long to look through for another section of it.
    pub is_whole: bool,
}

/// Reads the Priority Context, if possible without parsing the whole notepad.
pub fn priority_text(call: &Call) -> Result<PriorityText> {
    let store = call.store();
    let head = match skim_for_priority(store) {
        Some(head) => head,
        None => NotepadHead {
            bytes: store.read_bytes(NOTEPAD)?.unwrap_or_default(),
            is_rest_checked: true,
        },
    };
    let document = Document::parse(store.file_ref(NOTEPAD), &head.bytes)?;
    let texts: Vec<&str> = document
        .entries()
        .iter()
        .filter(|entry| entry.kind == Kind::Priority)
        .map(|entry| entry.text.as_str())
        .collect();
    Ok(PriorityText {
        text: texts.join("\n"),
        is_whole: head.is_rest_checked,
    })
}

/// As much of the notepad's start as must be parsed to find the Priority Context.
struct NotepadHead {
    bytes: Vec<u8>,
    /// Whether all that follows `bytes` is known to open no Priority Context.
    is_rest_checked: bool,
}

/// Returns the notepad's first chunks, and only skims the rest for a heading of the Priority
/// Context, which takes far less time than parsing it.
///
/// Returns `None` if the whole file must be parsed: such a heading may follow the first chunk, or
/// the file cannot be read as UTF-8.
fn skim_for_priority(store: &Store) -> Option<NotepadHead> {
    let mut head = NotepadHead {
        bytes: Vec::new(),
        is_rest_checked: true,
    };
    let mut has_found_heading = false;
    for (index, chunk) in store.pieces(NOTEPAD, CHUNK_BYTES)?.enumerate() {
        if has_found_heading && index == MAX_SKIMMED_CHUNKS {
            head.is_rest_checked = false;
            break;
        }
        let chunk = chunk.ok()?;
        let decoded = decode(&chunk);
        // Only the first chunk of a UTF-16 file has the mark that says how to decode it.
        if decoded.had_errors || decoded.encoding != encoding_rs::UTF_8 {
            return None;
        }
        if may_open_priority(&decoded.text) {
            if index > 0 {
                return None;
            }
            has_found_heading = true;
        }
        if index < PARSED_CHUNKS {
            head.bytes.extend(chunk);
        }
    }
    Some(head)
}

/// Replaces the Priority Context. Blank text clears it.
pub fn write_priority(call: &Call, text: &str) -> Result<Option<Arc<Entry>>> {
    replace_priority(call, text, None)
}

/// Returns the whole Priority Context, as [`replace_priority`] would take it away.
pub fn whole_priority(call: &Call) -> Result<String> {
    let document = call.read(NOTEPAD)?;
    Ok(document.map_or_else(String::new, |document| priority_among(document.entries())))
}

fn priority_among(entries: &[Arc<Entry>]) -> String {
    let priority = entries.iter().filter(|entry| entry.kind == Kind::Priority);
    let texts: Vec<&str> = priority.map(|entry| entry.text.as_str()).collect();
    texts.join("\n\n")
}

/// With `seen`, the [`digest`] of what [`whole_priority`] gave, it fails if that has changed.
pub fn replace_priority(call: &Call, text: &str, seen: Option<&str>) -> Result<Option<Arc<Entry>>> {
    let text = clean_text(text);
    check_priority_length(&text)?;
    let stored = write_and_expire(call, NOTEPAD, |txn| {
        let old = entries_where(txn, NOTEPAD, |entry| entry.kind == Kind::Priority)?;
        if seen.is_some_and(|seen| seen != digest(priority_among(&old))) {
            return Err(Error::invalid(
                "The Priority Context has changed since it was read, so nothing was written.",
            ));
        }
        if text.is_empty() {
            txn.remove(&old, HistoryEvent::Replaced, None)?;
            return Ok(None);
        }
        if let [only] = &old[..]
            && only.text == text
        {
            return Ok(Some(only.clone()));
        }
        txn.remove(&old, HistoryEvent::Replaced, None)?;
        Ok(Some(txn.add(Entry::undated(Kind::Priority, &text))?))
    })?;
    let length = text.chars().count();
    if length > PRIORITY_ADVISED_CHARS {
        call.warn(format!(
            "Priority Context has {length} characters. It is loaded into every conversation, \
             so keep it under {PRIORITY_ADVISED_CHARS}."
        ));
    }
    Ok(stored)
}

pub(super) fn check_priority_length(text: &str) -> Result<()> {
    let length = text.chars().count();
    if length > PRIORITY_CHARS {
        return Err(Error::limit(format!(
            "Priority Context may have {PRIORITY_CHARS} characters, and this has {length}. \
             Shorten it, and put the rest in notepad_write_manual."
        )));
    }
    Ok(())
}

/// Adds an entry to Working Memory or MANUAL.
pub fn add(call: &Call, kind: Kind, text: &str) -> Result<Arc<Entry>> {
    let text = required_text("content", text)?;
    let is_local = kind == Kind::Working
        && call
            .policy()
            .config_for(SettingKey::WorkingMemory)?
            .working_memory
            == Sharing::Local;
    let path = if is_local { LOCAL_NOTEPAD } else { NOTEPAD };
    write_and_expire(call, path, |txn| {
        let entry = Entry {
            id: call.store().unused_id(),
            time: Some(Time::now().whole_seconds()),
            ..Entry::undated(kind, &text)
        };
        txn.add_at(path, &entry)
    })
}

/// Runs `change` in a transaction that first moves the file's expired Working Memory to history.
fn write_and_expire<T>(
    call: &Call,
    path: &str,
    change: impl Fn(&mut Txn) -> Result<T>,
) -> Result<T> {
    // With a broken config the retention would be a guess, so nothing is taken away.
    let limit = call
        .policy()
        .config_for(SettingKey::WorkingMemoryDays)
        .ok()
        .map(Config::working_memory_expiry);
    let mut moved = 0;
    let expire_and_change = |txn: &mut Txn| {
        if let Some(limit) = limit {
            moved = remove_older(txn, path, limit)?;
        }
        change(txn)
    };
    let result = match path {
        LOCAL_NOTEPAD => call.write_local(expire_and_change)?,
        _ => call.write(expire_and_change)?,
    };
    if moved > 0 {
        call.warn(format!(
            "Expired Working Memory entries moved to history: {moved}. \
             `agi-mcp history` lists them."
        ));
    }
    Ok(result)
}

pub struct Pruned {
    pub removed: usize,
    pub remaining: usize,
    /// The display path of the shared notepad, unless only a local one lost entries.
    pub file: String,
}

/// Moves the Working Memory that is at least `days_old` to history, from every notepad.
pub fn prune(call: &Call, days_old: f64) -> Result<Pruned> {
    let limit = Time::now().days_earlier(days_old);
    let store = call.store();
    let mut pruned = call.write(|txn| prune_in(txn, store, &[LOCAL_NOTEPAD, NOTEPAD], limit))?;
    if let Some(private) = call.stores().private() {
        match call.write_to(private, |txn| {
            prune_in(txn, private, &[LOCAL_NOTEPAD], limit)
        }) {
            Ok(more) => {
                if pruned.removed == 0 && more.removed > 0 {
                    pruned.file = more.file;
                }
                pruned.removed += more.removed;
                pruned.remaining += more.remaining;
            }
            Err(problem) => call.warn(format!("The worktrees' notepad is not pruned. {problem}")),
        }
    }
    Ok(pruned)
}

fn prune_in(txn: &mut Txn, store: &Store, paths: &[&str], limit: Time) -> Result<Pruned> {
    let mut pruned = Pruned {
        removed: 0,
        remaining: 0,
        file: store.display_path(NOTEPAD),
    };
    for path in paths {
        let removed = remove_older(txn, path, limit)?;
        let remaining = entries_where(txn, path, |entry| entry.kind == Kind::Working)?;
        pruned.removed += removed;
        pruned.remaining += remaining.len();
        if removed > 0 {
            pruned.file = store.display_path(path);
        }
    }
    Ok(pruned)
}

/// Moves the file's Working Memory up to `limit` to history, and returns how many entries.
fn remove_older(txn: &mut Txn, path: &str, limit: Time) -> Result<usize> {
    let old = entries_where(txn, path, |entry| entry.has_expired(limit))?;
    txn.remove(&old, HistoryEvent::Pruned, None)?;
    Ok(old.len())
}

fn entries_where(
    txn: &mut Txn,
    path: &str,
    is_wanted: impl Fn(&Entry) -> bool,
) -> Result<Vec<Arc<Entry>>> {
    let Some(document) = txn.read(path)? else {
        return Ok(Vec::new());
    };
    let wanted = document.entries().iter().filter(|entry| is_wanted(entry));
    Ok(wanted.cloned().collect())
}

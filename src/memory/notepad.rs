//! The notepad: Priority Context is replaced, Working Memory expires, MANUAL stays.

use std::sync::Arc;

use super::{in_order, required_text};
use crate::config::{Config, Sharing};
use crate::format::{Document, may_open_priority};
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{Entry, Error, Kind, Result, Time};
use crate::store::{HistoryEvent, LOCAL_NOTEPAD, NOTEPAD, Store, Txn};
use crate::workspace::Call;

/// Several times what instructions can show of the Priority Context.
const PIECE_BYTES: u64 = 16 << 10;
/// How far start-up looks for a second Priority Context: 4 MiB.
const PIECES_SKIMMED: usize = 256;

/// The shared notepad joined with the local one.
pub struct Notepad {
    documents: Vec<Arc<Document>>,
    expiry: Time,
}

impl Notepad {
    pub fn read(call: &Call) -> Result<Self> {
        let documents = [call.read(NOTEPAD)?, call.read(LOCAL_NOTEPAD)?];
        Ok(Self::of(
            documents.into_iter().flatten().collect(),
            call.policy().config_or_defaults(),
        ))
    }

    pub fn of(documents: Vec<Arc<Document>>, config: &Config) -> Self {
        Self {
            documents,
            expiry: expiry(config),
        }
    }

    /// With expired entries.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Arc<Entry>> {
        self.documents
            .iter()
            .flat_map(|it| it.entries())
            .filter(move |entry| entry.kind == kind)
    }

    /// Without expired entries. Working Memory is in order of time; the rest is as people put it.
    pub fn section(&self, kind: Kind) -> Vec<Arc<Entry>> {
        let entries = self.all(kind).filter(|entry| !is_older(entry, self.expiry));
        if kind == Kind::Working {
            in_order(entries)
        } else {
            entries.cloned().collect()
        }
    }

    pub fn expired(&self) -> usize {
        self.all(Kind::Working)
            .filter(|entry| is_older(entry, self.expiry))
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

pub fn priority_text(call: &Call) -> Result<PriorityText> {
    let (bytes, is_whole) = match start_with_priority(call.store()) {
        Some(start) => start,
        None => (call.store().read_bytes(NOTEPAD)?.unwrap_or_default(), true),
    };
    let document = Document::parse(call.store().file_ref(NOTEPAD), &bytes)?;
    let entries = document
        .entries()
        .iter()
        .filter(|entry| entry.kind == Kind::Priority);
    let text = entries
        .map(|entry| entry.text.as_str())
        .collect::<Vec<_>>()
        .join("\n");
    Ok(PriorityText { text, is_whole })
}

/// The notepad's first two pieces, unless a Priority Context opens behind the first, and whether
/// all of the rest was skimmed for one. That takes far less time than parsing it.
fn start_with_priority(store: &Store) -> Option<(Vec<u8>, bool)> {
    let (mut start, mut has_opened) = (Vec::new(), false);
    for (place, piece) in store.pieces(NOTEPAD, PIECE_BYTES)?.enumerate() {
        if has_opened && place == PIECES_SKIMMED {
            return Some((start, false));
        }
        let piece = String::from_utf8(piece.ok()?).ok()?;
        match (place, may_open_priority(&piece)) {
            (0, opens) => has_opened = opens,
            (_, true) => return None,
            (_, false) => {}
        }
        if place < 2 {
            start.extend(piece.into_bytes());
        }
    }
    Some((start, true))
}

/// Working Memory from before this time is left out of reads.
pub fn expiry(config: &Config) -> Time {
    Time::now().days_earlier(config.working_memory_days)
}

/// Only dated Working Memory ever gets old.
pub fn is_older(entry: &Entry, limit: Time) -> bool {
    entry.kind == Kind::Working && entry.time.is_some_and(|time| time <= limit)
}

/// Replaces the Priority Context. Blank text clears it.
pub fn write_priority(call: &Call, text: &str) -> Result<Option<Arc<Entry>>> {
    let text = (!text.trim().is_empty())
        .then(|| required_text("content", text))
        .transpose()?;
    let length = check_priority_length(text.as_deref().unwrap_or_default())?;
    let stored = write(call, NOTEPAD, |txn| {
        let old = entries(txn, NOTEPAD, |entry| entry.kind == Kind::Priority)?;
        if let [only] = &old[..]
            && Some(&only.text) == text.as_ref()
        {
            return Ok(Some(only.clone()));
        }
        txn.remove(&old, HistoryEvent::Replaced, None)?;
        text.as_ref()
            .map(|text| txn.add(Entry::undated(Kind::Priority, text)))
            .transpose()
    })?;
    if length > PRIORITY_ADVISED_CHARS {
        call.warn(format!(
            "Priority Context has {length} characters. It is loaded into every conversation, \
             so keep it under {PRIORITY_ADVISED_CHARS}."
        ));
    }
    Ok(stored)
}

pub(super) fn check_priority_length(text: &str) -> Result<usize> {
    let length = text.chars().count();
    if length > PRIORITY_CHARS {
        return Err(Error::limit(format!(
            "Priority Context may have {PRIORITY_CHARS} characters, and this has {length}. \
             Shorten it, and put the rest in notepad_write_manual."
        )));
    }
    Ok(length)
}

/// Adds to Working Memory or MANUAL.
pub fn add(call: &Call, kind: Kind, text: &str) -> Result<Arc<Entry>> {
    let entry = Entry::undated(kind, &required_text("content", text)?);
    let is_local =
        kind == Kind::Working && call.policy().config()?.working_memory == Sharing::Local;
    let path = if is_local { LOCAL_NOTEPAD } else { NOTEPAD };
    write(call, path, |txn| {
        let (id, time) = (call.store().unused_id(), Some(Time::now().whole_seconds()));
        txn.add_at(
            path,
            &Entry {
                id,
                time,
                ..entry.clone()
            },
        )
    })
}

/// Each write also moves the file's expired Working Memory to history.
fn write<T>(call: &Call, path: &str, change: impl Fn(&mut Txn) -> Result<T>) -> Result<T> {
    // On a guess at the retention, nothing is taken away.
    let expiry = call.policy().config().ok().map(expiry);
    let (result, moved) = call.write(|txn| {
        let moved = expiry
            .map(|limit| remove_older(txn, path, limit))
            .transpose()?;
        Ok((change(txn)?, moved.unwrap_or(0)))
    })?;
    if moved > 0 {
        call.warn(format!(
            "Expired Working Memory entries moved to history: {moved}. `agi-mcp history` lists them."
        ));
    }
    Ok(result)
}

pub struct Pruned {
    pub removed: usize,
    pub remaining: usize,
    pub path: &'static str,
}

pub fn prune(call: &Call, days_old: f64) -> Result<Pruned> {
    let limit = Time::now().days_earlier(days_old);
    call.write(|txn| {
        let mut pruned = Pruned {
            removed: 0,
            remaining: 0,
            path: NOTEPAD,
        };
        for path in [LOCAL_NOTEPAD, NOTEPAD] {
            let removed = remove_older(txn, path, limit)?;
            pruned.removed += removed;
            pruned.remaining += entries(txn, path, |entry| entry.kind == Kind::Working)?.len();
            if removed > 0 {
                pruned.path = path;
            }
        }
        Ok(pruned)
    })
}

fn remove_older(txn: &mut Txn, path: &str, limit: Time) -> Result<usize> {
    let old = entries(txn, path, |entry| is_older(entry, limit))?;
    txn.remove(&old, HistoryEvent::Pruned, None)?;
    Ok(old.len())
}

fn entries(txn: &mut Txn, path: &str, wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Arc<Entry>>> {
    let document = txn.read(path)?;
    Ok(document
        .iter()
        .flat_map(|it| it.entries())
        .filter(|it| wanted(it))
        .cloned()
        .collect())
}

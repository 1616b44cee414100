//! Adds entries in chunks, between which other processes get the lock.

use indicatif::ProgressBar;

use super::batch::ImportedEntry;
use super::overlong::OverlongEntries;
use super::report::ImportReport;
use super::writer::{FILES_PER_CHUNK, ImportWriter};
use crate::config::Sharing;
use crate::model::{Kind, Result, Storage};
use crate::store::{LOCAL_NOTEPAD, Txn};

/// For entries that share their files.
const ENTRIES_PER_CHUNK: usize = 2_000;

pub fn add(
    writer: &ImportWriter,
    items: &[ImportedEntry],
    report: &mut ImportReport,
    overlong: &mut OverlongEntries,
    bar: &ProgressBar,
) -> Result<()> {
    let mut in_own_files = Vec::new();
    let mut in_shared_files = Vec::new();
    let mut in_journal = Vec::new();
    for item in items {
        match item.entry.kind.storage() {
            Storage::Folder(_) => in_own_files.push(item),
            Storage::Journal => in_journal.push(item),
            _ => in_shared_files.push(item),
        }
    }
    let in_journal = sorted_by_time(in_journal);
    let chunks = in_own_files
        .chunks(FILES_PER_CHUNK)
        .chain(in_shared_files.chunks(ENTRIES_PER_CHUNK))
        .chain(journal_chunks(&in_journal));

    let working_memory = writer.call.policy().config_or_defaults().working_memory;
    for chunk in chunks {
        let accepted = writer.write_accepted(
            chunk,
            |txn, items| stage(txn, items, working_memory),
            |item, refusal| writer.skip(&item.origin, refusal, report),
        )?;
        for item in accepted.items {
            report.count_added(&item.entry);
            overlong.check(&item.entry, &item.origin);
        }
        bar.inc(chunk.len() as u64);
        writer.pause();
    }
    Ok(())
}

fn stage(txn: &mut Txn, items: &[&ImportedEntry], working_memory: Sharing) -> Result<()> {
    let mut shared = Vec::new();
    for ImportedEntry { entry, .. } in items {
        if entry.kind == Kind::Working && working_memory == Sharing::Local {
            txn.add_at(LOCAL_NOTEPAD, entry)?;
        } else {
            shared.push(entry.clone());
        }
    }
    txn.add_all(shared)
}

/// Sorts oldest first. Equal times keep their order, and an undated entry stays behind the one
/// before it.
fn sorted_by_time(items: Vec<&ImportedEntry>) -> Vec<&ImportedEntry> {
    let mut last_time = None;
    let mut timed = Vec::new();
    for item in items {
        last_time = item.entry.time.or(last_time);
        timed.push((last_time, item));
    }
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, item)| item).collect()
}

/// Splits the journal's entries into chunks.
///
/// An undated entry takes its position from the one above it. So a chunk that starts with a dated
/// entry runs on over the undated ones at its end, up to twice its usual length.
fn journal_chunks<'a>(items: &'a [&'a ImportedEntry]) -> Vec<&'a [&'a ImportedEntry]> {
    let mut chunks = Vec::new();
    let mut rest = items;
    while let Some(first) = rest.first() {
        let mut length = ENTRIES_PER_CHUNK.min(rest.len());
        if first.entry.time.is_some() {
            let following = rest[length..].iter().take(ENTRIES_PER_CHUNK);
            length += following
                .take_while(|item| item.entry.time.is_none())
                .count();
        }
        chunks.push(&rest[..length]);
        rest = &rest[length..];
    }
    chunks
}

//! Adding entries in batches, between which other processes get the lock.

use std::time::Duration;

use indicatif::ProgressBar;

use super::haul::Item;
use super::{ImportReport, Writer};
use crate::config::Sharing;
use crate::format::EDIT_BY_HAND;
use crate::model::{Code, Error, Kind, Result, Storage};
use crate::store::{LOCAL_NOTEPAD, Txn};

const BATCH_FILES: usize = 250;
const BATCH_ENTRIES: usize = 2_000;
/// Longer than a waiting process sleeps between its tries for the lock.
const PAUSE: Duration = Duration::from_millis(4);

pub fn add(
    writer: &Writer,
    items: Vec<Item>,
    report: &mut ImportReport,
    bar: &ProgressBar,
) -> Result<()> {
    bar.set_length(items.len() as u64);
    let (journal, others): (Vec<_>, Vec<_>) = items
        .into_iter()
        .partition(|item| item.entry.kind.storage() == Storage::Journal);
    let (single, shared): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|item| matches!(item.entry.kind.storage(), Storage::Folder(_)));
    let journal = by_time(journal);
    let is_local = writer.call.policy().config_or_defaults().working_memory == Sharing::Local;
    let stage = |txn: &mut Txn, items: &[&Item]| {
        let (local, rest): (Vec<_>, Vec<_>) = (items.iter().map(|item| item.entry.clone()))
            .partition(|entry| is_local && entry.kind == Kind::Working);
        local
            .iter()
            .try_for_each(|entry| txn.add_at(LOCAL_NOTEPAD, entry).map(drop))?;
        txn.add_all(rest)?;
        Ok(Vec::from_iter(items.iter().map(|item| item.entry.kind)))
    };
    let batches = single
        .chunks(BATCH_FILES)
        .chain(shared.chunks(BATCH_ENTRIES));
    for batch in batches.chain(journal_batches(&journal)) {
        let added = writer.write_each(batch, stage, |item, error| {
            report.skip(&item.place, reason(error));
        })?;
        added
            .into_iter()
            .for_each(|kind| *report.added.entry(kind).or_default() += 1);
        bar.inc(batch.len() as u64);
        if !writer.dry_run {
            std::thread::sleep(PAUSE);
        }
    }
    Ok(())
}

fn reason(error: Error) -> String {
    match error.code {
        // The store's message names a file of its own, which was never written.
        Code::FileInvalid if error.message.contains(EDIT_BY_HAND) => {
            "with these fields it would not read back the same from its file".into()
        }
        _ => error.message,
    }
}

/// Equal times keep their order, and an undated entry stays behind the one before it.
fn by_time(items: Vec<Item>) -> Vec<Item> {
    let mut before = None;
    let timed = items.into_iter().map(|item| {
        before = item.entry.time.or(before);
        (before, item)
    });
    let mut timed: Vec<_> = timed.collect();
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, item)| item).collect()
}

/// A batch runs on over undated entries, which take their place from the one above them.
fn journal_batches(mut items: &[Item]) -> impl Iterator<Item = &[Item]> {
    std::iter::from_fn(move || {
        let most = if items.first()?.entry.time.is_some() {
            BATCH_ENTRIES
        } else {
            0
        };
        let behind = items.iter().skip(BATCH_ENTRIES).take(most);
        let length = BATCH_ENTRIES + behind.take_while(|item| item.entry.time.is_none()).count();
        items.split_off(..length.min(items.len()))
    })
}

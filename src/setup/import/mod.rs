//! `agi-mcp import`: brings in what other programs remembered.
//!
//! Each kind of source has a reader, which turns its files into an [`ImportBatch`]. The rest is
//! the same for all: compare the batch with the store, then write what is new or has changed.

mod absolute_path_filter;
mod agents;
mod batch;
mod entries;
mod fingerprint;
mod folder;
mod foreign_fields;
mod ignore_rules;
pub mod json;
mod limits;
mod markdown;
mod notes;
mod novelty;
mod omc;
mod overlong;
mod position;
mod report;
mod source;
mod source_file;
mod tool_folder;
mod values;
mod writer;

use std::mem;
use std::path::Path;

use indicatif::ProgressBar;

use crate::memory::Contents;
use crate::model::{Error, Kind, Result};
use crate::setup::export::refuse_broken_files;
use crate::workspace::Call;
use batch::ImportBatch;
use notes::NoteChange;
use overlong::OverlongEntries;
pub use report::{ImportReport, Skip};
use source::ImportSource;
use writer::ImportWriter;

const LOCK_FILE: &str = "local/import-lock";

#[derive(Clone, Copy)]
pub struct ImportOptions {
    pub dry_run: bool,
    pub obeys_gitignore: bool,
}

/// Imports whatever is at `path`.
///
/// A failure after writing has begun is in the report, beside what was written by then.
pub fn run(
    call: &Call,
    path: &Path,
    options: ImportOptions,
    bar: &ProgressBar,
) -> Result<ImportReport> {
    let source = ImportSource::recognise(path)?;
    let mut batch = source.read(call, options.obeys_gitignore)?;
    batch.report.source = source.name();
    if batch.is_empty() {
        return Ok(batch.report);
    }
    // Two imports of one source would each find its entries missing.
    let dry_run = options.dry_run;
    let _lock = if dry_run {
        None
    } else {
        let lock = call.store().try_lock(LOCK_FILE)?;
        Some(lock.ok_or_else(already_running)?)
    };
    let changes = compare_with_store(call, &mut batch)?;

    let writer = ImportWriter { call, dry_run };
    let mut overlong = OverlongEntries::new(call);
    bar.set_length((changes.len() + batch.items.len()) as u64);
    if let Err(failure) = write(&writer, &changes, &mut batch, &mut overlong, bar) {
        batch.report.failure = Some(failure);
    }
    overlong.warn(call);
    Ok(batch.report)
}

fn already_running() -> Error {
    Error::invalid("Another import is running in this project. Wait for it to end.")
}

/// Leaves the batch only the entries that are new, and returns what its notes change.
fn compare_with_store(call: &Call, batch: &mut ImportBatch) -> Result<Vec<NoteChange>> {
    let kinds = batch.kinds();
    if kinds.is_empty() {
        return Ok(Vec::new());
    }
    let contents = Contents::of_project(call, Kind::ALL);
    if !contents.problems.is_empty() {
        // A broken file may hold the very entries that would be added again.
        refuse_broken_files(&Contents::of_project(call, &kinds), "imported")?;
    }
    for problem in &contents.problems {
        call.warn(problem);
    }
    let report = &mut batch.report;
    batch.items = novelty::keep_new(call, mem::take(&mut batch.items), &contents, report)?;
    notes::plan(call, mem::take(&mut batch.notes), &contents, report)
}

fn write(
    writer: &ImportWriter,
    changes: &[NoteChange],
    batch: &mut ImportBatch,
    overlong: &mut OverlongEntries,
    bar: &ProgressBar,
) -> Result<()> {
    let report = &mut batch.report;
    entries::add(writer, &batch.items, report, overlong, bar)?;
    notes::write(writer, changes, report, overlong, bar)?;
    values::add_to_project_memory(writer, &batch.values, report)?;
    values::add_states(writer, &batch.states, report)?;
    agents::add(writer, &batch.agents, report)
}

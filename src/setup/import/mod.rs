//! `agi-mcp import`: brings in what other programs remembered.
//!
//! Each kind of source has a reader, which turns its files into an [`ImportBatch`]. The rest is
//! the same for all: leave out what the store has already, then write what remains.

mod absolute_path_filter;
mod agents;
mod batch;
mod entries;
mod graph;
mod json_entry;
pub mod json_lines;
mod markdown;
mod novelty;
mod omc;
mod report;
mod source;
mod source_file;
mod values;
mod writer;

use std::path::Path;

use indicatif::ProgressBar;

use crate::model::{Error, Result};
use crate::workspace::Call;
use batch::ImportBatch;
pub use report::{ImportReport, Skip};
use source::ImportSource;
use writer::ImportWriter;

const LOCK_FILE: &str = "local/import-lock";

/// Imports whatever is at `path`.
///
/// A failure after writing has begun is in the report, beside what was written by then.
pub fn run(call: &Call, path: &Path, dry_run: bool, bar: &ProgressBar) -> Result<ImportReport> {
    let source = ImportSource::recognise(path)?;
    let mut batch = source.read(call)?;
    batch.report.source = source.name();
    if batch.is_empty() {
        return Ok(batch.report);
    }
    // Two imports of one source would each find its entries missing.
    let _lock = if dry_run {
        None
    } else {
        let lock = call.store().try_lock(LOCK_FILE)?;
        Some(lock.ok_or_else(already_running)?)
    };
    batch.items = novelty::keep_new(call, batch.items, &mut batch.report)?;

    let writer = ImportWriter { call, dry_run };
    if let Err(failure) = write(&writer, &mut batch, bar) {
        batch.report.failure = Some(failure);
    }
    Ok(batch.report)
}

fn already_running() -> Error {
    Error::invalid("Another import is running in this project. Wait for it to end.")
}

fn write(writer: &ImportWriter, batch: &mut ImportBatch, bar: &ProgressBar) -> Result<()> {
    let report = &mut batch.report;
    entries::add(writer, &batch.items, report, bar)?;
    values::add_to_project_memory(writer, &batch.values, report)?;
    values::add_states(writer, &batch.states, report)?;
    agents::add(writer, &batch.agents, report)
}

//! `agi-mcp index`

use std::process::ExitCode;

use indicatif::ProgressBar;

use super::globals::Globals;
use super::output;
use crate::catalog::{Catalog, Filter};
use crate::index::{self, IndexProgress};
use crate::model::{Kind, Result};
use crate::store::cache_folder;
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct IndexArgs {
    /// Throw the index away first, and read every file again
    #[arg(long)]
    rebuild: bool,
}

impl IndexArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let removed = index::remove_orphans(&cache_folder()?)?;
        if removed > 0 {
            output::note(format!("Removed indexes whose store is gone: {removed}."));
        }
        let (entries, docs) = globals.in_project(|call| self.build(call))?;
        let noun = if entries == 1 { "entry" } else { "entries" };
        let of_docs = match docs {
            0 => String::new(),
            1 => " and 1 document".into(),
            _ => format!(" and {docs} documents"),
        };
        output::print(format!("Indexed {entries} {noun}{of_docs}."))
    }

    /// Returns how many entries the project's and the user's indexes hold, and how many documents.
    fn build(&self, call: &Call) -> Result<(usize, usize)> {
        let catalog = Catalog::of(call);
        let docs = output::with_bar("Indexing {wide_bar} {pos}/{len} files {eta}", |bar| {
            for index in call.stores().indexes() {
                if self.rebuild {
                    index.discard()?;
                }
                index.build(bar)?;
            }
            catalog.docs().build(self.rebuild, bar)
        })?;
        catalog.warn_of_broken_files(Kind::ALL)?;
        Ok((catalog.list(&Filter::stored(Kind::ALL), 0)?.total(), docs))
    }
}

impl IndexProgress for ProgressBar {
    fn files_found(&self, count: usize) {
        self.set_length(self.length().unwrap_or(0) + count as u64);
    }

    fn files_indexed(&self, count: usize) {
        self.inc(count as u64);
    }
}

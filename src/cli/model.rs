//! `agi-mcp model`

use std::process::ExitCode;

use super::globals::Globals;
use super::output::{self, with_bar};
use crate::catalog::{Catalog, Filter};
use crate::model::{Kind, Result};
use crate::search::semantic::{self, Engine, VectorCounts};
use crate::workspace::Call;

#[derive(clap::Subcommand)]
pub enum ModelCommand {
    /// Fetch all-MiniLM-L6-v2 (91 MB) from the Hugging Face hub, and print its folder
    Download,
    /// Compute the vectors of the project's entries ahead of any search
    Index,
}

impl ModelCommand {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        match self {
            Self::Download => {
                let template = "Downloading {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}";
                let folder = with_bar(template, semantic::download)?;
                output::print(folder.display())
            }
            Self::Index => {
                let counts = globals.in_project(compute_vectors)?;
                output::print(format!(
                    "Computed: {}. Already there: {}.",
                    counts.computed, counts.already_there
                ))
            }
        }
    }
}

/// Computes and saves each vector that a search of the project would lack.
fn compute_vectors(call: &Call) -> Result<VectorCounts> {
    let engine = Engine::load()?;
    let catalog = Catalog::of(call);
    catalog.warn_of_broken_files(Kind::ALL)?;
    let searchable = catalog.all(&Filter {
        include_scaffolding: false,
        ..Filter::stored(Kind::ALL)
    })?;
    let entries = searchable.iter().map(|view| view.entry.as_ref());
    with_bar("Computing vectors {wide_bar} {pos}/{len} {eta}", |bar| {
        engine.precompute(entries, bar)
    })
}

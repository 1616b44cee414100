//! `agi-mcp model`

use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use super::output::with_bar;
use crate::model::Result;
use crate::search::semantic::{self, Indexed};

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
                output::print(with_bar(template, semantic::download)?.display())
            }
            Self::Index => {
                let template = "Computing vectors {wide_bar} {pos}/{len} {eta}";
                let Indexed {
                    computed,
                    already_there,
                } = globals
                    .in_project(|call| with_bar(template, |bar| semantic::index(call, bar)))?;
                output::print(format!(
                    "Computed: {computed}. Already there: {already_there}."
                ))
            }
        }
    }
}

//! `agi-mcp model`

use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Globals, output};
use crate::model::{Error, Result};
use crate::recall::semantic::{self, Indexed};

#[derive(clap::Subcommand)]
pub enum Model {
    /// Fetch all-MiniLM-L6-v2 (91 MB) from the Hugging Face hub, and print its folder
    Download,
    /// Compute the vectors of the project's entries ahead of any search
    Index,
}

impl Model {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        match self {
            Self::Download => {
                let template = "Downloading {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}";
                output::print(with_bar(template, semantic::download)?.display())
            }
            Self::Index => {
                let template = "Computing vectors {wide_bar} {pos}/{len} {eta}";
                let Indexed { computed, already_there } =
                    globals.in_project(|it| with_bar(template, |bar| semantic::index(it, bar)))?;
                output::print(format!("Computed: {computed}. Already there: {already_there}."))
            }
        }
    }
}

/// The bar draws on stderr, and only if that is a terminal.
fn with_bar<T>(template: &str, work: impl FnOnce(&ProgressBar) -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template(template).map_err(Error::internal)?;
    let bar = ProgressBar::no_length().with_style(style);
    let done = work(&bar);
    bar.finish_and_clear();
    done
}

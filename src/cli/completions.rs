//! `agi-mcp completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::model::Result;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read them
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<ExitCode> {
        // Straight to stdout, the generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "agi-mcp", &mut script);
        output::print(String::from_utf8_lossy(&script).trim_end())
    }
}

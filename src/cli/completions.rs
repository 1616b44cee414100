//! `agi-mcp completions`

use std::process::ExitCode;

use clap_complete::Shell;

use super::output;
use crate::format::text::decode;
use crate::model::Result;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will read them
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut command: clap::Command) -> Result<ExitCode> {
        // Straight to stdout, the generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "agi-mcp", &mut script);
        output::print(decode(&script).text.trim_end())
    }
}

//! `agi-mcp diff`

use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::model::Result;
use crate::team::diff::{diff, markdown};

#[derive(clap::Args)]
pub struct DiffArgs {
    /// REF: from where this branch left REF, to the working tree. A..B: from one commit to
    /// another. A...B: from where B left A, to B.
    #[arg(value_name = "REF", default_value = "HEAD")]
    reference: String,
}

impl DiffArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let call = globals.open_call()?;
        let changes = diff(&call, &self.reference)?;
        let allowed_secrets = &call.policy().config_or_defaults().allowed_secrets;
        output::print(markdown(&changes, allowed_secrets))
    }
}

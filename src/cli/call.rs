//! `agi-mcp call`

use std::process::ExitCode;
use std::sync::Arc;

use serde_json::Value;

use super::{input, output};
use crate::model::{Error, Result};
use crate::tools::{Caller, Outcome, ServerOptions, check_value_count, dispatch};

#[derive(clap::Args)]
pub struct CallArgs {
    /// Such as notepad_read
    tool: String,
    /// The arguments as a JSON object, or `-` to read them from stdin
    #[arg(default_value = "{}")]
    json: String,
}

impl CallArgs {
    pub fn run(self, options: ServerOptions) -> Result<ExitCode> {
        let outcome = match self.text().map(|text| serde_json::from_slice(&text)) {
            Ok(Ok(Value::Object(given))) => {
                dispatch(&Caller::new(Arc::new(options)), &self.tool, given)
            }
            Ok(Ok(_)) => Outcome::failure(&Error::invalid("The arguments must be a JSON object.")),
            Ok(Err(cause)) => Outcome::unreadable(&cause),
            Err(error) => Outcome::failure(&error),
        };
        output::print_json(&outcome.body)?;
        Ok(if outcome.is_error {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }

    fn text(&self) -> Result<Vec<u8>> {
        let text = if self.json == "-" {
            input::stdin()?
        } else {
            self.json.clone().into_bytes()
        };
        check_value_count(&text).map(|()| text)
    }
}

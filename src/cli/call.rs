//! `agi-mcp call`

use std::io::Read;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::Value;

use super::output;
use crate::model::{Error, Result};
use crate::tools::{Caller, Offer, Outcome, dispatch};

/// Enough for several arguments of the largest size.
const MAX_INPUT_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Call {
    /// Such as notepad_read
    tool: String,
    /// The arguments as a JSON object, or `-` to read them from stdin
    #[arg(default_value = "{}")]
    json: String,
}

impl Call {
    pub fn run(self, offer: Offer) -> Result<ExitCode> {
        let outcome = match self.text().map(|text| serde_json::from_slice(&text)) {
            Ok(Ok(Value::Object(given))) => {
                dispatch(&Caller::new(Arc::new(offer)), &self.tool, given)
            }
            Ok(Ok(_)) => Outcome::failure(&Error::invalid("The arguments must be a JSON object.")),
            Ok(Err(cause)) => Outcome::unreadable(&cause),
            Err(error) => Outcome::failure(&error),
        };
        output::print_json(&outcome.body)?;
        Ok(if outcome.is_error { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn text(&self) -> Result<Vec<u8>> {
        if self.json != "-" {
            return Ok(self.json.clone().into_bytes());
        }
        let mut text = Vec::new();
        let read = std::io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut text);
        if read.map_err(|cause| Error::io("read", "stdin", &cause))? as u64 > MAX_INPUT_BYTES {
            return Err(Error::limit("The arguments may have 16 MiB in all. Send less at a time."));
        }
        Ok(text)
    }
}

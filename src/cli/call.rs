//! `agi-mcp call`

use std::process::ExitCode;
use std::sync::Arc;

use serde_json::Value;

use super::globals::Globals;
use super::tool_limits::ToolLimitArgs;
use super::{input, output};
use crate::format::text::decode;
use crate::model::{Error, JsonObject, Result};
use crate::tools::{Caller, ToolOutcome, check_value_count, dispatch};

#[derive(clap::Args)]
pub struct CallArgs {
    /// Such as notepad_read
    tool: String,
    /// The arguments as a JSON object, or `-` to read them from stdin
    #[arg(default_value = "{}")]
    json: String,
    #[command(flatten)]
    limits: ToolLimitArgs,
}

impl CallArgs {
    pub fn run(self, globals: Globals, earlier_limits: ToolLimitArgs) -> Result<ExitCode> {
        let arguments = self.arguments();
        let options = self.limits.or(earlier_limits).into_options(globals);
        let outcome = match arguments {
            Ok(arguments) => dispatch(&Caller::new(Arc::new(options)), &self.tool, arguments),
            Err(failure) => failure,
        };
        output::print_json(&outcome.body)?;
        Ok(output::exit_code(!outcome.is_error))
    }

    /// Returns the tool's arguments, or the reply to print if they cannot be read.
    fn arguments(&self) -> Result<JsonObject, ToolOutcome> {
        if self.json != "-" {
            return parse_arguments(self.json.as_bytes());
        }
        let bytes = input::read_stdin().map_err(|error| ToolOutcome::failure(&error))?;
        let decoded = decode(&bytes);
        if decoded.had_errors {
            // The parser refuses these bytes, and says where they go wrong.
            return parse_arguments(&bytes);
        }
        parse_arguments(decoded.text.as_bytes())
    }
}

fn parse_arguments(json: &[u8]) -> Result<JsonObject, ToolOutcome> {
    check_value_count(json).map_err(|error| ToolOutcome::failure(&error))?;
    match serde_json::from_slice(json) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err(ToolOutcome::failure(&Error::invalid(
            "The arguments must be a JSON object.",
        ))),
        Err(cause) => Err(ToolOutcome::unreadable(&cause)),
    }
}

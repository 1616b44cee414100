//! What the commands share that call a tool and print its reply for a person.

use std::process::ExitCode;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::globals::Globals;
use super::output;
use crate::model::{Error, Result, Zone};
use crate::tools::{Caller, ServerOptions, ToolOutcome, dispatch};

#[derive(clap::Args)]
pub struct FormatArgs {
    /// Print the tool's reply as JSON
    #[arg(long)]
    pub json: bool,
}

impl FormatArgs {
    /// Calls `tool`, and hands its reply to `print_reply` unless it failed or JSON is wanted.
    /// An error in `arguments` is printed as a failure of the tool would be.
    pub fn call<Reply: DeserializeOwned>(
        &self,
        globals: &Globals,
        tool: &str,
        arguments: Result<Value>,
        print_reply: impl FnOnce(Reply) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let outcome = match arguments {
            Ok(arguments) => call_for_all_pages(globals, tool, &arguments),
            Err(error) => ToolOutcome::failure(&error),
        };
        self.print(outcome, print_reply)
    }

    pub fn print<Reply: DeserializeOwned>(
        &self,
        ToolOutcome { body, is_error }: ToolOutcome,
        print_reply: impl FnOnce(Reply) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        if self.json {
            output::print_json(&body)?;
            return Ok(output::exit_code(!is_error));
        }
        if let Some(warnings) = body["warnings"].as_array() {
            for warning in warnings.iter().filter_map(Value::as_str) {
                output::warn(warning);
            }
        }
        if let Some(message) = body["error"]["message"].as_str() {
            output::fail(&Error::invalid(message));
            return Ok(output::exit_code(!is_error));
        }
        print_reply(serde_json::from_value(body).map_err(Error::internal)?)
    }
}

/// Follows the reply's cursor, and returns the last page with the `results` of all pages.
/// The cap on a reply saves a model's context, and a shell has no such need.
pub fn call_for_all_pages(globals: &Globals, tool: &str, arguments: &Value) -> ToolOutcome {
    let options = ServerOptions {
        zone: Zone::Local,
        is_by_person: true,
        ..ServerOptions::everything(globals.workspaces.clone(), globals.root.clone())
    };
    let caller = Caller::new(Arc::new(options));
    let mut arguments = arguments.as_object().cloned().unwrap_or_default();
    let mut all_results = Vec::new();
    loop {
        let mut page = dispatch(&caller, tool, arguments.clone());
        let next_cursor = page.body.get("nextCursor").cloned();
        let Some(Value::Array(results)) = page.body.get_mut("results") else {
            return page;
        };
        all_results.append(results);
        let Some(cursor) = next_cursor else {
            *results = all_results;
            return page;
        };
        arguments.insert("cursor".into(), cursor);
    }
}

/// Prints the failure of a command that calls no tool: as a tool's would be, if JSON is wanted.
pub fn report_failure(error: Error, as_json: bool) -> Result<ExitCode> {
    if !as_json {
        return Err(error);
    }
    output::print_json(&ToolOutcome::failure(&error).body)?;
    Ok(ExitCode::FAILURE)
}

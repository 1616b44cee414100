//! Commands that are a tool put in a person's terms.

use std::process::ExitCode;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Globals, output};
use crate::model::{Error, Result};
use crate::tools::{Caller, Outcome, ServerOptions, dispatch};

#[derive(clap::Args)]
pub struct Format {
    /// Print the tool's reply as JSON
    #[arg(long)]
    json: bool,
}

impl Format {
    /// Calls `tool`, and hands its reply to `show` unless it failed or JSON is wanted.
    pub fn call<T: DeserializeOwned>(
        &self,
        globals: &Globals,
        tool: &str,
        arguments: Result<Value>,
        show: impl FnOnce(T) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let Outcome { body, is_error } = match arguments {
            Ok(arguments) => all_pages(globals, tool, arguments),
            Err(error) => Outcome::failure(&error),
        };
        if self.json {
            output::print_json(&body)?;
        } else {
            let warnings = body["warnings"].as_array().into_iter().flatten();
            warnings.filter_map(Value::as_str).for_each(output::warn);
            match body["error"]["message"].as_str() {
                Some(message) => output::fail(&Error::invalid(message)),
                None => return show(serde_json::from_value(body).map_err(Error::internal)?),
            }
        }
        Ok(if is_error {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

/// The cap on a reply spares a model's context, and a shell has no such need.
fn all_pages(globals: &Globals, tool: &str, arguments: Value) -> Outcome {
    let caller = Caller::new(Arc::new(ServerOptions::everything(
        globals.workspaces.clone(),
        globals.root.clone(),
    )));
    let mut given = arguments.as_object().cloned().unwrap_or_default();
    let mut earlier = Vec::new();
    loop {
        let mut outcome = dispatch(&caller, tool, given.clone());
        let cursor = outcome.body.get("nextCursor").cloned();
        let Some(Value::Array(results)) = outcome.body.get_mut("results") else {
            return outcome;
        };
        earlier.append(results);
        let Some(cursor) = cursor else {
            *results = earlier;
            return outcome;
        };
        given.insert("cursor".into(), cursor);
    }
}

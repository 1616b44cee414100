//! The one way to call a tool. It coerces the arguments, applies the server's options and an
//! instance's tool lists and hooks, catches panics, and caps the reply.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments;
use super::context::{Caller, ToolContext};
use super::outcome::ToolOutcome;
use super::registry::RegisteredTool;
use super::reply::Reply;
use crate::model::limits::REPLY_CHARS;
use crate::model::{Error, JsonObject, Result, excerpt};
use crate::runs::subagents::Confinement;

const MAX_WARNINGS: usize = 10;
const MAX_WARNING_CHARS: usize = 500;

/// A call that has passed every check and may run.
struct AdmittedCall {
    tool: &'static RegisteredTool,
    /// The tool's own arguments, without those that dispatch reads.
    arguments: JsonObject,
    cursor: Option<String>,
    confined: Option<ConfinedCall>,
}

/// What the hooks of a subagent instance need to review a call after it has run.
struct ConfinedCall {
    confinement: Confinement,
    /// The arguments, as the hooks see them.
    input: Value,
}

/// Calls the tool `name`. Every failure, even a panic, comes back as an [`ToolOutcome`].
pub fn dispatch(caller: &Caller, name: &str, given: JsonObject) -> ToolOutcome {
    let mut context = ToolContext::new(caller);
    let attempt = catch_unwind(AssertUnwindSafe(|| call_tool(&mut context, name, given)));
    attempt.unwrap_or_else(|_| ToolOutcome::failure(&Error::internal(format!("{name} panicked"))))
}

fn call_tool(context: &mut ToolContext, name: &str, given: JsonObject) -> ToolOutcome {
    let admitted = match admit(context, name, given) {
        Ok(admitted) => admitted,
        Err(refusal) => return build_outcome(context, Err(refusal), None),
    };
    let result = admitted.tool.run(admitted.arguments, context);
    let mut outcome = build_outcome(context, result, admitted.cursor.as_deref());
    if let Some(ConfinedCall { confinement, input }) = admitted.confined
        && let Ok(call) = context.call()
    {
        let mut warnings = confinement.review(call, name, &input, &outcome.body);
        warnings.extend(call.take_warnings());
        outcome.add_warnings(cap_warnings(warnings));
    }
    outcome
}

/// Finds the tool, reads the arguments that all tools share, and checks that the call is allowed.
fn admit(context: &mut ToolContext, name: &str, given: JsonObject) -> Result<AdmittedCall> {
    let tool = context.caller.options.tool(name)?;
    let mut arguments = arguments::coerce(given, tool.schema(), &|warning| context.warn(warning))?;
    let cursor = take_string(&mut arguments, "cursor")?;
    let working_directory = take_string(&mut arguments, "workingDirectory")?;
    context.working_directory = working_directory.map(PathBuf::from);
    let instance = match take_string(&mut arguments, "instance_id")? {
        Some(text) => Some(arguments::parse_run_id(&text)?),
        None => None,
    };

    let mut confined = None;
    if let Some(confinement) = context.enter_instances(instance)?
        && tool.info.is_confinable
    {
        let input = Value::from(arguments.clone());
        confinement.admit(context.call()?, name, &input)?;
        confined = Some(ConfinedCall { confinement, input });
    }
    Ok(AdmittedCall {
        tool,
        arguments,
        cursor,
        confined,
    })
}

/// Removes a string argument and returns it. An empty string counts as absent.
fn take_string(arguments: &mut JsonObject, name: &str) -> Result<Option<String>> {
    match arguments.shift_remove(name) {
        None => Ok(None),
        Some(Value::String(text)) if text.is_empty() => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => Err(Error::invalid(format!(
            "The argument `{name}` is wrong: it must be a string."
        ))),
    }
}

/// Combines a tool's result with the call's warnings, and cuts a paged reply to one page.
fn build_outcome(
    context: &ToolContext,
    result: Result<Reply>,
    cursor: Option<&str>,
) -> ToolOutcome {
    let mut warnings = context.take_warnings();
    if let Err(error) = &result {
        warnings.retain(|warning| *warning != error.message);
    }
    let warnings = cap_warnings(warnings);
    let fields = result.and_then(|reply| match reply {
        Reply::Whole(fields) => Ok(fields),
        Reply::Paged(pages) => {
            let envelope = json!({"success": true, "warnings": warnings}).to_string();
            pages.page(cursor, REPLY_CHARS - envelope.chars().count())
        }
    });
    let mut outcome = match fields {
        Ok(fields) => ToolOutcome::success(fields),
        Err(error) => ToolOutcome::failure(&error),
    };
    outcome.add_warnings(warnings);
    outcome
}

/// Limits the number and the length of warnings, so that a store with a thousand broken files still
/// leaves room for the answer.
fn cap_warnings(mut warnings: Vec<String>) -> Vec<String> {
    let left_out = warnings.len().saturating_sub(MAX_WARNINGS);
    warnings.truncate(MAX_WARNINGS);
    for warning in &mut warnings {
        if warning.len() > MAX_WARNING_CHARS {
            *warning = excerpt(warning, MAX_WARNING_CHARS);
        }
    }
    if left_out > 0 {
        warnings.push(format!("{left_out} more warnings are left out."));
    }
    warnings
}

//! The one way into a tool. It alone coerces arguments, applies the offer, tool lists and hooks,
//! catches panics and caps replies.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Map, Value, json};

use super::context::{Caller, ToolContext};
use super::reply::Reply;
use super::table::RegisteredTool;
use super::{arguments, runs};
use crate::model::limits::REPLY_CHARS;
use crate::model::{Error, Result, excerpt};
use crate::runs::subagents::Confinement;

const MAX_WARNINGS: usize = 10;
const WARNING_CHARS: usize = 500;

/// A reply as callers get it.
#[derive(Clone)]
pub struct Outcome {
    pub body: Value,
    pub is_error: bool,
}

impl Outcome {
    fn success(fields: Value) -> Self {
        let mut body = Map::from_iter([("success".to_owned(), true.into())]);
        if let Value::Object(fields) = fields {
            body.extend(fields);
        }
        Self {
            body: body.into(),
            is_error: false,
        }
    }

    fn add_warnings(&mut self, more: Vec<String>) {
        for warning in more {
            match &mut self.body["warnings"] {
                Value::Array(warnings) => warnings.push(warning.into()),
                none => *none = json!([warning]),
            }
        }
    }

    pub fn failure(error: &Error) -> Self {
        Self {
            body: json!({"success": false, "error": error}),
            is_error: true,
        }
    }

    /// For arguments that no JSON parser would take.
    pub fn unreadable(cause: &serde_json::Error) -> Self {
        Self::failure(&if cause.to_string().starts_with("recursion limit") {
            arguments::too_deep("An argument")
        } else {
            Error::invalid(format!("The arguments are not valid JSON: {cause}."))
        })
    }
}

pub fn dispatch(caller: &Caller, name: &str, given: Map<String, Value>) -> Outcome {
    let mut context = ToolContext::new(caller);
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        let admitted = match admit(&mut context, name, given) {
            Ok(admitted) => admitted,
            Err(refusal) => return finish(&context, Err(refusal), None),
        };
        let Admitted {
            spec,
            given,
            cursor,
            watched,
        } = admitted;
        let mut outcome = finish(&context, (spec.run)(given, &context), cursor.as_deref());
        if let (Some((confinement, input)), Ok(call)) = (watched, context.call()) {
            let objections = confinement.review(call, name, &input, &outcome.body);
            outcome.add_warnings(bounded([objections, call.take_warnings()].concat()));
        }
        outcome
    }));
    attempt.unwrap_or_else(|_| Outcome::failure(&Error::internal(format!("{name} panicked"))))
}

/// A call that may go ahead.
struct Admitted {
    spec: &'static RegisteredTool,
    /// The tool's own arguments.
    given: Map<String, Value>,
    cursor: Option<String>,
    /// Within an instance: its limits, and the arguments as its hooks see them.
    watched: Option<(Confinement, Value)>,
}

fn admit(context: &mut ToolContext, name: &str, given: Map<String, Value>) -> Result<Admitted> {
    let spec = context.caller.options.tool(name)?;
    let mut given = arguments::coerced(given, spec.schema(), &|warning| context.warn(warning))?;
    let mut take_text = |name: &str| match given.shift_remove(name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text).filter(|text| !text.is_empty())),
        Some(_) => Err(Error::invalid(format!(
            "The argument `{name}` is wrong: it must be a string."
        ))),
    };
    let cursor = take_text("cursor")?;
    context.working_directory = take_text("workingDirectory")?.map(Into::into);
    let instance = take_text("instance_id")?
        .as_deref()
        .map(runs::run_id)
        .transpose()?;
    let confinement = context
        .confine(instance)?
        .filter(|_| spec.info.is_confinable);
    let watched = confinement.map(|it| (it, Value::from(given.clone())));
    if let Some((confinement, input)) = &watched {
        confinement.admit(context.call()?, name, input)?;
    }
    Ok(Admitted {
        spec,
        given,
        cursor,
        watched,
    })
}

fn finish(context: &ToolContext, ran: Result<Reply>, cursor: Option<&str>) -> Outcome {
    let mut warnings = context.take_warnings();
    if let Err(error) = &ran {
        warnings.retain(|warning| *warning != error.message);
    }
    let warnings = bounded(warnings);
    let fields = ran.and_then(|reply| match reply {
        Reply::Whole(fields) => Ok(fields),
        Reply::Paged(pages) => {
            let frame = json!({"success": true, "warnings": warnings}).to_string();
            pages.page(cursor, REPLY_CHARS - frame.chars().count())
        }
    });
    let mut outcome = fields.map_or_else(|error| Outcome::failure(&error), Outcome::success);
    outcome.add_warnings(warnings);
    outcome
}

/// A store with a thousand broken files must still leave room for the answer.
fn bounded(mut warnings: Vec<String>) -> Vec<String> {
    let left_out = warnings.len().saturating_sub(MAX_WARNINGS);
    warnings.truncate(MAX_WARNINGS);
    for warning in warnings
        .iter_mut()
        .filter(|warning| warning.len() > WARNING_CHARS)
    {
        *warning = excerpt(warning, WARNING_CHARS);
    }
    if left_out > 0 {
        warnings.push(format!("{left_out} more warnings are left out."));
    }
    warnings
}

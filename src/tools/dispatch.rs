//! The one way into a tool. It alone coerces arguments, applies the offer, catches panics and
//! caps replies.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Map, Value, json};

use super::arguments;
use super::call::{Call, Caller};
use super::reply::Reply;
use super::table::Spec;
use crate::model::limits::REPLY_CHARS;
use crate::model::{Error, Result, excerpt};

const MOST_WARNINGS: usize = 10;
const WARNING_CHARS: usize = 500;

/// A reply as callers get it.
#[derive(Clone)]
pub struct Outcome {
    pub body: Value,
    pub is_error: bool,
}

impl Outcome {
    pub fn failure(error: &Error) -> Self {
        Self { body: json!({"success": false, "error": error}), is_error: true }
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
    let mut call = Call::new(caller);
    let mut warnings = Vec::new();
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        let ran = run(&mut call, name, given);
        warnings = call.take_warnings();
        if let Err(error) = &ran {
            warnings.retain(|warning| *warning != error.message);
        }
        bound(&mut warnings);
        match ran? {
            (Reply::Whole(fields), _) => Ok(fields),
            (Reply::Paged(pages), cursor) => {
                let frame = json!({"success": true, "warnings": warnings}).to_string();
                pages.page(cursor.as_deref(), REPLY_CHARS - frame.chars().count())
            }
        }
    }));
    let mut outcome =
        match attempt.unwrap_or_else(|_| Err(Error::internal(format!("{name} panicked")))) {
            Ok(fields) => {
                let mut body = Map::from_iter([("success".to_owned(), true.into())]);
                if let Value::Object(fields) = fields {
                    body.extend(fields);
                }
                Outcome { body: body.into(), is_error: false }
            }
            Err(error) => Outcome::failure(&error),
        };
    if !warnings.is_empty() {
        outcome.body["warnings"] = warnings.into();
    }
    outcome
}

/// The tool's reply, and the cursor that the call gave.
fn run(call: &mut Call, name: &str, given: Map<String, Value>) -> Result<(Reply, Option<String>)> {
    let offer = &call.caller.offer;
    let spec = Spec::named(name).ok_or_else(|| {
        let names: Vec<_> = offer.tools().map(|spec| spec.row.name).collect();
        Error::not_found(format!(
            "There is no tool `{}`. Use one of: {}.",
            excerpt(name, 60),
            names.join(", ")
        ))
    })?;
    if !offer.includes(spec) {
        return Err(Error::denied(format!(
            "`{name}` is switched off by --tools or --read-only. Start agi-mcp without that flag to use it."
        )));
    }
    let mut given = arguments::coerced(given, &spec.schema(), &|warning| call.warn(warning))?;
    let mut take_text = |name: &str| match given.shift_remove(name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text).filter(|text| !text.is_empty())),
        Some(_) => {
            Err(Error::invalid(format!("The argument `{name}` is wrong: it must be a string.")))
        }
    };
    let cursor = take_text("cursor")?;
    call.working_directory = take_text("workingDirectory")?.map(Into::into);
    Ok(((spec.run)(given, call)?, cursor))
}

/// A store with a thousand broken files must still leave room for the answer.
fn bound(warnings: &mut Vec<String>) {
    let left_out = warnings.len().saturating_sub(MOST_WARNINGS);
    warnings.truncate(MOST_WARNINGS);
    for warning in warnings.iter_mut().filter(|warning| warning.len() > WARNING_CHARS) {
        *warning = excerpt(warning, WARNING_CHARS);
    }
    if left_out > 0 {
        warnings.push(format!("{left_out} more warnings are left out."));
    }
}

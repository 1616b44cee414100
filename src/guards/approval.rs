//! The user's approval of an `always` guard, by its exact content.

use serde_json::json;

use crate::config::approvals::Request;
use crate::model::field::HASHES;
use crate::model::{Entry, Error, GuardMode, Result, Scope, digest};
use crate::triggers::Guard;
use crate::workspace::Call;

/// Returns `None` for all but an `always` guard.
pub fn approval_request(call: &Call, entry: &Entry) -> Option<Request> {
    let guard = Guard::of(entry).filter(|guard| guard.mode == GuardMode::Always)?;
    let mut asks: Vec<String> = guard
        .targets()
        .iter()
        .map(|target| format!("always stop an agent from {target}"))
        .collect();
    asks.push(format!("give this as the reason: {}", entry.text));
    // Checking it anew against its files changes nothing that it does or says.
    let mut fields: Vec<_> = entry
        .fields
        .iter()
        .filter(|(key, _)| *key != HASHES.key)
        .collect();
    fields.sort_by_key(|(key, _)| *key);
    let holder = match entry.location.file.scope {
        Scope::User => "user",
        _ => call.workspace().project_clone().key(),
    };
    Some(Request {
        file: entry.file().into(),
        asks,
        scripts: Vec::new(),
        content: digest(json!([entry.kind, fields]).to_string()),
        holder: Some(holder.into()),
    })
}

pub fn is_approved(call: &Call, entry: &Entry) -> bool {
    approval_request(call, entry).is_some_and(|request| call.policy().has_approved(&request))
}

/// Approves a guard for the person who was shown the request with the digest `shown`. Fails if the
/// entry now asks for anything else.
pub fn approve_as_shown(call: &Call, entry: &Entry, shown: &str) -> Result<()> {
    match approval_request(call, entry) {
        _ if !call.is_by_person => Err(Error::denied("Only a person can approve a guard.")),
        Some(request) if request.digest() == shown => call.approve(&[request]),
        _ => Err(Error::denied(
            "This guard has changed since it was shown, so it was not approved. Read it again.",
        )),
    }
}

/// Approves a stored entry as it is, if it is an `always` guard and a person makes the call.
pub fn approve(call: &Call, entry: &Entry) -> Result<()> {
    match approval_request(call, entry) {
        Some(request) if call.is_by_person => call.approve(&[request]),
        Some(request) if !call.policy().has_approved(&request) => {
            call.warn("This guard acts as `once` until a person approves it with `agi-mcp trust`.");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Carries an approval over a change that a person has made. It approves no guard that lacked one.
pub fn keep_approval(call: &Call, old: &Entry, stored: &Entry) {
    // The entry is stored by now, so a failure here must not fail the call.
    if call.is_by_person
        && is_approved(call, old)
        && let Err(problem) = approve(call, stored)
    {
        call.warn(format!(
            "The guard could not be approved again, and acts as `once`. {problem}"
        ));
    }
}

//! JSON-RPC batches. MCP had them until 2025-06-18, and rmcp has none, so each transport hands
//! rmcp the members one by one and gathers the replies.

use std::collections::HashSet;

use rmcp::ErrorData;
use rmcp::model::{ClientRequest, JsonRpcMessage, RequestId};
use serde_json::value::RawValue;

use super::incoming::Incoming;
use crate::tools::check_value_count;

const LAST_VERSION_WITH_BATCHES: &str = "2025-03-26";
const MAX_MEMBERS: usize = 1_000;

pub struct BatchMember<'a> {
    pub json: &'a [u8],
    pub incoming: Incoming,
}

pub fn is_batch(json: &[u8]) -> bool {
    json.trim_ascii_start().starts_with(b"[")
}

/// Returns whether a revision of MCP has batches. Revisions are dates, which sort as text.
pub fn version_has_batches(version: &str) -> bool {
    version <= LAST_VERSION_WITH_BATCHES
}

pub fn wrong_version_error() -> ErrorData {
    invalid_request(format!(
        "Batches need a session of MCP {LAST_VERSION_WITH_BATCHES} or earlier. \
         Send each message on its own."
    ))
}

/// Reads each member on its own, so that a bad one spoils no other.
pub fn members_of(json: &[u8]) -> Result<Vec<BatchMember<'_>>, ErrorData> {
    check_value_count(json).map_err(|error| invalid_request(error.message))?;
    let items: Vec<&RawValue> = serde_json::from_slice(json)
        .map_err(|cause| ErrorData::parse_error(cause.to_string(), None))?;
    if items.is_empty() || items.len() > MAX_MEMBERS {
        return Err(invalid_request(format!(
            "A batch holds 1 to {MAX_MEMBERS} messages, and this one has {}.",
            items.len()
        )));
    }
    let mut taken_ids = HashSet::new();
    let mut members = Vec::new();
    for item in items {
        let json = item.get().as_bytes();
        let incoming = parse_member(json, &mut taken_ids);
        members.push(BatchMember { json, incoming });
    }
    Ok(members)
}

fn parse_member(json: &[u8], taken_ids: &mut HashSet<RequestId>) -> Incoming {
    let rejected = |why: &str, id: Option<&RequestId>| Incoming::Rejected {
        error: invalid_request(why.into()),
        id: id.cloned(),
    };
    if !json.starts_with(b"{") {
        return rejected("Each message of a batch must be an object.", None);
    }
    let incoming = Incoming::parse(json);
    if let Incoming::Message(message) = &incoming
        && let JsonRpcMessage::Request(request) = &**message
    {
        let id = &request.id;
        if matches!(request.request, ClientRequest::InitializeRequest(_)) {
            return rejected("initialize cannot be part of a batch.", Some(id));
        }
        if !taken_ids.insert(id.clone()) {
            return rejected("Each request of a batch needs an id of its own.", Some(id));
        }
    }
    incoming
}

fn invalid_request(message: String) -> ErrorData {
    ErrorData::invalid_request(message, None)
}

//! Answers a batch with one JSON array. Its members run one after another.

use axum::body::to_bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use rmcp::ErrorData;
use rmcp::model::{RequestId, ServerJsonRpcMessage};
use serde_json::{Value, json};

use super::body::PostedMessage;
use super::response::{HttpRejection, json_response};
use crate::agentapi::sse::{Decoder, Frame};
use crate::mcp::batch::{BatchMember, members_of, version_has_batches, wrong_version_error};
use crate::mcp::incoming::{Incoming, request_id};

/// Hands each member to `post`, as if it had come alone with the same headers.
pub async fn respond<Responding: Future<Output = Response>>(
    headers: &HeaderMap,
    json: &[u8],
    post: impl Fn(PostedMessage) -> Responding,
) -> Result<Response, HttpRejection> {
    let members = members_of(json)?;
    // The header came with the first revision that has no batches.
    if let Some(version) = headers.get("mcp-protocol-version")
        && !version.to_str().is_ok_and(version_has_batches)
    {
        return Err(wrong_version_error().into());
    }
    let mut replies = Vec::new();
    let mut has_accepted_any = false;
    for BatchMember { json, incoming } in members {
        let id = match incoming {
            Incoming::Message(message) => request_id(&message).cloned(),
            Incoming::Rejected { error, id } => {
                replies.push(error_reply(error, id));
                continue;
            }
            Incoming::Ignored => continue,
        };
        let response = match PostedMessage::parse(json.into()) {
            Ok(posted) => post(posted).await,
            Err(rejection) => rejection.into_response(),
        };
        let status = response.status();
        if status.is_success() {
            has_accepted_any = true;
            replies.extend(reply_in(response).await);
        } else if !has_accepted_any {
            // Such as for an unknown session, which is the matter of the whole batch.
            return Ok(response);
        } else if id.is_some() {
            let why = format!("It was refused with {status}. Send it alone to see why.");
            replies.push(error_reply(ErrorData::invalid_request(why, None), id));
        }
    }
    if replies.is_empty() {
        return Ok(StatusCode::ACCEPTED.into_response());
    }
    Ok(json_response(StatusCode::OK, &replies.into()))
}

fn error_reply(error: ErrorData, id: Option<RequestId>) -> Value {
    json!(ServerJsonRpcMessage::error(error, id))
}

/// Returns the JSON-RPC reply, which a notification and a cancelled request do not get.
async fn reply_in(response: Response) -> Option<Value> {
    let is_stream = response.headers().get(CONTENT_TYPE)? == "text/event-stream";
    let body = to_bytes(response.into_body(), usize::MAX).await.ok()?;
    if !is_stream {
        return serde_json::from_slice(&body).ok();
    }
    let mut decoder = Decoder::new(body.len());
    for byte in body {
        // An array has no place for the notices of progress that come before the reply.
        if let Some(Frame::Whole { data, .. }) = decoder.push(byte)
            && let Ok(message) = serde_json::from_str::<Value>(&data)
            && message.get("method").is_none()
        {
            return Some(message);
        }
    }
    None
}

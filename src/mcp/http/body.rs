//! Reads and parses what a client posts.

use std::future::poll_fn;
use std::pin::Pin;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use serde_json::Value;

use super::plain;
use super::response::HttpRejection;
use crate::mcp::malformed::{self, CALL_TOOL, RefusedCall, RequestHead};

pub const MAX_BODY_BYTES: usize = 4 << 20;
/// A client that is cut off while it sends never sees the rejection, so this much of a body that
/// is too large is read and thrown away.
const MAX_DRAINED_BYTES: usize = 64 << 20;

/// The body of a POST, or one member of a batch.
pub struct PostedMessage {
    pub json: Value,
    /// The same message as bytes, which rmcp parses for itself.
    pub bytes: Vec<u8>,
    /// Set for a call whose arguments could not be read. The message then lacks them.
    pub refusal: Option<RefusedCall>,
}

impl PostedMessage {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, HttpRejection> {
        let failure = match malformed::parse(&bytes) {
            Ok(json) => {
                return Ok(Self {
                    json,
                    bytes,
                    refusal: None,
                });
            }
            Err(failure) => failure,
        };
        let head: RequestHead = serde_json::from_slice(&bytes).unwrap_or_default();
        let call = head
            .without_arguments(CALL_TOOL)
            .or_else(|| head.without_arguments(plain::QUERY));
        match call {
            Some(json) if failure.refusal.is_some() => Ok(Self {
                bytes: json.to_string().into_bytes(),
                json,
                refusal: failure.refusal,
            }),
            _ => Err(HttpRejection::not_json(head.id, &failure.cause)),
        }
    }
}

/// Reads a body of at most [`MAX_BODY_BYTES`].
pub async fn read_body(mut body: Body) -> Result<Vec<u8>, HttpRejection> {
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let mut received = 0;
    let mut bytes = Vec::new();
    while declared.max(received) <= MAX_DRAINED_BYTES
        && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {
        let frame = frame.map_err(|cause| {
            let message = format!("The body broke off: {cause}.");
            HttpRejection::new(StatusCode::BAD_REQUEST, message)
        })?;
        let data = frame.into_data().unwrap_or_default();
        received += data.len();
        if declared.max(received) <= MAX_BODY_BYTES {
            bytes.extend_from_slice(&data);
        }
    }
    if declared.max(received) > MAX_BODY_BYTES {
        let max_mib = MAX_BODY_BYTES >> 20;
        let message = format!("A request may have {max_mib} MiB. Send less at a time.");
        return Err(HttpRejection::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
}

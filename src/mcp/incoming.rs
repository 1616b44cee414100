//! Decides what becomes of what a client sent: a message for rmcp, an error reply, or nothing.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId};

use super::cursor;
use super::malformed::{self, CALL_TOOL, ParseFailure, RefusedCall, RequestHead};

pub enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// To be answered with this error.
    Rejected {
        error: ErrorData,
        id: Option<RequestId>,
    },
    /// A notification that cannot be parsed, which gets no answer.
    Ignored,
}

impl Incoming {
    pub fn parse(json: &[u8]) -> Self {
        let message: Box<ClientJsonRpcMessage> = match malformed::parse(json) {
            Ok(message) => message,
            Err(failure) => return recover(json, failure),
        };
        // A tool call may be large, and is not parsed twice.
        if let JsonRpcMessage::Request(request) = &*message
            && !matches!(request.request, ClientRequest::CallToolRequest(_))
            && let Err(error) =
                cursor::check_type(&serde_json::from_slice(json).unwrap_or_default())
        {
            let id = Some(request.id.clone());
            return Self::Rejected { error, id };
        }
        Self::Message(message)
    }
}

/// Returns the id under which a message awaits an answer, if it does.
pub fn request_id(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Request(request) => Some(&request.id),
        _ => None,
    }
}

/// Makes the most of JSON that is no message. A tool call goes on without its arguments, and
/// any other request is rejected under its own id, if that can be found.
fn recover(json: &[u8], ParseFailure { cause, refusal }: ParseFailure) -> Incoming {
    let invalid_request = |id| Incoming::Rejected {
        error: ErrorData::invalid_request(format!("This is no JSON-RPC request: {cause}"), None),
        id,
    };
    let head: RequestHead = match serde_json::from_slice(json) {
        Ok(head) => head,
        Err(wrong_shape) if wrong_shape.is_data() => return invalid_request(find_id(json)),
        Err(not_json) => {
            let error = ErrorData::parse_error(not_json.to_string(), None);
            return Incoming::Rejected { error, id: None };
        }
    };
    if head.is_notification() {
        return Incoming::Ignored;
    }
    if let Some(refusal) = refusal
        && let Some(call) = refused_call(&head, refusal)
    {
        return Incoming::Message(Box::new(call));
    }
    invalid_request(head.id)
}

/// Returns the tool call with `refusal` in place of its arguments, or `None` if it is no call.
fn refused_call(head: &RequestHead, refusal: RefusedCall) -> Option<ClientJsonRpcMessage> {
    let request = head.without_arguments(CALL_TOOL)?;
    let mut message: ClientJsonRpcMessage = serde_json::from_value(request).ok()?;
    message.insert_extension(refusal);
    Some(message)
}

/// Finds a request's id without parsing it. Clients put it before the parameters, or last of all.
pub fn find_id(json: &[u8]) -> Option<RequestId> {
    static ID_NEAR_AN_END: LazyLock<Regex> = LazyLock::new(|| {
        let id = r#""id"\s*:\s*(-?[0-9]+|"[^"\\]*")"#;
        Regex::new(&format!(r"(?-u)^\{{[^{{]*?{id}|{id}[^}}]*\}}$")).expect("a valid pattern")
    });
    let captures = ID_NEAR_AN_END.captures(json)?;
    let id = captures.get(1).or(captures.get(2))?;
    serde_json::from_slice(id.as_bytes()).ok()
}

//! Decides what becomes of one line of stdin: a message for rmcp, an error reply, or nothing.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};

use super::malformed::{self, CALL_TOOL, ParseFailure, Refusal, RequestHead};
use crate::format::text::decode;
use crate::model::Error;
use crate::tools::ToolOutcome;

pub const MAX_LINE_BYTES: usize = 16 << 20;

pub enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// To be answered with this error.
    Rejected {
        error: ErrorData,
        id: Option<RequestId>,
    },
    /// A blank line, or a notification that cannot be parsed, which gets no answer.
    Ignored,
}

pub fn parse_line(line: &[u8]) -> Incoming {
    let decoded = decode(line);
    // The parser refuses malformed bytes, and says where they go wrong.
    let json = if decoded.had_errors {
        line
    } else {
        decoded.text.as_bytes()
    };
    let json = json.trim_ascii();
    if json.is_empty() {
        return Incoming::Ignored;
    }
    match malformed::parse(json) {
        Ok(message) => Incoming::Message(message),
        Err(failure) => recover(json, failure),
    }
}

/// Makes the most of a line that is no message. A tool call goes on without its arguments, and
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
fn refused_call(head: &RequestHead, refusal: Refusal) -> Option<ClientJsonRpcMessage> {
    let request = head.without_arguments(CALL_TOOL)?;
    let mut message: ClientJsonRpcMessage = serde_json::from_value(request).ok()?;
    message.insert_extension(refusal);
    Some(message)
}

/// Rejects a line of more than [`MAX_LINE_BYTES`], of which only the two `ends` were kept.
pub fn reject_long_line(ends: &[u8]) -> Incoming {
    let error = Error::limit(format!(
        "A request may have {} MiB. Send less at a time.",
        MAX_LINE_BYTES >> 20
    ));
    let message = format!("{}: {error}", error.code);
    Incoming::Rejected {
        error: ErrorData::invalid_request(message, Some(ToolOutcome::failure(&error).body)),
        id: find_id(decode(ends).text.trim_ascii().as_bytes()),
    }
}

/// Finds a request's id without parsing it. Clients put it before the parameters, or last of all.
fn find_id(json: &[u8]) -> Option<RequestId> {
    static ID_NEAR_AN_END: LazyLock<Regex> = LazyLock::new(|| {
        let id = r#""id"\s*:\s*(-?[0-9]+|"[^"\\]*")"#;
        Regex::new(&format!(r"(?-u)^\{{[^{{]*?{id}|{id}[^}}]*\}}$")).expect("a valid pattern")
    });
    let captures = ID_NEAR_AN_END.captures(json)?;
    let id = captures.get(1).or(captures.get(2))?;
    serde_json::from_slice(id.as_bytes()).ok()
}

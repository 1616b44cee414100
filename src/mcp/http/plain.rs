//! Adaptive Graph of Thoughts' own JSON-RPC, which has no MCP handshake and needs no headers.

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use serde_json::{Value, json};

use super::response::{INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND};
use crate::mcp::malformed::RefusedCall;
use crate::mcp::runtime::blocking;
use crate::model::{Code, JsonObject, excerpt};
use crate::tools::{self, Caller, RegisteredTool, ServerOptions, ToolOutcome};

// The error codes of this protocol's own.
const QUERY_FAILED: i32 = -32000;
const NO_PROCESSOR: i32 = -32002;

const INITIALIZE: &str = "initialize";
pub const QUERY: &str = "asr_got.query";
pub const SHUTDOWN: &str = "shutdown";

const TOOL: &str = "asr_got_query";
const REPLY_FIELDS: [&str; 6] = [
    "answer",
    "reasoning_trace_summary",
    "graph_state_full",
    "confidence_vector",
    "session_id",
    "execution_time_ms",
];

/// Returns whether the message is plain JSON-RPC and not MCP.
pub fn is_plain(message: &Value, headers: &HeaderMap) -> bool {
    match message["method"].as_str() {
        Some(QUERY | SHUTDOWN) => true,
        // Both protocols have this method, with different parameters.
        Some(INITIALIZE) => !has_mcp_params(message),
        _ => !has_mcp_params(message) && !has_mcp_headers(headers),
    }
}

fn has_mcp_params(message: &Value) -> bool {
    ["protocolVersion", "capabilities", "clientInfo", "_meta"]
        .iter()
        .any(|name| message["params"].get(name).is_some())
}

pub fn has_mcp_headers(headers: &HeaderMap) -> bool {
    let accepts_streams = headers
        .get_all(ACCEPT)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .any(|value| value.contains("text/event-stream"));
    accepts_streams || headers.keys().any(|name| name.as_str().starts_with("mcp-"))
}

struct PlainError {
    code: i32,
    message: String,
    details: Value,
}

impl PlainError {
    fn new(code: i32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            code,
            details: message.as_str().into(),
            message,
        }
    }

    /// Converts the reply of a tool that failed.
    fn from_outcome(mut outcome: ToolOutcome) -> Self {
        let error = outcome.body["error"].take();
        let has_code = |code: Code| error["code"] == json!(code);
        let code = if has_code(Code::InvalidParams) || has_code(Code::LimitExceeded) {
            INVALID_PARAMS
        } else if has_code(Code::Internal) {
            INTERNAL_ERROR
        } else {
            QUERY_FAILED
        };
        Self {
            code,
            message: error["message"].as_str().unwrap_or_default().into(),
            details: error,
        }
    }

    fn to_response(&self, id: &Value, method: Option<&str>) -> Value {
        let method = method.map(|method| excerpt(method, 60));
        let data = json!({"details": self.details, "method": method});
        let error = json!({"code": self.code, "message": self.message, "data": data});
        json!({"jsonrpc": "2.0", "id": id, "error": error})
    }
}

/// Carries out the request, and returns the response, or `None` to a notification.
pub async fn answer(
    options: &Arc<ServerOptions>,
    message: &Value,
    refusal: Option<RefusedCall>,
) -> Option<Value> {
    let id = &message["id"];
    let Some(method) = method_of_valid_request(message) else {
        let error = PlainError::new(
            INVALID_REQUEST,
            "Send one JSON-RPC 2.0 request: an object with `id`, `method` and `params`.",
        );
        let id = if is_valid_id(id) { id } else { &Value::Null };
        return Some(error.to_response(id, None));
    };
    let result = match refusal {
        Some(refusal) => Err(PlainError::from_outcome(refusal.outcome())),
        None => call_method(options, method, &message["params"]).await,
    };
    let is_notification = message.get("id").is_none();
    match result {
        _ if is_notification => None,
        Ok(result) => Some(json!({"jsonrpc": "2.0", "id": id, "result": result})),
        Err(error) => Some(error.to_response(id, Some(method))),
    }
}

/// Returns the method, or `None` if the message is no request. It may leave out `jsonrpc`.
fn method_of_valid_request(message: &Value) -> Option<&str> {
    let has_wrong_version = message
        .get("jsonrpc")
        .is_some_and(|version| version != "2.0");
    if has_wrong_version || !is_valid_id(&message["id"]) {
        return None;
    }
    message["method"].as_str()
}

fn is_valid_id(id: &Value) -> bool {
    id.is_null() || id.is_string() || id.is_number()
}

async fn call_method(
    options: &Arc<ServerOptions>,
    method: &str,
    params: &Value,
) -> Result<Value, PlainError> {
    match method {
        INITIALIZE => {
            // They are not used, but must have the right form.
            named_params(params)?;
            Ok(json!({
                "server_name": env!("CARGO_PKG_NAME"),
                "server_version": env!("CARGO_PKG_VERSION"),
                "mcp_version": "2024-11-05",
            }))
        }
        QUERY => query(options.clone(), named_params(params)?).await,
        SHUTDOWN => Ok(Value::Null),
        _ => Err(PlainError::new(
            METHOD_NOT_FOUND,
            format!(
                "Plain JSON-RPC has only {INITIALIZE}, {QUERY} and {SHUTDOWN}. \
                 For MCP's methods, connect with an MCP client."
            ),
        )),
    }
}

fn named_params(params: &Value) -> Result<JsonObject, PlainError> {
    match params {
        Value::Null => Ok(JsonObject::new()),
        Value::Object(params) => Ok(params.clone()),
        _ => Err(PlainError::new(
            INVALID_PARAMS,
            "`params` must be an object.",
        )),
    }
}

/// Calls the tool, and returns the fields of its reply that this protocol has, and any warnings.
async fn query(options: Arc<ServerOptions>, params: JsonObject) -> Result<Value, PlainError> {
    let is_tool_enabled = RegisteredTool::named(TOOL).is_some_and(|tool| options.includes(tool));
    let mut outcome = blocking(move || tools::dispatch(&Caller::new(options), TOOL, params))
        .await
        .map_err(|error| PlainError::new(INTERNAL_ERROR, error.message))?;
    if outcome.is_error {
        let mut error = PlainError::from_outcome(outcome);
        if !is_tool_enabled {
            error.code = NO_PROCESSOR;
        }
        return Err(error);
    }
    let mut result = JsonObject::new();
    for name in REPLY_FIELDS {
        result.insert(name.into(), outcome.body[name].take());
    }
    if let Some(warnings) = outcome.body.get_mut("warnings") {
        result.insert("warnings".into(), warnings.take());
    }
    Ok(Value::Object(result))
}

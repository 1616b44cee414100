//! Adaptive Graph of Thoughts' own JSON-RPC, which has no MCP handshake and needs no headers.

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use serde_json::{Map, Value, json};

use crate::mcp::blocking;
use crate::mcp::malformed::Refusal;
use crate::model::{Code, excerpt};
use crate::tools::{self, Caller, Outcome, RegisteredTool, ServerOptions};

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;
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

/// Tells a plain message from one of MCP. Both have an `initialize`, with other parameters.
pub fn is_plain(message: &Value, headers: &HeaderMap) -> bool {
    let has_mcp_params = ["protocolVersion", "capabilities", "clientInfo", "_meta"]
        .iter()
        .any(|name| message["params"].get(name).is_some());
    let has_mcp_headers = headers.keys().any(|name| name.as_str().starts_with("mcp-"));
    let takes_streams = (headers.get_all(ACCEPT).iter()).any(|value| {
        value
            .to_str()
            .is_ok_and(|it| it.contains("text/event-stream"))
    });
    match message["method"].as_str() {
        Some(QUERY | SHUTDOWN) => true,
        Some(INITIALIZE) => !has_mcp_params,
        _ => !(has_mcp_params || has_mcp_headers || takes_streams),
    }
}

struct Failure {
    code: i32,
    message: String,
    details: Value,
}

impl Failure {
    fn new(code: i32, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            code,
            details: message.as_str().into(),
            message,
        }
    }

    /// From the `error` of a tool's reply.
    fn of_tool(error: Value) -> Self {
        let is = |code: Code| error["code"] == json!(code);
        let code = if is(Code::InvalidParams) || is(Code::LimitExceeded) {
            INVALID_PARAMS
        } else if is(Code::Internal) {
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
}

/// The response, or `None` to a notification.
pub async fn answer(
    options: &Arc<ServerOptions>,
    message: &Value,
    refusal: Option<Refusal>,
) -> Option<Value> {
    let id = &message["id"];
    let is_id = id.is_null() || id.is_string() || id.is_number();
    let is_request = is_id
        && message
            .get("jsonrpc")
            .is_none_or(|version| version == "2.0");
    let method = message["method"].as_str().filter(|_| is_request);
    let done = match (method, refusal) {
        (Some(_), Some(refusal)) => Err(Failure::of_tool(refusal.outcome().body["error"].take())),
        (Some(method), None) => call(options, method, &message["params"]).await,
        (None, _) => Err(Failure::new(
            INVALID_REQUEST,
            "Send one JSON-RPC 2.0 request: an object with `id`, `method` and `params`.",
        )),
    };
    if method.is_some() && message.get("id").is_none() {
        return None;
    }
    let mut response = json!({"jsonrpc": "2.0", "id": is_id.then_some(id)});
    match done {
        Ok(result) => response["result"] = result,
        Err(Failure {
            code,
            message,
            details,
        }) => {
            let data = json!({"details": details, "method": method.map(|it| excerpt(it, 60))});
            response["error"] = json!({"code": code, "message": message, "data": data});
        }
    }
    Some(response)
}

async fn call(
    options: &Arc<ServerOptions>,
    method: &str,
    params: &Value,
) -> Result<Value, Failure> {
    let named = || match params {
        Value::Null => Ok(Map::new()),
        Value::Object(params) => Ok(params.clone()),
        _ => Err(Failure::new(INVALID_PARAMS, "`params` must be an object.")),
    };
    match method {
        INITIALIZE => named().map(|_| {
            json!({
                "server_name": env!("CARGO_PKG_NAME"),
                "server_version": env!("CARGO_PKG_VERSION"),
                "mcp_version": "2024-11-05",
            })
        }),
        QUERY => query(options.clone(), named()?).await,
        SHUTDOWN => Ok(Value::Null),
        _ => Err(Failure::new(
            METHOD_NOT_FOUND,
            format!(
                "Plain JSON-RPC has only {INITIALIZE}, {QUERY} and {SHUTDOWN}. \
                 For MCP's methods, connect with an MCP client."
            ),
        )),
    }
}

async fn query(options: Arc<ServerOptions>, params: Map<String, Value>) -> Result<Value, Failure> {
    let is_offered = RegisteredTool::named(TOOL).is_some_and(|spec| options.includes(spec));
    let Outcome { mut body, is_error } =
        blocking(move || tools::dispatch(&Caller::new(options), TOOL, params))
            .await
            .map_err(|error| Failure::new(INTERNAL_ERROR, error.message))?;
    if is_error {
        let failure = Failure::of_tool(body["error"].take());
        return Err(if is_offered {
            failure
        } else {
            Failure {
                code: NO_PROCESSOR,
                ..failure
            }
        });
    }
    let warnings = body.get("warnings").map(|_| "warnings");
    let names = REPLY_FIELDS.into_iter().chain(warnings);
    Ok(names.map(|name| (name, body[name].take())).collect())
}

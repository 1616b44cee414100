//! A call whose arguments cannot be read goes on without them, to fail as any tool does: with a
//! reply that the model sees, and not with an error of the protocol.

use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::model::{Extensions, RequestId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::tools::{ToolOutcome, check_value_count};

pub const CALL_TOOL: &str = "tools/call";

/// The reply to a call whose arguments could not be read. It travels in the request's extensions.
#[derive(Clone)]
pub struct RefusedCall(Arc<ToolOutcome>);

impl RefusedCall {
    fn new(outcome: ToolOutcome) -> Self {
        Self(Arc::new(outcome))
    }

    /// Returns the request's refusal, if it has one. Over HTTP it travels with the head of the
    /// HTTP request, which is all that rmcp hands on.
    pub fn find_in(extensions: &Extensions) -> Option<&Self> {
        extensions
            .get()
            .or_else(|| extensions.get::<Parts>()?.extensions.get())
    }

    pub fn outcome(&self) -> ToolOutcome {
        ToolOutcome::clone(&self.0)
    }
}

pub struct ParseFailure {
    pub cause: String,
    /// `None` for sound JSON of the wrong shape, which is no fault of the arguments.
    pub refusal: Option<RefusedCall>,
}

/// Parses a message, after checking that it does not hold too many values.
pub fn parse<T: DeserializeOwned>(message: &[u8]) -> Result<T, ParseFailure> {
    if let Err(error) = check_value_count(message) {
        return Err(ParseFailure {
            refusal: Some(RefusedCall::new(ToolOutcome::failure(&error))),
            cause: error.message,
        });
    }
    serde_json::from_slice(message).map_err(|cause| {
        let refusal = if cause.is_data() {
            None
        } else {
            Some(RefusedCall::new(ToolOutcome::unreadable(&cause)))
        };
        ParseFailure {
            cause: cause.to_string(),
            refusal,
        }
    })
}

/// A message without its arguments, which can often be read when the whole cannot. serde skips a
/// value with no limit on its depth, and lets through half a surrogate pair, which JavaScript
/// leaves when it cuts a string.
#[derive(Default, Deserialize)]
pub struct RequestHead {
    pub id: Option<RequestId>,
    method: Option<String>,
    params: Option<ParamsHead>,
}

#[derive(Deserialize)]
struct ParamsHead {
    name: Option<String>,
    #[serde(rename = "_meta")]
    meta: Option<Value>,
}

impl RequestHead {
    pub fn is_notification(&self) -> bool {
        self.id.is_none() && self.method.is_some()
    }

    /// Rebuilds the request without its arguments. Returns `None` unless it is one for `method`.
    pub fn without_arguments(&self, method: &str) -> Option<Value> {
        if self.method.as_deref() != Some(method) {
            return None;
        }
        let id = self.id.as_ref()?;
        let ParamsHead { name, meta } = self.params.as_ref()?;
        let params = json!({"name": name, "_meta": meta.as_ref().unwrap_or(&json!({}))});
        Some(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    }
}

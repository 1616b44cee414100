//! A call whose arguments cannot be read goes on without them, to fail as any tool does: with a
//! reply that the model sees, and not with an error of the protocol.

use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::model::{Extensions, RequestId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::tools::{Outcome, check_value_count};

pub const CALL_TOOL: &str = "tools/call";

/// Stands in a request for arguments that could not be read.
#[derive(Clone)]
pub struct Refusal(Arc<Outcome>);

impl Refusal {
    /// Over HTTP it travels with the head of the request, which is all that rmcp hands on.
    pub fn among(extensions: &Extensions) -> Option<&Self> {
        extensions
            .get()
            .or_else(|| extensions.get::<Parts>()?.extensions.get())
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::clone(&self.0)
    }
}

pub struct ParseFailure {
    pub cause: String,
    /// `None` for sound JSON of the wrong shape, which is no fault of the arguments.
    pub refusal: Option<Refusal>,
}

pub fn parse<T: DeserializeOwned>(message: &[u8]) -> Result<T, ParseFailure> {
    let refusal = |outcome| Refusal(Arc::new(outcome));
    check_value_count(message).map_err(|error| ParseFailure {
        refusal: Some(refusal(Outcome::failure(&error))),
        cause: error.message,
    })?;
    serde_json::from_slice(message).map_err(|cause| ParseFailure {
        refusal: (!cause.is_data()).then(|| refusal(Outcome::unreadable(&cause))),
        cause: cause.to_string(),
    })
}

/// A message without its arguments. Passing over a value has no limit on depth, and lets through
/// half a surrogate pair, which JavaScript leaves when it cuts a string.
#[derive(Default, Deserialize)]
pub struct RequestHead {
    pub id: Option<RequestId>,
    method: Option<String>,
    params: Option<OutlineParams>,
}

#[derive(Deserialize)]
struct OutlineParams {
    name: Option<String>,
    #[serde(rename = "_meta")]
    meta: Option<Value>,
}

impl RequestHead {
    pub fn is_notification(&self) -> bool {
        self.id.is_none() && self.method.is_some()
    }

    /// As a message that can be read, if it is a request for `method`.
    pub fn bare_request(&self, method: &str) -> Option<Value> {
        let id = self
            .id
            .as_ref()
            .filter(|_| self.method.as_deref() == Some(method))?;
        let OutlineParams { name, meta } = self.params.as_ref()?;
        let params = json!({"name": name, "_meta": meta.as_ref().unwrap_or(&json!({}))});
        Some(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    }
}

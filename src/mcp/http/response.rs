//! JSON-RPC's error codes, and the responses that do not come from rmcp.

use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use rmcp::ErrorData;
use rmcp::model::RequestId;
use serde_json::{Value, json};

const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

pub fn json_response(status: StatusCode, body: &Value) -> Response {
    let headers = [(CONTENT_TYPE, "application/json")];
    (status, headers, body.to_string()).into_response()
}

/// The answer to a request that neither protocol gets to see.
pub struct HttpRejection {
    pub status: StatusCode,
    id: Option<RequestId>,
    code: i32,
    message: String,
}

impl HttpRejection {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            id: None,
            code: INVALID_REQUEST,
            message: message.into(),
        }
    }

    pub fn not_json(id: Option<RequestId>, cause: &str) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            id,
            code: PARSE_ERROR,
            message: format!("The body is no JSON: {}.", cause.trim_end_matches('.')),
        }
    }
}

impl From<ErrorData> for HttpRejection {
    fn from(error: ErrorData) -> Self {
        Self {
            code: error.code.0,
            ..Self::new(StatusCode::BAD_REQUEST, error.message)
        }
    }
}

impl IntoResponse for HttpRejection {
    fn into_response(self) -> Response {
        let error = json!({"code": self.code, "message": self.message});
        let body = json!({"jsonrpc": "2.0", "id": self.id, "error": error});
        let mut response = json_response(self.status, &body);
        if self.status == StatusCode::UNAUTHORIZED {
            let challenge = HeaderValue::from_static("Bearer");
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
        response
    }
}

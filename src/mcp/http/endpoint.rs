//! Checks each request, reads its body, and hands it to MCP or to plain JSON-RPC.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CONNECTION};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use super::guard::RequestAuth;
use super::plain;
use super::response::{HttpRejection, json_response};
use crate::mcp::handler::Handler;
use crate::mcp::malformed::{self, CALL_TOOL, Refusal, RequestHead};
use crate::tools::ServerOptions;

const MAX_BODY_BYTES: usize = 4 << 20;
/// A client that is cut off while it sends never sees the rejection, so this much of a body that
/// is too large is read and thrown away.
const MAX_DRAINED_BYTES: usize = 64 << 20;
/// rmcp's five minutes would end a legacy client's session over a coffee break.
const SESSION_IDLE_TIMEOUT: Duration = Duration::from_secs(4 * 3600);

pub struct HttpEndpoint {
    options: Arc<ServerOptions>,
    auth: RequestAuth,
    sessions: Arc<LocalSessionManager>,
    mcp: StreamableHttpService<Handler, LocalSessionManager>,
}

impl HttpEndpoint {
    pub fn new(options: Arc<ServerOptions>, auth: RequestAuth) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_TIMEOUT);
        let sessions = Arc::new(sessions);
        // `auth` checks Host and Origin for both protocols.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_BODY_BYTES);
        let handler_options = options.clone();
        let new_handler = move || Ok(Handler::new(handler_options.clone()));
        let mcp = StreamableHttpService::new(new_handler, sessions.clone(), config);
        Self {
            options,
            auth,
            sessions,
            mcp,
        }
    }

    pub async fn respond(&self, request: Request) -> Result<Response, HttpRejection> {
        let (mut head, mut body) = request.into_parts();
        self.auth.check(&head.headers)?;
        // rmcp keeps the headers with each request, and can log that.
        head.headers.remove(AUTHORIZATION);
        if !matches!(head.uri.path(), "/mcp" | "/mcp/") {
            return Err(HttpRejection::new(
                StatusCode::NOT_FOUND,
                "The endpoint is /mcp.",
            ));
        }
        if head.method == Method::POST {
            let posted = PostedMessage::parse(read_body(body).await?)?;
            if plain::is_plain(&posted.json, &head.headers) {
                return Ok(self.respond_to_plain(posted, &head.headers).await);
            }
            if let Some(refusal) = posted.refusal {
                head.extensions.insert(refusal);
            }
            body = posted.bytes.into();
        }
        let response = self.mcp.handle(Request::from_parts(head, body)).await;
        Ok(response.into_response())
    }

    async fn respond_to_plain(&self, posted: PostedMessage, headers: &HeaderMap) -> Response {
        let mut response = match plain::answer(&self.options, &posted.json, posted.refusal).await {
            Some(answer) => json_response(StatusCode::OK, &answer),
            None => StatusCode::ACCEPTED.into_response(),
        };
        // All that is held for a client is its connection, and its MCP session if it began one.
        if posted.json["method"] == plain::SHUTDOWN {
            if let Some(header) = headers.get("mcp-session-id")
                && let Ok(session_id) = header.to_str()
            {
                let _ = self.sessions.close_session(&session_id.into()).await;
            }
            let close = HeaderValue::from_static("close");
            response.headers_mut().insert(CONNECTION, close);
        }
        response
    }
}

/// The body of a POST.
struct PostedMessage {
    json: Value,
    /// The same message as bytes, which rmcp parses for itself.
    bytes: Vec<u8>,
    /// Set for a call whose arguments could not be read. The message then lacks them.
    refusal: Option<Refusal>,
}

impl PostedMessage {
    fn parse(bytes: Vec<u8>) -> Result<Self, HttpRejection> {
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
async fn read_body(mut body: Body) -> Result<Vec<u8>, HttpRejection> {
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

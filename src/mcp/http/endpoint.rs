//! Checks each request, reads its body, and hands it to MCP or to plain JSON-RPC.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CONNECTION};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;

use super::body::{MAX_BODY_BYTES, PostedMessage, read_body};
use super::guard::RequestAuth;
use super::response::{HttpRejection, json_response};
use super::{batch, plain};
use crate::mcp::batch::is_batch;
use crate::mcp::cursor;
use crate::mcp::handler::Handler;
use crate::mcp::shutdown::Shutdown;
use crate::tools::ServerOptions;

/// rmcp's five minutes would end a legacy client's session over a coffee break.
const SESSION_IDLE_TIMEOUT: Duration = Duration::from_secs(4 * 3600);

pub struct HttpEndpoint {
    options: Arc<ServerOptions>,
    auth: RequestAuth,
    sessions: Arc<LocalSessionManager>,
    mcp: StreamableHttpService<Handler, LocalSessionManager>,
}

impl HttpEndpoint {
    pub fn new(options: Arc<ServerOptions>, auth: RequestAuth, shutdown: Shutdown) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_TIMEOUT);
        let sessions = Arc::new(sessions);
        // `auth` checks Host and Origin for both protocols.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_BODY_BYTES);
        let handler_options = options.clone();
        let new_handler = move || Ok(Handler::new(handler_options.clone(), shutdown.clone()));
        let mcp = StreamableHttpService::new(new_handler, sessions.clone(), config);
        Self {
            options,
            auth,
            sessions,
            mcp,
        }
    }

    pub async fn respond(&self, request: Request) -> Result<Response, HttpRejection> {
        let (mut head, body) = request.into_parts();
        self.auth.check(&head.headers)?;
        // rmcp keeps the headers with each request, and can log that.
        head.headers.remove(AUTHORIZATION);
        if !matches!(head.uri.path(), "/mcp" | "/mcp/") {
            return Err(HttpRejection::new(
                StatusCode::NOT_FOUND,
                "The endpoint is /mcp.",
            ));
        }
        if head.method != Method::POST {
            return Ok(self.pass_to_mcp(head, body).await);
        }
        let bytes = read_body(body).await?;
        if is_batch(&bytes) && plain::has_mcp_headers(&head.headers) {
            let post = |posted| self.post_to_mcp(head.clone(), posted);
            return batch::respond(&head.headers, &bytes, post).await;
        }
        let posted = PostedMessage::parse(bytes)?;
        if plain::is_plain(&posted.json, &head.headers) {
            return Ok(self.respond_to_plain(posted, &head.headers).await);
        }
        if let Err(error) = cursor::check_type(&posted.json) {
            let reply = json!({"jsonrpc": "2.0", "id": posted.json["id"], "error": error});
            return Ok(json_response(StatusCode::OK, &reply));
        }
        Ok(self.post_to_mcp(head, posted).await)
    }

    async fn post_to_mcp(&self, mut head: Parts, posted: PostedMessage) -> Response {
        if let Some(refusal) = posted.refusal {
            head.extensions.insert(refusal);
        }
        self.pass_to_mcp(head, posted.bytes.into()).await
    }

    async fn pass_to_mcp(&self, head: Parts, body: Body) -> Response {
        let response = self.mcp.handle(Request::from_parts(head, body)).await;
        response.into_response()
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

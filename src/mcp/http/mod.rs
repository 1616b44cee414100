//! The HTTP endpoint: one guard and one size limit, and behind them MCP's Streamable HTTP and
//! plain JSON-RPC.

mod address;
mod guard;
mod plain;

use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CONNECTION, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};
use tokio::net::TcpListener;

pub use self::address::{DEFAULT_ADDRESS, parse_address};
use self::guard::RequestAuth;
use super::handler::Handler;
use super::malformed::{self, CALL_TOOL, ParseFailure, Refusal, RequestHead};
use crate::model::{Error, Result, TOKEN_VARIABLE};
use crate::tools::ServerOptions;

const MAX_BODY_BYTES: usize = 4 << 20;
/// A client that is cut off while it sends never sees the refusal, so this much is read and dropped.
const MAX_DROPPED_BYTES: usize = 64 << 20;
/// rmcp's five minutes would end a legacy client's session over a coffee break.
const SESSION_IDLE_LIMIT: Duration = Duration::from_secs(4 * 3600);
/// How long requests get to finish after a signal. An open stream never finishes.
const GRACE: Duration = Duration::from_secs(3);

/// Serves the offer's project until SIGINT or SIGTERM. `announce` is told the URL once it works.
pub fn serve_http(
    options: ServerOptions,
    address: SocketAddr,
    announce: impl FnOnce(&str),
) -> Result<()> {
    let guard = RequestAuth::new(address.ip(), std::env::var_os(TOKEN_VARIABLE))?;
    let cannot_listen = |cause| {
        Error::invalid(format!(
            "Cannot listen on {address}: {cause}. Give --http another address, or 0 for a free port."
        ))
    };
    super::run(async {
        let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
        let stop = stop_signal().map_err(Error::internal)?;
        announce(&format!(
            "http://{}/mcp",
            listener.local_addr().map_err(cannot_listen)?
        ));

        let endpoint = Arc::new(Endpoint::new(Arc::new(options), guard));
        let respond = move |request| async move { endpoint.respond(request).await };
        // An event is a small write, which would otherwise wait for the last to be acknowledged.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let (begin_stopping, stopping) = tokio::sync::oneshot::channel();
        let server = axum::serve(listener, axum::Router::new().fallback(respond))
            .with_graceful_shutdown(async { stopping.await.unwrap_or_default() });
        let server = tokio::spawn(server.into_future());
        stop.await;
        let _ = begin_stopping.send(());
        let _ = tokio::time::timeout(GRACE, server).await;
        Ok(())
    })
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

struct Endpoint {
    options: Arc<ServerOptions>,
    guard: RequestAuth,
    sessions: Arc<LocalSessionManager>,
    mcp: StreamableHttpService<Handler, LocalSessionManager>,
}

impl Endpoint {
    fn new(options: Arc<ServerOptions>, guard: RequestAuth) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_LIMIT);
        let (sessions, offered) = (Arc::new(sessions), options.clone());
        // The guard checks Host and Origin for both protocols.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_BODY_BYTES);
        let handler = move || Ok(Handler::new(offered.clone()));
        let mcp = StreamableHttpService::new(handler, sessions.clone(), config);
        Self {
            options,
            guard,
            sessions,
            mcp,
        }
    }

    async fn respond(&self, request: Request) -> Result<Response, Refused> {
        let (mut head, mut body) = request.into_parts();
        self.guard.admit(&head.headers)?;
        // rmcp keeps the headers with each request, and can log that.
        head.headers.remove(AUTHORIZATION);
        if !matches!(head.uri.path(), "/mcp" | "/mcp/") {
            return Err(Refused::new(StatusCode::NOT_FOUND, "The endpoint is /mcp."));
        }
        if head.method == Method::POST {
            let mut bytes = read_body(body).await?;
            let (message, refusal) = match malformed::parse(&bytes) {
                Ok(message) => (message, None),
                Err(unread) => {
                    let (bare, refusal) = salvaged(&bytes, unread)?;
                    bytes = bare.to_string().into();
                    (bare, Some(refusal))
                }
            };
            if plain::is_plain(&message, &head.headers) {
                return Ok(self.respond_plainly(&message, refusal, &head.headers).await);
            }
            if let Some(refusal) = refusal {
                head.extensions.insert(refusal);
            }
            body = bytes.into();
        }
        Ok(self
            .mcp
            .handle(Request::from_parts(head, body))
            .await
            .into_response())
    }

    async fn respond_plainly(
        &self,
        message: &Value,
        refusal: Option<Refusal>,
        headers: &HeaderMap,
    ) -> Response {
        let mut response = match plain::answer(&self.options, message, refusal).await {
            Some(answer) => json_response(StatusCode::OK, &answer),
            None => StatusCode::ACCEPTED.into_response(),
        };
        // All that is held for a client is its connection, and its MCP session if it began one.
        if message["method"] == plain::SHUTDOWN {
            if let Some(id) = headers
                .get("mcp-session-id")
                .and_then(|id| id.to_str().ok())
            {
                let _ = self.sessions.close_session(&id.into()).await;
            }
            response
                .headers_mut()
                .insert(CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }
}

async fn read_body(mut body: Body) -> Result<Vec<u8>, Refused> {
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let (mut bytes, mut received) = (Vec::new(), 0);
    while declared.max(received) <= MAX_DROPPED_BYTES
        && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {
        let frame = frame.map_err(|cause| {
            Refused::new(
                StatusCode::BAD_REQUEST,
                format!("The body broke off: {cause}."),
            )
        })?;
        let data = frame.into_data().unwrap_or_default();
        received += data.len();
        if declared.max(received) <= MAX_BODY_BYTES {
            bytes.extend_from_slice(&data);
        }
    }
    if declared.max(received) > MAX_BODY_BYTES {
        let most = MAX_BODY_BYTES >> 20;
        let message = format!("A request may have {most} MiB. Send less at a time.");
        return Err(Refused::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
}

/// A call of either protocol without its arguments, and the reply that it is to get.
fn salvaged(
    body: &[u8],
    ParseFailure { cause, refusal }: ParseFailure,
) -> Result<(Value, Refusal), Refused> {
    let outline: RequestHead = serde_json::from_slice(body).unwrap_or_default();
    let bare = [CALL_TOOL, plain::QUERY]
        .iter()
        .find_map(|method| outline.bare_request(method));
    bare.zip(refusal).ok_or_else(|| {
        let message = format!("The body is no JSON: {}.", cause.trim_end_matches('.'));
        let refused = Refused::new(StatusCode::BAD_REQUEST, message);
        Refused {
            id: outline.id,
            code: plain::PARSE_ERROR,
            ..refused
        }
    })
}

fn json_response(status: StatusCode, body: &Value) -> Response {
    (
        status,
        [(CONTENT_TYPE, "application/json")],
        body.to_string(),
    )
        .into_response()
}

/// A request that neither protocol gets to see.
struct Refused {
    status: StatusCode,
    id: Option<RequestId>,
    code: i32,
    message: String,
}

impl Refused {
    fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            id: None,
            code: plain::INVALID_REQUEST,
            message: message.into(),
        }
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let error = json!({"code": self.code, "message": self.message});
        let mut response = json_response(
            self.status,
            &json!({"jsonrpc": "2.0", "id": self.id, "error": error}),
        );
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

//! Listening on loopback, and letting in only the launch's own browser.

use std::io::ErrorKind;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::header::{ALLOW, LOCATION, SET_COOKIE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use super::access::{self, Gate};
use super::params::Params;
use super::routes::Routes;
use super::site::Site;
use super::views::{feedback, layout};
use super::{assets, response};
use crate::model::limits::ARGUMENT_BYTES;
use crate::model::{Error, Result};
use crate::serving::{self, stop_signal};

/// How long a write that is under way gets to finish after a signal.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);
/// A form spells a byte with up to three.
const MAX_FORM_BYTES: usize = 3 * ARGUMENT_BYTES;

pub struct Launch {
    pub url: String,
    /// Works once, so it can stand in a command line.
    pub one_time_url: String,
}

struct PageServer {
    gate: Gate,
    routes: Routes,
}

/// Serves the page until SIGINT or SIGTERM. Port 0 is any free one.
pub fn serve(site: Site, port: u16, announce: impl FnOnce(Launch) -> Result<()>) -> Result<()> {
    let server = Arc::new(PageServer {
        gate: Gate::new()?,
        routes: Routes::new(site)?,
    });
    serving::run(async {
        let failure = |cause| cannot_listen(port, &cause);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .map_err(failure)?;
        let address = listener.local_addr().map_err(failure)?;
        let stop = stop_signal().map_err(Error::internal)?;
        let url = |token| format!("http://{address}{}?token={token}", server.gate.folder);
        announce(Launch {
            url: url(&server.gate.token),
            one_time_url: url(&server.gate.one_time_token),
        })?;

        let listener = listener.tap_io(|stream| {
            let _ = stream.set_nodelay(true);
        });
        let respond =
            move |request| async move { response::protected(server.respond(request).await) };
        let (begin_shutdown, shutdown) = tokio::sync::oneshot::channel::<()>();
        let running = axum::serve(listener, axum::Router::new().fallback(respond))
            .with_graceful_shutdown(async { shutdown.await.unwrap_or_default() });
        let running = tokio::spawn(running.into_future());
        stop.await;
        drop(begin_shutdown);
        let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, running).await;
        Ok(())
    })
}

fn cannot_listen(port: u16, cause: &std::io::Error) -> Error {
    let what = match cause.kind() {
        ErrorKind::AddrInUse => format!("Port {port} is already in use"),
        _ => format!("Cannot listen on port {port}: {cause}"),
    };
    Error::invalid(format!(
        "{what}. Give --port another, or leave it out for a free one."
    ))
}

impl PageServer {
    async fn respond(self: Arc<Self>, request: Request) -> Response {
        let (head, body) = request.into_parts();
        if let Err(reason) = access::check_source(&head.method, &head.headers) {
            return (StatusCode::FORBIDDEN, reason).into_response();
        }
        let is_read = matches!(head.method, Method::GET | Method::HEAD);
        let query = Params::decode(head.uri.query().unwrap_or_default().as_bytes());
        if is_read && self.gate.accepts_token(query.text("token")) {
            let headers = [
                (SET_COOKIE, self.gate.cookie()),
                (LOCATION, self.gate.folder.clone()),
            ];
            return (StatusCode::SEE_OTHER, headers).into_response();
        }
        if !self.gate.finds_cookie_in(&head.headers) {
            return response::html(StatusCode::UNAUTHORIZED, layout::locked());
        }

        let path = head.uri.path();
        let name = path.strip_prefix(&self.gate.folder).unwrap_or(path);
        let name = name.trim_start_matches('/').to_owned();
        if is_read {
            return match assets::find(&name) {
                Some(asset) => asset,
                None => off_thread(move || self.routes.get(&name, &query)).await,
            };
        }
        if head.method != Method::POST {
            return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")]).into_response();
        }
        let Ok(form) = axum::body::to_bytes(body, MAX_FORM_BYTES).await else {
            let problem = feedback::problem(None, "A form may have 3 MiB. Send less at a time.");
            return response::html(StatusCode::PAYLOAD_TOO_LARGE, problem);
        };
        off_thread(move || self.routes.post(&name, &Params::decode(&form))).await
    }
}

/// Runs what touches the disk off the server's one thread. A panic fails only its own request.
async fn off_thread(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|cause| {
            let problem = feedback::problem(None, &Error::internal(cause).message);
            response::html(StatusCode::INTERNAL_SERVER_ERROR, problem)
        })
}

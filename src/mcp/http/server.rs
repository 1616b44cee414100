//! Listening, and stopping on a signal.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use super::endpoint::HttpEndpoint;
use super::guard::RequestAuth;
use crate::mcp::shutdown::Shutdown;
use crate::model::{Error, Result, TOKEN_VARIABLE};
use crate::serving::{self, stop_signal};
use crate::tools::ServerOptions;

/// How long requests get to finish after a signal. A legacy client's stream never finishes.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(3);

/// Serves the project until SIGINT or SIGTERM. Calls `announce` with the URL once that works.
pub fn serve_http(
    options: ServerOptions,
    address: SocketAddr,
    announce: impl FnOnce(&str),
) -> Result<()> {
    let auth = RequestAuth::new(address.ip(), std::env::var_os(TOKEN_VARIABLE))?;
    let cannot_listen = |cause| {
        Error::invalid(format!(
            "Cannot listen on {address}: {cause}. \
             Give --http another address, or 0 for a free port."
        ))
    };
    serving::run(async {
        let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
        let stop = stop_signal().map_err(Error::internal)?;
        let bound_address = listener.local_addr().map_err(cannot_listen)?;
        announce(&format!("http://{bound_address}/mcp"));
        let shutdown = Shutdown::default();
        let endpoint = HttpEndpoint::new(Arc::new(options), auth, shutdown.clone());
        serve_until(stop, shutdown, listener, Arc::new(endpoint)).await;
        Ok(())
    })
}

/// Answers requests until `stop` is ready, and then gives those under way time to finish.
async fn serve_until(
    stop: impl Future<Output = ()>,
    shutdown: Shutdown,
    listener: TcpListener,
    endpoint: Arc<HttpEndpoint>,
) {
    // An event is a small write, which would otherwise wait for the last to be acknowledged.
    let listener = listener.tap_io(|stream| {
        let _ = stream.set_nodelay(true);
    });
    let respond = move |request| async move { endpoint.respond(request).await };
    let router = axum::Router::new().fallback(respond);
    let begun = {
        let shutdown = shutdown.clone();
        async move { shutdown.begun().await }
    };
    let server = axum::serve(listener, router).with_graceful_shutdown(begun);
    let server = tokio::spawn(server.into_future());
    stop.await;
    shutdown.begin();
    let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, server).await;
}

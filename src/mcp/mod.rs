//! The MCP door. Only this folder knows rmcp and axum.

mod control;
mod handler;
mod http;
mod malformed;
mod prompts;
mod resources;
mod stdio;
mod subscriptions;

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use self::http::{DEFAULT_ADDRESS, parse_address, serve_http};
use crate::model::{Error, Result};
use crate::tools::ServerOptions;

/// Serves one client on stdin and stdout, until stdin ends and every call is answered.
pub fn serve_stdio(options: ServerOptions) -> Result<()> {
    run(async {
        match handler::Handler::new(Arc::new(options))
            .serve(stdio::Stdio::new())
            .await
        {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::invalid(format!(
                "The client did not begin as MCP asks: {cause}"
            ))),
        }
    })
}

fn run(server: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(Error::internal)?;
    let served = runtime.block_on(server);
    // A read of stdin may still be pending, and would hold up an orderly shutdown for ever.
    runtime.shutdown_background();
    served
}

/// Runs what touches the disk off the protocol's thread.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, rmcp::ErrorData> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|cause| rmcp::ErrorData::internal_error(cause.to_string(), None))
}

//! The async runtime: one thread for the protocol, and a pool for work that blocks.

use rmcp::ErrorData;

use crate::model::{Error, Result};

/// Runs a server to its end on this thread.
pub fn run(server: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Error::internal)?;
    let result = runtime.block_on(server);
    // A read of stdin may still be pending, and would hold up an orderly shutdown for ever.
    runtime.shutdown_background();
    result
}

/// Runs `work`, which may touch the disk, off the protocol's thread.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ErrorData> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
}

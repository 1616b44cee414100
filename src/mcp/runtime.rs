//! The protocol has one thread, and work that blocks goes to a pool.

use rmcp::ErrorData;

/// Runs `work`, which may touch the disk, off the protocol's thread.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ErrorData> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
}

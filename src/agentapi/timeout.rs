//! How long a request to AgentAPI may take.

use std::env;
use std::time::Duration;

use crate::model::{Error, Result};

pub const TIMEOUT_VARIABLE: &str = "AGENTAPI_TIMEOUT_SECONDS";
/// Longer than AgentAPI takes to type a message, and shorter than MCP clients wait.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(45);

pub fn configured_timeout() -> Result<Duration> {
    let value = env::var_os(TIMEOUT_VARIABLE).unwrap_or_default();
    if value.is_empty() {
        return Ok(DEFAULT_TIMEOUT);
    }
    match value.to_string_lossy().trim().parse() {
        Ok(seconds @ 1..=3_600) => Ok(Duration::from_secs(seconds)),
        _ => Err(Error::invalid(format!(
            "{TIMEOUT_VARIABLE} must be a whole number from 1 to 3600."
        ))),
    }
}

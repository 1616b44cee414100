//! The `wait_seconds` argument of the tools that start or resume a run.

use std::time::Duration;

use crate::model::{Error, Result};
use crate::runs::{Run, driver};
use crate::tools::context::ToolContext;

pub fn parse_timeout(wait_seconds: Option<f64>) -> Result<Option<Duration>> {
    let timeout = wait_seconds.map(Duration::try_from_secs_f64).transpose();
    timeout.map_err(|_| Error::invalid("wait_seconds must be a number of seconds, 0 or more."))
}

/// Waits for the run's spawned worker, if it has one, and returns the run as it then stands.
pub fn wait_for(context: &ToolContext, run: Run, timeout: Option<Duration>) -> Result<Run> {
    let server_flags = context.caller.options.tool_flags();
    driver::wait(context.call()?, run, timeout, &server_flags)
}

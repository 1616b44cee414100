//! Printing for people and for scripts.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::model::{Error, Result};

/// `AGI_MCP_LOG` sets the level. Logs go to stderr, as only protocol may go to the server's stdout.
pub fn start_logging() {
    let level = std::env::var("AGI_MCP_LOG")
        .ok()
        .and_then(|level| level.parse().ok())
        .unwrap_or(tracing::Level::ERROR);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level)
        .init();
}

/// Prints a result and a line end. A reader that has had enough, such as `head`, is no failure.
pub fn print(text: impl Display) -> Result<ExitCode> {
    match writeln!(std::io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", "stdout", &cause))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub fn exit_code(is_success: bool) -> ExitCode {
    if is_success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Prints a result, or tells stderr why there is none.
pub fn print_or_note(text: &str, why_empty: &str) -> Result<ExitCode> {
    if text.is_empty() {
        note(why_empty);
        return Ok(ExitCode::SUCCESS);
    }
    print(text)
}

pub fn print_json(value: &impl Serialize) -> Result<ExitCode> {
    print(serde_json::to_string_pretty(value).map_err(Error::internal)?)
}

/// Prints a line to stderr.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

pub fn warn(warning: &str) {
    note(format!("warning: {warning}"));
}

pub fn fail(error: &Error) {
    note(format!("error: {error}"));
}

/// Replaces control characters other than line ends and tabs. Stored text may come from a cloned
/// repo, and must not drive the terminal.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    text.replace(is_unsafe, "\u{FFFD}")
}

/// Runs `work` with a progress bar, which draws on stderr, and only if that is a terminal.
pub fn with_bar<T>(template: &str, work: impl FnOnce(&ProgressBar) -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template(template).map_err(Error::internal)?;
    let bar = ProgressBar::no_length().with_style(style);
    let result = work(&bar);
    bar.finish_and_clear();
    result
}

//! Printing for people and for scripts. Stored text may come from a cloned repo, so no hidden
//! character gets past here.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::model::{Error, Result, on_one_line, replace_hidden, without_hidden};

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

/// Prints a result and a line end.
pub fn print(text: impl Display) -> Result<ExitCode> {
    write_line(&without_hidden(&text.to_string()))
}

/// Prints each item on exactly one line, whatever the names in it hold.
pub fn print_lines(lines: &[String]) -> Result<ExitCode> {
    let lines: Vec<String> = lines.iter().map(|line| on_one_line(line)).collect();
    write_line(&lines.join("\n"))
}

/// Prints a result with its colours. All stored text in it must have gone through `paint`.
pub fn print_painted(text: &str) -> Result<ExitCode> {
    write_line(text)
}

/// A reader that has had enough, such as `head`, is no failure.
fn write_line(text: &str) -> Result<ExitCode> {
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

/// Prints a painted result, or tells stderr why there is none.
pub fn print_or_note(painted: &str, why_empty: &str) -> Result<ExitCode> {
    if painted.is_empty() {
        note(why_empty);
        return Ok(ExitCode::SUCCESS);
    }
    print_painted(painted)
}

pub fn print_json(value: &impl Serialize) -> Result<ExitCode> {
    print_json_text(&serde_json::to_string_pretty(value).map_err(Error::internal)?)
}

/// Prints JSON or JSON Lines. Hidden characters are escaped, so it parses to the same values.
pub fn print_json_text(json: &str) -> Result<ExitCode> {
    write_line(&replace_hidden(json, json_escape))
}

fn json_escape(character: char) -> String {
    let mut units = [0; 2];
    let units = character.encode_utf16(&mut units);
    units.iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

/// Prints one line to stderr. A file's name may hold a line end, and CI logs act on whole lines.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", on_one_line(&text.to_string()));
}

pub fn warn(warning: &str) {
    note(format!("warning: {warning}"));
}

pub fn fail(error: &Error) {
    note(format!("error: {error}"));
}

/// Runs `work` with a progress bar, which draws on stderr, and only if that is a terminal.
pub fn with_bar<T>(template: &str, work: impl FnOnce(&ProgressBar) -> Result<T>) -> Result<T> {
    let style = ProgressStyle::with_template(template).map_err(Error::internal)?;
    let bar = ProgressBar::no_length().with_style(style);
    let result = work(&bar);
    bar.finish_and_clear();
    result
}

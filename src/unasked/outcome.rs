//! Whether a tool call failed, and which of its output is an error that has just happened.

use crate::model::cut_short;
use crate::shell::SimpleCommand;
use crate::triggers::without_colours;

/// In a line of output, these tell of a failure. They are held against it in lower case.
const MARKERS: [&str; 21] = [
    "error:",
    "error[",
    "error ",
    "err!",
    "exception",
    "traceback",
    "panicked",
    "panic:",
    "fatal",
    "failed",
    "failure",
    "fail:",
    "fail ",
    "not found",
    "no such file",
    "denied",
    "refused",
    "cannot ",
    "could not",
    "unable to",
    "timed out",
];
/// These are a test runner's or a linter's word that all is well.
const ALL_CLEAR: [&str; 7] = [
    " 0 fail",
    " 0 error",
    " no error",
    " no fail",
    "... ok",
    " passed [",
    "failures: 0",
];
/// Besides its own programs, these speak in a line that only reads files.
const OTHER_SPEAKERS: [&str; 5] = ["bash", "sh", "zsh", "dash", "fatal"];
/// An output's end has its verdict.
const MAX_LINES_LOOKED_AT: usize = 400;
const MAX_ERROR_LINES: usize = 3;
const MAX_LINE_CHARS: usize = 300;

/// What a client reports after a tool call.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ToolResult {
    pub output: String,
    /// `None` from a client that does not say.
    pub has_failed: Option<bool>,
}

pub struct CallOutcome {
    pub has_failed: bool,
    /// Its output, without what it only quotes from files.
    pub own_output: String,
}

impl CallOutcome {
    /// `commands` is empty for any tool but a shell.
    pub fn of(commands: &[SimpleCommand], result: &ToolResult) -> Self {
        let is_known_failure = result.has_failed == Some(true);
        let only_reads = commands.iter().any(SimpleCommand::is_reader)
            && !commands.iter().any(SimpleCommand::does_work);
        let own_output = if only_reads {
            complaints(commands, result)
        } else if is_known_failure || !commands.is_empty() {
            result.output.clone()
        } else {
            String::new()
        };
        // In `make | tail`, the exit code is that of `tail`.
        let is_in_doubt =
            result.has_failed.is_none() || commands.last().is_some_and(|last| !last.does_work());
        Self {
            has_failed: is_known_failure || (is_in_doubt && !error_lines(&own_output).is_empty()),
            own_output,
        }
    }

    /// Returns the few lines that say what went wrong, to find entries by their words.
    pub fn summary(&self) -> String {
        let mut lines = error_lines(&self.own_output);
        if lines.is_empty() {
            lines = last_lines(&self.own_output).take(MAX_ERROR_LINES).collect();
        }
        lines.dedup();
        // The first error is as a rule the cause of the others.
        let first: Vec<String> = lines.into_iter().rev().take(MAX_ERROR_LINES).collect();
        first.join("\n")
    }
}

/// Returns the lines in which a reader speaks for itself, as in `cat: a.txt: No such file`.
fn complaints(commands: &[SimpleCommand], result: &ToolResult) -> String {
    let is_complaint = |line: &&str| {
        let speaker = line.split_once(": ").map_or("", |(speaker, _)| speaker);
        let speaker = speaker
            .rsplit_once("/bin/")
            .map_or(speaker, |(_, name)| name);
        OTHER_SPEAKERS.contains(&speaker)
            || commands
                .iter()
                .any(|command| !speaker.is_empty() && command.program == speaker)
    };
    let complaints: Vec<&str> = result.output.lines().filter(is_complaint).collect();
    // These two print a difference, and then exit with 1.
    let prints_and_fails = commands
        .iter()
        .any(|command| matches!(command.program.as_str(), "diff" | "git"));
    if complaints.is_empty()
        && result.has_failed == Some(true)
        && commands.len() == 1
        && !prints_and_fails
    {
        return result.output.clone();
    }
    complaints.join("\n")
}

/// Returns the lines that are not blank, the last first.
fn last_lines(output: &str) -> impl Iterator<Item = String> {
    let lines = output
        .lines()
        .rev()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    lines
        .take(MAX_LINES_LOOKED_AT)
        .map(|line| without_colours(&cut_short(line, MAX_LINE_CHARS, "")))
}

fn error_lines(output: &str) -> Vec<String> {
    let tells_of_failure = |line: &String| {
        let line = format!(" {} ", line.to_lowercase());
        MARKERS.iter().any(|marker| line.contains(marker))
            && !ALL_CLEAR.iter().any(|words| line.contains(words))
    };
    last_lines(output).filter(tells_of_failure).collect()
}

#[cfg(test)]
mod tests {
    use super::{CallOutcome, ToolResult};
    use crate::shell::parse;

    #[test]
    fn a_failure_is_told_from_a_quote_with_or_without_an_exit_code() {
        for (line, output, has_failed, expected) in [
            ("cat notes.md", "Error: no space left", None, (false, "")),
            (
                "git log | head",
                "fix: error: no space",
                Some(false),
                (false, ""),
            ),
            ("diff a b", "> Error: no space", Some(true), (true, "")),
            (
                "cat a b",
                "Error: quoted\ncat: b: No such file",
                None,
                (true, "cat: b: No such file"),
            ),
            (
                "rg a",
                "/bin/bash: rg: command not found",
                None,
                (true, "/bin/bash: rg: command not found"),
            ),
            (
                "make | tail",
                "cc: error: no input",
                Some(false),
                (true, "cc: error: no input"),
            ),
            (
                "make",
                "warning: error: is fine",
                Some(false),
                (false, "warning: error: is fine"),
            ),
            (
                "cargo test",
                "test result: ok. 3 passed; 0 failed",
                None,
                (false, "test result: ok. 3 passed; 0 failed"),
            ),
            (
                "cargo test",
                "1 passed; 10 failed",
                None,
                (true, "1 passed; 10 failed"),
            ),
        ] {
            let result = ToolResult {
                output: output.into(),
                has_failed,
            };
            let outcome = CallOutcome::of(&parse(line).unwrap(), &result);
            assert_eq!(
                (outcome.has_failed, outcome.own_output.as_str()),
                expected,
                "{line}"
            );
        }
    }
}

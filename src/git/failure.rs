//! Running git where the caller must be able to say why it gave no answer.

use std::fmt;
use std::io::{self, Write};
use std::process::{Output, Stdio};

use super::Git;
use crate::model::excerpt;

const MAX_REASON_CHARS: usize = 600;

#[derive(Debug)]
pub enum GitFailure {
    NotRun(io::Error),
    /// Holds what git said.
    Refused(String),
}

impl GitFailure {
    pub(super) fn of(output: &Output) -> Self {
        Self::Refused(String::from_utf8_lossy(&output.stderr).trim().into())
    }

    /// Returns what to do about it, without a full stop.
    pub fn fix(&self) -> &'static str {
        match self {
            Self::NotRun(_) => "Install git, or put it on PATH",
            Self::Refused(_) => "Try again once `git status` works here",
        }
    }
}

impl fmt::Display for GitFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun(cause) => write!(f, "git could not be run: {cause}"),
            Self::Refused(reason) => {
                let reason = excerpt(reason, MAX_REASON_CHARS);
                write!(f, "git refuses this repository ({reason})")
            }
        }
    }
}

impl Git<'_> {
    /// Returns what a command printed, if it succeeded.
    pub(super) fn try_output(&self, args: &[&str]) -> Result<Vec<u8>, GitFailure> {
        let output = self.command(args).output().map_err(GitFailure::NotRun)?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(GitFailure::of(&output))
        }
    }

    /// Runs a command to its end, with `input` on its stdin. The caller judges its exit code.
    pub(super) fn run_with_input(&self, args: &[&str], input: &[u8]) -> Result<Output, GitFailure> {
        let mut child = self
            .command(args)
            .env("GIT_FLUSH", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(GitFailure::NotRun)?;
        std::thread::scope(|scope| {
            if let Some(mut stdin) = child.stdin.take() {
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output().map_err(GitFailure::NotRun)
        })
    }
}

//! Failures as callers see them: a code, and a message that says what to do next.

use std::fmt;
use std::io::ErrorKind;

use serde::Serialize;
use serde_json::{Value, json};

use super::word_enum;

pub type Result<T, E = Error> = std::result::Result<T, E>;

word_enum!(Code {
    InvalidParams = "INVALID_PARAMS",
    NotFound = "NOT_FOUND",
    /// The disk failed or the lock timed out.
    Database = "DATABASE_ERROR",
    Internal = "INTERNAL_ERROR",
    FileInvalid = "FILE_INVALID",
    PermissionDenied = "PERMISSION_DENIED",
    SecretDetected = "SECRET_DETECTED",
    LimitExceeded = "LIMIT_EXCEEDED",
    Upstream = "UPSTREAM_ERROR",
});

/// What went wrong, for code that treats one case apart from the rest. It is never serialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// An edit was refused, because the file would not have read back as intended.
    EditWouldNotReadBack,
    /// An entry's `time` is not one certain date, so the entry counts as undated.
    UnclearTime,
    /// An entry is no longer the version that a change was made to.
    ChangedMeanwhile,
    /// A file or folder went away while it was being used.
    Vanished,
    /// The disk, or the user's share of it, is full.
    DiskFull,
    #[default]
    Other,
}

#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
    /// From the [`Diagnostic`] or the failure of the disk that this error was made from, if any.
    #[serde(skip)]
    pub cause: Cause,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            details: None,
            cause: Cause::Other,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidParams, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn denied(message: impl Into<String>) -> Self {
        Self::new(Code::PermissionDenied, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Code::LimitExceeded, message)
    }

    /// Returns the refusal of a change that was made to an earlier version of the entry `id`.
    pub fn changed_meanwhile(id: impl fmt::Display) -> Self {
        let message = format!(
            "{id} was changed meanwhile, so nothing was written. `agi-mcp show {id}` has it as it \
             is now."
        );
        Self {
            cause: Cause::ChangedMeanwhile,
            ..Self::invalid(message)
        }
    }

    /// Returns the error for a failure that only a bug can explain.
    pub fn internal(reason: impl fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!("{reason}. This is a bug in agi-mcp: please report it."),
        )
    }

    /// Returns the error for a failed `action`, a verb such as "read", on the file at `path`.
    pub fn io(action: &str, path: impl fmt::Display, error: &std::io::Error) -> Self {
        let message = format!(
            "Could not {action} {path}: {error}. Check free space and permissions, then try again."
        );
        let cause = match error.kind() {
            ErrorKind::NotFound => Cause::Vanished,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Cause::DiskFull,
            _ => Cause::Other,
        };
        Self {
            cause,
            ..Self::new(Code::Database, message)
        }
    }

    pub fn with_details(self, details: Value) -> Self {
        Self {
            details: Some(Box::new(details)),
            ..self
        }
    }
}

/// Something wrong at a line of a file, with its remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub path: String,
    pub line: usize,
    /// What is wrong, without a full stop.
    pub message: String,
    /// What to do about it, without a full stop.
    pub fix: String,
    /// The code of the [`Error`] that this becomes.
    #[serde(skip)]
    pub code: Code,
    #[serde(skip)]
    pub cause: Cause,
}

impl Diagnostic {
    /// Returns a diagnostic with no path, which a parser does not know. Its caller adds that with
    /// [`Self::in_file`].
    pub fn new(line: usize, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            path: String::new(),
            line,
            message: message.into(),
            fix: fix.into(),
            code: Code::FileInvalid,
            cause: Cause::Other,
        }
    }

    pub fn in_file(self, path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            ..self
        }
    }

    pub fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}: {}. {}.",
            self.path, self.line, self.message, self.fix
        )
    }
}

impl From<Diagnostic> for Error {
    fn from(problem: Diagnostic) -> Self {
        let details = json!({"path": problem.path, "line": problem.line, "fix": problem.fix});
        Self {
            code: problem.code,
            message: problem.to_string(),
            details: Some(Box::new(details)),
            cause: problem.cause,
        }
    }
}

//! How the index fails. No caller sees this as long as an index in memory can stand in.

use rusqlite::ErrorCode;

use crate::model::{Code, Error};

pub type IndexResult<T> = Result<T, IndexError>;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    /// Another process is writing.
    #[error("it is locked by another process")]
    Busy,
    /// The cache cannot be opened or written, so building it anew would not help.
    #[error("{0}")]
    Unavailable(String),
    /// It holds something that this program did not write.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl IndexError {
    pub fn damaged(what: impl ToString) -> Self {
        Self::Damaged(what.to_string())
    }
}

impl From<rusqlite::Error> for IndexError {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(
                ErrorCode::CannotOpen
                | ErrorCode::DiskFull
                | ErrorCode::FileLockingProtocolFailed
                | ErrorCode::OutOfMemory
                | ErrorCode::PermissionDenied
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure,
            ) => Self::Unavailable(cause.to_string()),
            _ => Self::damaged(cause),
        }
    }
}

impl From<std::io::Error> for IndexError {
    fn from(cause: std::io::Error) -> Self {
        Self::Unavailable(cause.to_string())
    }
}

impl From<IndexError> for Error {
    fn from(cause: IndexError) -> Self {
        Self::new(
            Code::Database,
            format!("The index cannot be used: {cause}."),
        )
    }
}

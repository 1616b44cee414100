//! Whether a run is over.

use crate::model::{Error, Id, Status};

pub fn has_ended(status: Status) -> bool {
    !matches!(status, Status::Waiting | Status::Running)
}

/// Returns the error for an answer to a run that is over.
pub fn already_ended(id: Id, status: Status) -> Error {
    Error::invalid(format!(
        "Run {id} has ended as {status}, and takes no more answers."
    ))
}

//! Why an action changed nothing.

use maud::Markup;

use crate::model::Error;

pub enum Rejection {
    Failed(Error),
    /// What was edited has changed meanwhile. This shows both versions.
    Conflict(Markup),
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

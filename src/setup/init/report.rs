//! What `init` changed, and what it could not.

use crate::model::{Client, Error, Result};

#[derive(Default)]
pub struct InitReport {
    pub changes: Vec<SetupChange>,
    pub warnings: Vec<String>,
    /// Each left its file as it was. The other files were still done.
    pub failures: Vec<Error>,
    pub next_steps: Vec<NextSteps>,
}

/// What the user has yet to do in a client.
pub struct NextSteps {
    pub client: Client,
    pub steps: Vec<String>,
}

/// A file that was created or edited.
pub struct SetupChange {
    /// From the project's root.
    pub path: String,
    pub is_new: bool,
    /// What the file gained, where its name does not say.
    pub what: String,
}

impl InitReport {
    /// Records what became of one file. A failure that several files share is recorded once.
    pub(super) fn record(&mut self, outcome: Result<Option<SetupChange>>) {
        match outcome {
            Ok(Some(change)) => self.add_change(change),
            Ok(None) => {}
            Err(failure) => {
                if !self.has_failure(&failure.message) {
                    self.failures.push(failure);
                }
            }
        }
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub(super) fn has_failure(&self, message: &str) -> bool {
        self.failures
            .iter()
            .any(|failure| failure.message == message)
    }

    /// Adds the change, or merges it into an earlier one of the same file.
    fn add_change(&mut self, change: SetupChange) {
        let same_file = self
            .changes
            .iter_mut()
            .find(|other| other.path == change.path);
        let Some(earlier) = same_file else {
            self.changes.push(change);
            return;
        };
        if !earlier.what.is_empty() {
            earlier.what.push_str(", ");
        }
        earlier.what.push_str(&change.what);
    }
}

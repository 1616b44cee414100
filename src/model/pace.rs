//! What a call that takes long owes to whoever made it.

/// The defaults suit a caller that makes one call and waits for it.
pub trait Pace: Send + Sync {
    /// Lets the calls behind this one go ahead. Call it before any long wait.
    fn step_aside(&self) {}

    fn report_progress(&self, _message: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

pub struct Patient;

impl Pace for Patient {}

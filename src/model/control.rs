//! What a call that takes long owes to whoever made it.

/// The defaults suit a caller that makes one call and waits for it.
pub trait CallControl: Send + Sync {
    /// Lets the calls behind this one go ahead. Call it before any long wait.
    fn release_turn(&self) {}

    /// Whether the process goes on after the reply, so that work can be left running.
    fn outlives_the_call(&self) -> bool {
        false
    }

    fn report_progress(&self, _message: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

pub struct NoControl;

impl CallControl for NoControl {}

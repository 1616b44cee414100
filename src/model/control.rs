//! Progress, cancellation and turn-taking for calls that take long.

/// A running call's link to its caller. The defaults suit a caller that makes one call and
/// waits for it.
pub trait CallControl: Send + Sync {
    /// Lets the calls behind this one go ahead. Call it before any long wait.
    fn release_turn(&self) {}

    /// Returns whether the process goes on after the reply, so that work can be left running.
    fn outlives_the_call(&self) -> bool {
        false
    }

    fn report_progress(&self, _message: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }

    /// Returns whether the call is cancelled and has begun no long wait, whose end it would
    /// have to record.
    fn is_cancelled_early(&self) -> bool {
        false
    }

    /// Returns whether the server is about to end. A call that only waits should reply now.
    fn is_shutting_down(&self) -> bool {
        false
    }
}

/// Reports no progress and is never cancelled.
pub struct NoControl;

impl CallControl for NoControl {}

//! Tells the requests under way that the server is about to end, so that none keeps it waiting.

use std::time::{Duration, Instant};

use tokio::sync::watch;

/// How long a call may still wait on another program. Clients kill a server soon after.
const GRACE_PERIOD: Duration = Duration::from_millis(1_500);

/// Clones share one state.
#[derive(Clone, Default)]
pub struct Shutdown {
    begun_at: watch::Sender<Option<Instant>>,
}

impl Shutdown {
    pub fn begin(&self) {
        self.begun_at.send_replace(Some(Instant::now()));
    }

    /// Waits until it has begun.
    pub async fn begun(&self) {
        // It cannot fail, since `self` holds the sender.
        let _ = self.begun_at.subscribe().wait_for(Option::is_some).await;
    }

    /// Returns whether a call has used up its grace period. One that started late gets it in full.
    pub fn is_due(&self, call_started: Instant) -> bool {
        let begun_at = *self.begun_at.borrow();
        begun_at.is_some_and(|begun_at| begun_at.max(call_started).elapsed() >= GRACE_PERIOD)
    }
}

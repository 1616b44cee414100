//! A long call's turn, progress and cancellation, in MCP's terms.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::runtime::Handle;

use super::shutdown::Shutdown;
use super::turn::RequestTurn;
use crate::model::CallControl;

pub struct RequestControl {
    context: RequestContext<RoleServer>,
    runtime: Handle,
    shutdown: Shutdown,
    started: Instant,
    report_count: AtomicU32,
    has_released_turn: AtomicBool,
}

impl RequestControl {
    pub fn new(context: &RequestContext<RoleServer>, shutdown: Shutdown) -> Self {
        Self {
            context: context.clone(),
            runtime: Handle::current(),
            shutdown,
            started: Instant::now(),
            report_count: AtomicU32::new(0),
            has_released_turn: AtomicBool::new(false),
        }
    }
}

impl CallControl for RequestControl {
    fn release_turn(&self) {
        self.has_released_turn.store(true, Ordering::Relaxed);
        if let Some(turn) = self.context.extensions.get::<RequestTurn>() {
            turn.release();
        }
    }

    fn outlives_the_call(&self) -> bool {
        true
    }

    /// Returns once it is sent, so that it cannot arrive behind the reply.
    fn report_progress(&self, message: &str) {
        let Some(token) = self.context.meta.get_progress_token() else {
            return;
        };
        let count = self.report_count.fetch_add(1, Ordering::Relaxed) + 1;
        let progress = ProgressNotificationParam::new(token, count.into()).with_message(message);
        let _ = self
            .runtime
            .block_on(self.context.peer.notify_progress(progress));
    }

    fn is_cancelled(&self) -> bool {
        self.context.ct.is_cancelled()
    }

    fn is_cancelled_early(&self) -> bool {
        self.is_cancelled() && !self.has_released_turn.load(Ordering::Relaxed)
    }

    fn is_shutting_down(&self) -> bool {
        self.shutdown.is_due(self.started)
    }
}

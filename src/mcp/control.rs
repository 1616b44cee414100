//! A long call's turn, progress and cancellation, in MCP's terms.

use std::sync::atomic::{AtomicU32, Ordering};

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::runtime::Handle;

use super::turn::RequestTurn;
use crate::model::CallControl;

pub struct RequestControl {
    context: RequestContext<RoleServer>,
    runtime: Handle,
    report_count: AtomicU32,
}

impl RequestControl {
    pub fn new(context: &RequestContext<RoleServer>) -> Self {
        Self {
            context: context.clone(),
            runtime: Handle::current(),
            report_count: AtomicU32::new(0),
        }
    }
}

impl CallControl for RequestControl {
    fn release_turn(&self) {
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
}

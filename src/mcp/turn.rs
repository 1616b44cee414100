//! Keeps requests in order. rmcp runs each in a task of its own, so a request that reads or
//! writes the store is handed to rmcp only once the one before has released its turn.

use std::sync::{Arc, Mutex};

use rmcp::model::ClientRequest;
use tokio::sync::{OwnedRwLockReadGuard, OwnedSemaphorePermit, RwLock, Semaphore};

use crate::model::locked;

/// Returns whether the request must wait for those before it.
pub fn needs_turn(request: &ClientRequest) -> bool {
    matches!(
        request,
        ClientRequest::CallToolRequest(_)
            | ClientRequest::ReadResourceRequest(_)
            | ClientRequest::ListResourcesRequest(_)
            | ClientRequest::SubscribeRequest(_)
            | ClientRequest::UnsubscribeRequest(_)
    )
}

/// Gives out one turn at a time, and knows whether any request is still in flight.
pub struct TurnQueue {
    permit: Arc<Semaphore>,
    /// Each request in flight holds this for reading.
    in_flight: Arc<RwLock<()>>,
}

impl TurnQueue {
    pub fn new() -> Self {
        Self {
            permit: Arc::new(Semaphore::new(1)),
            in_flight: Arc::default(),
        }
    }

    /// Waits until the last turn has been released, and returns the next.
    pub async fn next_turn(&self) -> RequestTurn {
        let permit = self.permit.clone().acquire_owned().await.ok();
        let in_flight = self.in_flight.clone().read_owned().await;
        RequestTurn {
            permit: Arc::new(Mutex::new(permit)),
            _in_flight: Arc::new(in_flight),
        }
    }

    /// Counts as a request in flight until the guard is dropped, but takes no turn.
    pub fn mark_in_flight(&self) -> Option<OwnedRwLockReadGuard<()>> {
        self.in_flight.clone().try_read_owned().ok()
    }

    /// Waits until no request is in flight.
    pub async fn wait_until_idle(&self) {
        let _exclusive = self.in_flight.write().await;
    }
}

/// Travels in a request's extensions. Dropping the last clone releases the turn too, as happens
/// to a request that rmcp turns away.
#[derive(Clone)]
pub struct RequestTurn {
    permit: Arc<Mutex<Option<OwnedSemaphorePermit>>>,
    _in_flight: Arc<OwnedRwLockReadGuard<()>>,
}

impl RequestTurn {
    /// Lets the next request start. This one still counts as in flight.
    pub fn release(&self) {
        *locked(&self.permit) = None;
    }
}

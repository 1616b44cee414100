//! The requests that have been read, and wait for their turn.

use std::collections::VecDeque;

use rmcp::model::{ClientJsonRpcMessage, RequestId};

use crate::mcp::incoming::request_id;

/// Input is read on while requests wait, so that cancellations are heard, but only this far.
const MAX_WAITING_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct WaitingRequests {
    /// Oldest first.
    requests: VecDeque<WaitingRequest>,
    bytes: usize,
}

struct WaitingRequest {
    message: ClientJsonRpcMessage,
    /// As it was sent.
    bytes: usize,
}

impl WaitingRequests {
    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    pub fn has_room(&self) -> bool {
        self.bytes < MAX_WAITING_BYTES
    }

    pub fn push(&mut self, message: ClientJsonRpcMessage, bytes: usize) {
        self.bytes += bytes;
        self.requests.push_back(WaitingRequest { message, bytes });
    }

    pub fn take_oldest(&mut self) -> Option<ClientJsonRpcMessage> {
        self.take_at(0)
    }

    /// Drops the request with this id, if it still waits.
    pub fn cancel(&mut self, id: &RequestId) {
        let has_id = |waiting: &WaitingRequest| request_id(&waiting.message) == Some(id);
        if let Some(index) = self.requests.iter().position(has_id) {
            self.take_at(index);
        }
    }

    fn take_at(&mut self, index: usize) -> Option<ClientJsonRpcMessage> {
        let request = self.requests.remove(index)?;
        self.bytes -= request.bytes;
        Some(request.message)
    }
}

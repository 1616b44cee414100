//! Holds back the replies to a batch until all are there, since they go out as one array.

use std::collections::HashSet;

use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Serialize;

/// One line of stdout.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Outgoing {
    Single(Box<ServerJsonRpcMessage>),
    Batch(Vec<ServerJsonRpcMessage>),
}

#[derive(Default)]
pub struct OpenBatch {
    pub awaited: HashSet<RequestId>,
    pub replies: Vec<ServerJsonRpcMessage>,
}

/// Each method returns what is then ready to be written, if anything is.
#[derive(Default)]
pub struct BatchReplies {
    open: Vec<OpenBatch>,
}

impl BatchReplies {
    pub fn open(&mut self, batch: OpenBatch) -> Option<Outgoing> {
        self.open.push(batch);
        self.close_if_complete(self.open.len() - 1)
    }

    /// Takes any message of the server's. One that answers no batch is ready at once.
    pub fn route(&mut self, message: ServerJsonRpcMessage) -> Option<Outgoing> {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let Some(index) = id.and_then(|id| self.stop_awaiting(id)) else {
            return Some(Outgoing::Single(Box::new(message)));
        };
        self.open[index].replies.push(message);
        self.close_if_complete(index)
    }

    /// A cancelled request gets no reply, so its batch must not wait for one.
    pub fn cancel(&mut self, id: &RequestId) -> Option<Outgoing> {
        let index = self.stop_awaiting(id)?;
        self.close_if_complete(index)
    }

    /// Returns the index of the batch that awaited `id`.
    fn stop_awaiting(&mut self, id: &RequestId) -> Option<usize> {
        self.open
            .iter_mut()
            .position(|batch| batch.awaited.remove(id))
    }

    fn close_if_complete(&mut self, index: usize) -> Option<Outgoing> {
        if !self.open[index].awaited.is_empty() {
            return None;
        }
        let replies = self.open.swap_remove(index).replies;
        // JSON-RPC allows no empty array.
        (!replies.is_empty()).then_some(Outgoing::Batch(replies))
    }
}

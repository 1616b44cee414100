//! Passes messages between the pipes and rmcp.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioWriter, stdio_pipes};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;

use super::batch_replies::{BatchReplies, OpenBatch, Outgoing};
use super::lines::{InputLine, LineReader};
use super::waiting::WaitingRequests;
use crate::mcp::batch::{self, BatchMember};
use crate::mcp::handler::Handler;
use crate::mcp::incoming::{Incoming, request_id};
use crate::mcp::shutdown::Shutdown;
use crate::mcp::turn::{RequestTurn, TurnQueue, needs_turn};
use crate::model::{Error, Result};
use crate::serving;
use crate::tools::ServerOptions;

/// Serves one client on stdin and stdout, until stdin ends and every call is answered.
pub fn serve_stdio(options: ServerOptions) -> Result<()> {
    serving::run(async {
        let shutdown = Shutdown::default();
        let handler = Handler::new(Arc::new(options), shutdown.clone());
        match handler.serve(StdioTransport::new(shutdown)).await {
            Ok(service) => {
                service.waiting().await.map_err(Error::internal)?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::invalid(format!(
                "The client did not begin as MCP asks: {cause}"
            ))),
        }
    })
}

/// `receive` may be cancelled at any await, so all its progress is kept in these fields.
struct StdioTransport {
    input: LineReader,
    output: Arc<Mutex<StdioWriter>>,
    shutdown: Shutdown,
    turns: TurnQueue,
    waiting: WaitingRequests,
    /// Messages that need no turn.
    ready: VecDeque<ClientJsonRpcMessage>,
    batch_replies: BatchReplies,
    takes_batches: bool,
    has_input_ended: bool,
}

impl StdioTransport {
    fn new(shutdown: Shutdown) -> Self {
        let (input, output) = stdio_pipes();
        Self {
            input: LineReader::new(input),
            output: Arc::new(Mutex::new(output)),
            shutdown,
            turns: TurnQueue::new(),
            waiting: WaitingRequests::default(),
            ready: VecDeque::new(),
            batch_replies: BatchReplies::default(),
            takes_batches: false,
            has_input_ended: false,
        }
    }

    fn accept_line(&mut self, line: InputLine) {
        match line.into_json() {
            Err(rejection) => self.accept(*rejection, 0),
            Ok(json) if json.is_empty() => {}
            Ok(json) if batch::is_batch(&json) => {
                if let Err(error) = self.accept_batch(&json) {
                    self.reject(error, None);
                }
            }
            Ok(json) => self.accept(Incoming::parse(&json), json.len()),
        }
    }

    fn accept(&mut self, incoming: Incoming, bytes: usize) {
        match incoming {
            Incoming::Message(message) => self.enqueue(*message, bytes),
            Incoming::Rejected { error, id } => self.reject(error, id),
            Incoming::Ignored => {}
        }
    }

    fn accept_batch(&mut self, json: &[u8]) -> Result<(), ErrorData> {
        let members = batch::members_of(json)?;
        if !self.takes_batches {
            return Err(batch::wrong_version_error());
        }
        let mut batch = OpenBatch::default();
        let mut messages = Vec::new();
        for BatchMember { json, incoming } in members {
            match incoming {
                Incoming::Message(message) => {
                    batch.awaited.extend(request_id(&message).cloned());
                    messages.push((message, json.len()));
                }
                Incoming::Rejected { error, id } => {
                    batch.replies.push(ServerJsonRpcMessage::error(error, id));
                }
                Incoming::Ignored => {}
            }
        }
        // It is opened first, because one of its messages may cancel another.
        if let Some(replies) = self.batch_replies.open(batch) {
            self.write_in_background(replies);
        }
        for (message, bytes) in messages {
            self.enqueue(*message, bytes);
        }
        Ok(())
    }

    fn enqueue(&mut self, message: ClientJsonRpcMessage, bytes: usize) {
        if let Some(id) = cancelled_id(&message) {
            self.waiting.cancel(id);
            if let Some(replies) = self.batch_replies.cancel(id) {
                self.write_in_background(replies);
            }
        }
        match &message {
            JsonRpcMessage::Request(request) if needs_turn(&request.request) => {
                self.waiting.push(message, bytes);
            }
            _ => self.ready.push_back(message),
        }
    }

    fn start_oldest(&mut self, turn: RequestTurn) -> Option<ClientJsonRpcMessage> {
        let mut message = self.waiting.take_oldest()?;
        if let JsonRpcMessage::Request(request) = &mut message {
            request.request.extensions_mut().insert(turn);
        }
        Some(message)
    }

    fn reject(&self, error: ErrorData, id: Option<RequestId>) {
        let reply = ServerJsonRpcMessage::error(error, id);
        self.write_in_background(Outgoing::Single(Box::new(reply)));
    }

    /// Writes without holding up reading. The server does not end before it is written.
    fn write_in_background(&self, outgoing: Outgoing) {
        let output = self.output.clone();
        let in_flight = self.turns.mark_in_flight();
        tokio::spawn(async move {
            let _in_flight = in_flight;
            write_line(&output, outgoing).await
        });
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Response(response) = &message
            && let ServerResult::InitializeResult(agreed) = &response.result
        {
            self.takes_batches = batch::version_has_batches(agreed.protocol_version.as_str());
        }
        let outgoing = self.batch_replies.route(message);
        let output = self.output.clone();
        async move {
            match outgoing {
                Some(outgoing) => write_line(&output, outgoing).await,
                None => Ok(()),
            }
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.ready.pop_front() {
                return Some(message);
            }
            let may_read = !self.has_input_ended && self.waiting.has_room();
            tokio::select! {
                biased;
                turn = self.turns.next_turn(), if !self.waiting.is_empty() => {
                    return self.start_oldest(turn);
                }
                line = self.input.next_line(), if may_read => match line {
                    Some(line) => self.accept_line(line),
                    None => {
                        self.has_input_ended = true;
                        self.shutdown.begin();
                    }
                },
                else => break,
            }
        }
        // rmcp gives calls only five seconds once it hears that input has ended.
        self.turns.wait_until_idle().await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}

/// Returns the id of the request that a message cancels, if it is a cancellation.
fn cancelled_id(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    if let JsonRpcMessage::Notification(message) = message
        && let ClientNotification::CancelledNotification(cancellation) = &message.notification
    {
        return cancellation.params.request_id.as_ref();
    }
    None
}

async fn write_line(output: &Mutex<StdioWriter>, outgoing: Outgoing) -> io::Result<()> {
    let mut line = serde_json::to_vec(&outgoing)?;
    line.push(b'\n');
    let mut output = output.lock().await;
    output.write_all(&line).await?;
    output.flush().await
}

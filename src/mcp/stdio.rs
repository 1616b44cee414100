//! The stdio transport. Unlike rmcp's own, it keeps requests in order, and answers each request
//! that it cannot parse.

use std::sync::Arc;
use std::{io, mem};

use rmcp::model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;

use super::handler::Handler;
use super::runtime;
use super::stdio_line::{Incoming, MAX_LINE_BYTES, parse_line, reject_long_line};
use super::turn::{TurnQueue, needs_turn};
use crate::model::{Error, Result};
use crate::tools::ServerOptions;

/// How much of each end of a line that is too long is kept, to find its id.
const KEPT_END_BYTES: usize = 256;

/// Serves one client on stdin and stdout, until stdin ends and every call is answered.
pub fn serve_stdio(options: ServerOptions) -> Result<()> {
    runtime::run(async {
        let handler = Handler::new(Arc::new(options));
        match handler.serve(StdioTransport::new()).await {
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

struct StdioTransport {
    input: BufReader<StdioReader>,
    output: Arc<Mutex<StdioWriter>>,
    turns: TurnQueue,
    // `receive` may be cancelled at any await, so all its progress is kept in the fields below.
    line: Vec<u8>,
    is_line_too_long: bool,
    /// A message that has been read, and waits for its turn.
    pending: Option<ClientJsonRpcMessage>,
}

impl StdioTransport {
    fn new() -> Self {
        let (input, output) = stdio_pipes();
        Self {
            input: BufReader::with_capacity(64 << 10, input),
            output: Arc::new(Mutex::new(output)),
            turns: TurnQueue::new(),
            line: Vec::new(),
            is_line_too_long: false,
            pending: None,
        }
    }

    /// Fills `self.line`, and returns whether there was a line. The last needs no line end.
    async fn read_line(&mut self) -> bool {
        loop {
            let chunk = self.input.fill_buf().await.unwrap_or_default();
            if chunk.is_empty() {
                return !self.line.is_empty();
            }
            let newline = chunk.iter().position(|byte| *byte == b'\n');
            let length = newline.map_or(chunk.len(), |index| index + 1);
            self.line.extend_from_slice(&chunk[..length]);
            self.input.consume(length);
            self.is_line_too_long |= self.line.len() > MAX_LINE_BYTES;
            if self.is_line_too_long {
                let middle = KEPT_END_BYTES..self.line.len() - KEPT_END_BYTES;
                self.line.drain(middle);
            }
            if newline.is_some() {
                return true;
            }
        }
    }

    /// Returns the next message for rmcp, or `None` at the end of input.
    async fn read_message(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.read_line().await {
            let line = mem::take(&mut self.line);
            let is_too_long = mem::take(&mut self.is_line_too_long);
            let incoming = if is_too_long {
                reject_long_line(&line)
            } else {
                parse_line(&line)
            };
            match incoming {
                Incoming::Message(message) => return Some(*message),
                Incoming::Rejected { error, id } => {
                    self.send_in_background(ServerJsonRpcMessage::error(error, id));
                }
                Incoming::Ignored => {}
            }
        }
        None
    }

    /// Sends a reply without holding up reading. The server does not end before it is sent.
    fn send_in_background(&mut self, reply: ServerJsonRpcMessage) {
        let sending = self.send(reply);
        let in_flight = self.turns.mark_in_flight();
        tokio::spawn(async move {
            let _in_flight = in_flight;
            sending.await
        });
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        item: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let output = self.output.clone();
        async move {
            let mut line = serde_json::to_vec(&item)?;
            line.push(b'\n');
            let mut output = output.lock().await;
            output.write_all(&line).await?;
            output.flush().await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if self.pending.is_none() {
            self.pending = self.read_message().await;
        }
        let Some(message) = &mut self.pending else {
            // rmcp gives calls only five seconds once it hears that input has ended.
            self.turns.wait_until_idle().await;
            return None;
        };
        if let JsonRpcMessage::Request(message) = message
            && needs_turn(&message.request)
        {
            let turn = self.turns.next_turn().await;
            message.request.extensions_mut().insert(turn);
        }
        self.pending.take()
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}

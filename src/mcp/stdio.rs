//! The stdio transport. rmcp runs each request in a task of its own, so order is kept here, where
//! messages are still read one by one: a call is handed on only when the one before has had its
//! turn. Unlike rmcp's own transport, it also answers each request that it cannot parse.

use std::io;
use std::sync::{Arc, LazyLock, Mutex};

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{OwnedRwLockReadGuard, OwnedSemaphorePermit, RwLock, Semaphore};

use super::malformed::{self, CALL_TOOL, ParseFailure, RequestHead};
use crate::model::{Error, locked};
use crate::tools::Outcome;

const MAX_LINE_BYTES: usize = 16 << 20;
/// How much of each end of a longer line is kept, to find its id.
const END_BYTES: usize = 256;

/// Travels with a request. A request that rmcp turns away drops it, which passes the turn on.
#[derive(Clone)]
pub struct Turn(Arc<Held>);

struct Held {
    turn: Mutex<Option<OwnedSemaphorePermit>>,
    _in_flight: OwnedRwLockReadGuard<()>,
}

impl Turn {
    pub fn pass_on(&self) {
        locked(&self.0.turn).take();
    }
}

pub struct Stdio {
    input: BufReader<StdioReader>,
    output: Arc<tokio::sync::Mutex<StdioWriter>>,
    // `receive` may be cancelled at any await, so all its progress is kept here.
    line: Vec<u8>,
    is_too_long: bool,
    waiting: Option<ClientJsonRpcMessage>,
    turn: Arc<Semaphore>,
    in_flight: Arc<RwLock<()>>,
}

impl Stdio {
    pub fn new() -> Self {
        let (input, output) = stdio_pipes();
        Self {
            input: BufReader::with_capacity(64 << 10, input),
            output: Arc::new(output.into()),
            line: Vec::new(),
            is_too_long: false,
            waiting: None,
            turn: Arc::new(Semaphore::new(1)),
            in_flight: Arc::default(),
        }
    }

    /// Fills `line`. Says whether there was one; the last needs no line end.
    async fn read_line(&mut self) -> bool {
        loop {
            let chunk = self.input.fill_buf().await.unwrap_or_default();
            if chunk.is_empty() {
                return !self.line.is_empty();
            }
            let end = chunk.iter().position(|byte| *byte == b'\n');
            let length = end.map_or(chunk.len(), |at| at + 1);
            self.line.extend_from_slice(&chunk[..length]);
            self.input.consume(length);
            self.is_too_long |= self.line.len() > MAX_LINE_BYTES;
            if self.is_too_long {
                self.line.drain(END_BYTES..self.line.len() - END_BYTES);
            }
            if end.is_some() {
                return true;
            }
        }
    }

    /// `None` at the end of input.
    async fn read_message(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.read_line().await {
            let line = std::mem::take(&mut self.line);
            let line = line
                .strip_prefix("\u{FEFF}".as_bytes())
                .unwrap_or(&line)
                .trim_ascii();
            let read = match std::mem::take(&mut self.is_too_long) {
                true => Err(too_long(line)),
                false if line.is_empty() => continue,
                false => parse(line),
            };
            match read {
                Ok(message) => return Some(message),
                Err(None) => {}
                Err(Some(answer)) => {
                    let (sending, in_flight) =
                        (self.send(*answer), self.in_flight.clone().try_read_owned());
                    tokio::spawn(async move { (sending.await, in_flight) });
                }
            }
        }
        None
    }
}

impl Transport<RoleServer> for Stdio {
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
        if self.waiting.is_none() {
            self.waiting = self.read_message().await;
        }
        match &mut self.waiting {
            // rmcp gives calls only five seconds once it hears that input has ended.
            None => drop(self.in_flight.write().await),
            Some(JsonRpcMessage::Request(message)) if takes_a_turn(&message.request) => {
                let turn = Mutex::new(self.turn.clone().acquire_owned().await.ok());
                let _in_flight = self.in_flight.clone().read_owned().await;
                message
                    .request
                    .extensions_mut()
                    .insert(Turn(Arc::new(Held { turn, _in_flight })));
            }
            Some(_) => {}
        }
        self.waiting.take()
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}

fn takes_a_turn(request: &ClientRequest) -> bool {
    matches!(
        request,
        ClientRequest::CallToolRequest(_)
            | ClientRequest::ReadResourceRequest(_)
            | ClientRequest::ListResourcesRequest(_)
            | ClientRequest::SubscribeRequest(_)
            | ClientRequest::UnsubscribeRequest(_)
    )
}

/// What to say to a line that is not handed on: nothing, if it was a notification.
type Answer = Option<Box<ServerJsonRpcMessage>>;

fn parse(line: &[u8]) -> Result<ClientJsonRpcMessage, Answer> {
    let ParseFailure { cause, refusal } = match malformed::parse(line) {
        Ok(message) => return Ok(message),
        Err(unread) => unread,
    };
    let answer = |error, id| Some(Box::new(ServerJsonRpcMessage::error(error, id)));
    let invalid = ErrorData::invalid_request(format!("This is no JSON-RPC request: {cause}"), None);
    let outline = match serde_json::from_slice::<RequestHead>(line) {
        Ok(outline) if outline.is_notification() => return Err(None),
        Ok(outline) => outline,
        Err(cause) if cause.is_data() => return Err(answer(invalid, id_near_an_end(line))),
        Err(cause) => {
            return Err(answer(
                ErrorData::parse_error(cause.to_string(), None),
                None,
            ));
        }
    };
    let call = outline
        .bare_request(CALL_TOOL)
        .zip(refusal)
        .and_then(|(bare, refusal)| {
            let mut message: ClientJsonRpcMessage = serde_json::from_value(bare).ok()?;
            message.insert_extension(refusal);
            Some(message)
        });
    call.ok_or_else(|| answer(invalid, outline.id))
}

fn too_long(ends: &[u8]) -> Answer {
    let error = Error::limit(format!(
        "A request may have {} MiB. Send less at a time.",
        MAX_LINE_BYTES >> 20
    ));
    let message = format!("{}: {error}", error.code);
    let error = ErrorData::invalid_request(message, Some(Outcome::failure(&error).body));
    Some(Box::new(ServerJsonRpcMessage::error(
        error,
        id_near_an_end(ends),
    )))
}

/// Clients put the id before the parameters, or last of all.
fn id_near_an_end(line: &[u8]) -> Option<RequestId> {
    static ID: LazyLock<Option<regex::bytes::Regex>> = LazyLock::new(|| {
        let id = r#""id"\s*:\s*(-?[0-9]+|"[^"\\]*")"#;
        regex::bytes::Regex::new(&format!(r"(?-u)^\{{[^{{]*?{id}|{id}[^}}]*\}}$")).ok()
    });
    let found = ID.as_ref()?.captures(line)?;
    serde_json::from_slice(found.get(1).or(found.get(2))?.as_bytes()).ok()
}

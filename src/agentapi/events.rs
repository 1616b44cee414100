//! Listening to `/events` for a while, and keeping what fits a reply.

use std::io::Read;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::AgentApiClient;
use super::failure::RequestFailure;
use super::messages::{AgentStatus, MAX_TEXT_CHARS, MessageRole, fitting_bytes};
use super::route::Route;
use super::sse::{Decoder, Frame};
use crate::model::{Result, excerpt, word_enum};

/// Of one event on the wire.
const MAX_EVENT_BYTES: usize = 4 << 20;
/// Of one kept event, as JSON: its text, and 500 for all else.
const MAX_EVENT_CHARS: usize = MAX_TEXT_CHARS + 500;
/// Of all kept events, as JSON. The rest of a reply is left for warnings.
const MAX_KEPT_CHARS: usize = 33_000;
const MAX_ERROR_CHARS: usize = 2_000;

word_enum!(
    /// Why listening stopped.
    End { Timeout = "timeout", Disconnected = "disconnected" }
);
word_enum!(Level { Warning = "warning", Error = "error" });

#[derive(Serialize)]
#[serde(tag = "event", content = "data", rename_all = "snake_case")]
pub enum AgentEvent {
    MessageUpdate(MessageUpdate),
    StatusChange(AgentStatus),
    AgentError(AgentError),
}

#[derive(Deserialize, Serialize)]
pub struct MessageUpdate {
    id: i64,
    role: MessageRole,
    message: String,
    time: String,
    /// How much was cut from the start of `message`.
    #[serde(
        rename = "omittedChars",
        skip_deserializing,
        skip_serializing_if = "Option::is_none"
    )]
    omitted_chars: Option<usize>,
}

#[derive(Deserialize, Serialize)]
pub struct AgentError {
    message: String,
    level: Level,
    time: String,
}

impl AgentEvent {
    /// Reads an event, and shortens its text to fit a reply. Returns `None` for one that is too
    /// long, malformed or of an unknown kind.
    fn parse(frame: Frame) -> Option<Self> {
        let Frame::Whole { name, data } = frame else {
            return None;
        };
        match name.as_str() {
            "message_update" => {
                let mut update: MessageUpdate = serde_json::from_str(&data).ok()?;
                update.keep_tail();
                Some(Self::MessageUpdate(update))
            }
            "status_change" => serde_json::from_str(&data).ok().map(Self::StatusChange),
            "agent_error" => {
                let mut error: AgentError = serde_json::from_str(&data).ok()?;
                if error.message.len() > MAX_ERROR_CHARS {
                    error.message = excerpt(&error.message, MAX_ERROR_CHARS);
                }
                Some(Self::AgentError(error))
            }
            _ => None,
        }
    }

    fn message_id(&self) -> Option<i64> {
        match self {
            Self::MessageUpdate(update) => Some(update.id),
            _ => None,
        }
    }

    fn is_message(&self) -> bool {
        matches!(self, Self::MessageUpdate(_))
    }

    fn is_status(&self) -> bool {
        matches!(self, Self::StatusChange(_))
    }
}

impl MessageUpdate {
    /// Cuts a long message from the start, since a terminal's newest output is at the end.
    fn keep_tail(&mut self) {
        let tail_bytes = fitting_bytes(self.message.chars().rev(), MAX_TEXT_CHARS);
        let (head, tail) = self.message.split_at(self.message.len() - tail_bytes);
        if !head.is_empty() {
            self.omitted_chars = Some(head.chars().count());
            self.message = tail.into();
        }
    }
}

/// The events that fit a reply, and counts of the rest.
#[derive(Default)]
pub struct EventBuffer {
    /// In the order of their arrival.
    kept: Vec<SizedEvent>,
    /// Events that gave way to newer ones.
    pub omitted: usize,
    /// Events that were too long, malformed or of an unknown kind.
    pub skipped: usize,
}

struct SizedEvent {
    event: AgentEvent,
    /// As JSON, with the comma after it.
    chars: usize,
}

impl SizedEvent {
    fn new(event: AgentEvent) -> Self {
        let chars = json!(event).to_string().chars().count() + 1;
        Self { event, chars }
    }
}

impl EventBuffer {
    pub fn events(&self) -> Vec<&AgentEvent> {
        self.kept.iter().map(|kept| &kept.event).collect()
    }

    /// Adds an event, in place of any earlier update of the same message, and makes room for it.
    fn add(&mut self, frame: Frame) {
        let new = match AgentEvent::parse(frame).map(SizedEvent::new) {
            Some(new) if new.chars <= MAX_EVENT_CHARS => new,
            _ => {
                self.skipped += 1;
                return;
            }
        };
        if let Some(id) = new.event.message_id() {
            self.kept.retain(|kept| kept.event.message_id() != Some(id));
        }
        self.kept.push(new);
        while self.kept_chars() > MAX_KEPT_CHARS {
            self.kept.remove(self.index_to_evict());
            self.omitted += 1;
        }
    }

    fn kept_chars(&self) -> usize {
        self.kept.iter().map(|kept| kept.chars).sum()
    }

    /// Picks the oldest event but for the latest message and status, which a run of errors must
    /// not push out.
    fn index_to_evict(&self) -> usize {
        let latest_message = self.kept.iter().rposition(|kept| kept.event.is_message());
        let latest_status = self.kept.iter().rposition(|kept| kept.event.is_status());
        (0..self.kept.len())
            .find(|&index| Some(index) != latest_message && Some(index) != latest_status)
            .unwrap_or(0)
    }

    /// Adds the events of `stream` until it ends or the deadline passes.
    fn fill(&mut self, mut stream: impl Read, deadline: Instant) -> End {
        let mut decoder = Decoder::new(MAX_EVENT_BYTES);
        let mut chunk = [0; 16 << 10];
        while Instant::now() < deadline {
            let length = match stream.read(&mut chunk).map_err(ureq::Error::from) {
                Err(ureq::Error::Timeout(_)) => break,
                Ok(0) | Err(_) => return End::Disconnected,
                Ok(length) => length,
            };
            for byte in &chunk[..length] {
                if let Some(frame) = decoder.push(*byte) {
                    self.add(frame);
                }
            }
        }
        End::Timeout
    }
}

impl AgentApiClient<'_> {
    /// Collects events for `duration`. Once the stream has begun, a break in it loses none of them.
    pub fn listen(&self, duration: Duration) -> Result<(EventBuffer, End)> {
        let deadline = Instant::now() + duration;
        self.request(&Route::get("/events"), duration, |response| {
            let mime_type = response.body().mime_type().unwrap_or("no content type");
            if !mime_type.eq_ignore_ascii_case("text/event-stream") {
                let cause = format!("{mime_type} in place of an event stream");
                return Err(RequestFailure::Unexpected(cause));
            }
            let mut events = EventBuffer::default();
            let end = events.fill(response.into_body().into_reader(), deadline);
            Ok((events, end))
        })
    }
}

//! Listening to `/events` for a while, and keeping what fits a reply.

use std::io::Read;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{AgentApiClient, Route};
use super::failure::Failure;
use super::messages::{Role, Status, TEXT_CHARS, fitting_bytes};
use super::sse::{Decoder, Frame};
use crate::model::{Result, excerpt, word_enum};

const EVENT_BYTES: usize = 4 << 20;
/// Of all kept events, as JSON. The rest of a reply is left for warnings.
const KEPT_CHARS: usize = 33_000;
const ERROR_CHARS: usize = 2_000;
/// What an event may hold beside its text.
const FRAME_CHARS: usize = 500;

word_enum!(End { Timeout = "timeout", Disconnected = "disconnected" });
word_enum!(Level { Warning = "warning", Error = "error" });

#[derive(Serialize)]
#[serde(tag = "event", content = "data", rename_all = "snake_case")]
pub enum Event {
    MessageUpdate(Update),
    StatusChange(Status),
    AgentError(AgentError),
}

#[derive(Deserialize, Serialize)]
pub struct Update {
    id: i64,
    role: Role,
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

impl Event {
    fn parse(name: &str, data: &str) -> Option<Self> {
        use serde_json::from_str;
        match name {
            "message_update" => Some(Self::MessageUpdate(from_str::<Update>(data).ok()?.tail())),
            "status_change" => from_str(data).ok().map(Self::StatusChange),
            "agent_error" => {
                let mut error: AgentError = from_str(data).ok()?;
                if error.message.len() > ERROR_CHARS {
                    error.message = excerpt(&error.message, ERROR_CHARS);
                }
                Some(Self::AgentError(error))
            }
            _ => None,
        }
    }

    fn message_id(&self) -> Option<i64> {
        if let Self::MessageUpdate(update) = self {
            Some(update.id)
        } else {
            None
        }
    }

    fn is_status(&self) -> bool {
        matches!(self, Self::StatusChange(_))
    }
}

impl Update {
    /// In a terminal, the end is the news.
    fn tail(mut self) -> Self {
        let cut = self.message.len() - fitting_bytes(self.message.chars().rev(), TEXT_CHARS);
        if cut > 0 {
            self.omitted_chars = Some(self.message[..cut].chars().count());
            self.message = self.message[cut..].into();
        }
        self
    }
}

#[derive(Default)]
pub struct Heard {
    /// In the order of their arrival, each with its size.
    kept: Vec<(Event, usize)>,
    /// Events that gave way to newer ones.
    pub omitted: usize,
    /// Events that were too long, malformed or of an unknown kind.
    pub skipped: usize,
}

impl Heard {
    pub fn events(&self) -> Vec<&Event> {
        self.kept.iter().map(|(event, _)| event).collect()
    }

    fn add(&mut self, frame: Frame) {
        let event = match frame {
            Frame::Whole { name, data } => Event::parse(&name, &data),
            Frame::TooLong => None,
        };
        let sized = event.map(|event| (json!(event).to_string().chars().count() + 1, event));
        let Some((size, event)) = sized.filter(|(size, _)| *size <= TEXT_CHARS + FRAME_CHARS)
        else {
            self.skipped += 1;
            return;
        };
        if let Some(id) = event.message_id() {
            self.kept
                .retain(|(earlier, _)| earlier.message_id() != Some(id));
        }
        self.kept.push((event, size));
        while self.kept.iter().map(|(_, size)| size).sum::<usize>() > KEPT_CHARS {
            self.kept.remove(self.most_dispensable());
            self.omitted += 1;
        }
    }

    /// The oldest event but for the latest message and status, which a run of errors must not
    /// push out.
    fn most_dispensable(&self) -> usize {
        let latest = |is: fn(&Event) -> bool| self.kept.iter().rposition(|(event, _)| is(event));
        let spared = [
            latest(|it| it.message_id().is_some()),
            latest(Event::is_status),
        ];
        (0..self.kept.len())
            .find(|place| !spared.contains(&Some(*place)))
            .unwrap_or(0)
    }
}

impl AgentApiClient<'_> {
    /// Once the stream has begun, nothing that happens to it loses what was heard.
    pub fn listen(&self, duration: Duration) -> Result<(Heard, End)> {
        let deadline = Instant::now() + duration;
        self.exchange(&Route::get("/events"), duration, |response| {
            let kind = response.body().mime_type().unwrap_or("no content type");
            if !kind.eq_ignore_ascii_case("text/event-stream") {
                return Err(Failure::Unexpected(format!(
                    "{kind} in place of an event stream"
                )));
            }
            let mut stream = response.into_body().into_reader();
            let (mut heard, mut decoder) = (Heard::default(), Decoder::new(EVENT_BYTES));
            let mut chunk = [0; 16 << 10];
            while Instant::now() < deadline {
                let length = match stream.read(&mut chunk).map_err(ureq::Error::from) {
                    Err(ureq::Error::Timeout(_)) => break,
                    Ok(0) | Err(_) => return Ok((heard, End::Disconnected)),
                    Ok(length) => length,
                };
                let frames = chunk[..length]
                    .iter()
                    .filter_map(|byte| decoder.push(*byte));
                frames.for_each(|frame| heard.add(frame));
            }
            Ok((heard, End::Timeout))
        })
    }
}

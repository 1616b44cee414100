//! The agent's status and its conversation.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{AgentApiClient, Payload, Route, SHORT_BODY_BYTES};
use crate::model::{Error, Result, word_enum};

const CONVERSATION_BYTES: u64 = 64 << 20;
/// As much of one message, counted as JSON, as leaves room for the rest of a reply.
pub(super) const TEXT_CHARS: usize = 24_000;

word_enum!(Activity { Stable = "stable", Running = "running" });
word_enum!(Role { User = "user", Agent = "agent" });
word_enum!(MessageType { User = "user", Raw = "raw" });

#[derive(Deserialize, Serialize)]
pub struct Status {
    status: Activity,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transport: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Message {
    pub id: i64,
    role: Role,
    content: String,
    time: String,
    /// Set on the pieces of a message that is too long for one reply.
    #[serde(skip_deserializing, flatten)]
    pub piece: Option<Piece>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Piece {
    pub part: usize,
    parts: usize,
}

#[derive(Deserialize, Serialize)]
pub struct Sent {
    pub ok: bool,
}

#[derive(Deserialize)]
struct Conversation {
    messages: Vec<Message>,
}

impl AgentApiClient<'_> {
    pub fn status(&self) -> Result<Status> {
        self.ask(&Route::get("/status"), SHORT_BODY_BYTES)
    }

    /// Oldest first, and each short enough for a reply.
    pub fn messages(&self) -> Result<Vec<Message>> {
        let Conversation { messages } = self.ask(&Route::get("/messages"), CONVERSATION_BYTES)?;
        Ok(messages.into_iter().flat_map(Message::in_pieces).collect())
    }

    pub fn send_message(&self, content: &str, kind: MessageType) -> Result<Sent> {
        // As keystrokes, a lone space or return means something.
        if content.is_empty() || (kind == MessageType::User && content.trim().is_empty()) {
            return Err(Error::invalid(
                "content is empty. Pass the message to send.",
            ));
        }
        let payload = Payload {
            content_type: "application/json".into(),
            bytes: json!({"content": content, "type": kind}).to_string().into(),
            if_in_doubt: match kind {
                MessageType::User => {
                    "The message may have arrived, and was not sent again: look for it with \
                     agent_get_messages before you repeat it."
                }
                MessageType::Raw => {
                    "The keystrokes may have arrived, and were not sent again: look for their \
                     effect with agent_get_messages before you repeat them."
                }
            },
        };
        self.ask(
            &Route {
                path: "/message",
                payload: Some(payload),
            },
            SHORT_BODY_BYTES,
        )
    }
}

impl Message {
    fn in_pieces(self) -> Vec<Self> {
        let (mut texts, mut rest) = (Vec::new(), self.content.as_str());
        while !rest.is_empty() {
            let (text, later) = rest.split_at(fitting_bytes(rest.chars(), TEXT_CHARS));
            texts.push(text);
            rest = later;
        }
        let parts = texts.len();
        if parts <= 1 {
            return vec![self];
        }
        let piece = |(text, part): (&str, usize)| Self {
            content: text.into(),
            time: self.time.clone(),
            piece: Some(Piece { part, parts }),
            ..self
        };
        texts.into_iter().zip(1..).map(piece).collect()
    }
}

/// The length of as many of `chars` as take at most `room` characters in a JSON string.
pub(super) fn fitting_bytes(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let mut taken = 0;
    let fitting = chars.take_while(|it| {
        taken += match it {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            ..' ' => 6,
            _ => 1,
        };
        taken <= room
    });
    fitting.map(char::len_utf8).sum()
}

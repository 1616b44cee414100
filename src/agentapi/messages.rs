//! The agent's status and its conversation.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{AgentApiClient, SHORT_BODY_BYTES};
use super::route::{DoubtAdvice, RequestBody, Route};
use crate::model::{Error, Result, word_enum};

const MAX_CONVERSATION_BYTES: u64 = 64 << 20;
/// As much of one message, counted as JSON, as leaves room for the rest of a reply.
pub(super) const MAX_TEXT_CHARS: usize = 24_000;

word_enum!(Activity { Stable = "stable", Running = "running" });
word_enum!(MessageRole { User = "user", Agent = "agent" });
word_enum!(MessageType { User = "user", Raw = "raw" });

#[derive(Deserialize, Serialize)]
pub struct AgentStatus {
    status: Activity,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transport: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Message {
    pub id: i64,
    role: MessageRole,
    content: String,
    time: String,
    /// Set on the pieces of a message that is too long for one reply.
    #[serde(skip_deserializing, flatten)]
    pub piece: Option<MessagePiece>,
}

#[derive(Clone, Copy, Serialize)]
pub struct MessagePiece {
    /// Counted from 1.
    pub part: usize,
    parts: usize,
}

#[derive(Deserialize, Serialize)]
pub struct Sent {
    pub ok: bool,
}

#[derive(Deserialize)]
struct MessageList {
    messages: Vec<Message>,
}

impl AgentApiClient<'_> {
    pub fn status(&self) -> Result<AgentStatus> {
        self.request_json(&Route::get("/status"), SHORT_BODY_BYTES)
    }

    /// Returns the conversation, oldest first. A message too long for a reply comes in pieces.
    pub fn messages(&self) -> Result<Vec<Message>> {
        let MessageList { messages } =
            self.request_json(&Route::get("/messages"), MAX_CONVERSATION_BYTES)?;
        Ok(messages
            .into_iter()
            .flat_map(Message::into_pieces)
            .collect())
    }

    pub fn send_message(&self, content: &str, kind: MessageType) -> Result<Sent> {
        // As keystrokes, a lone space or return means something.
        if content.is_empty() || (kind == MessageType::User && content.trim().is_empty()) {
            return Err(Error::invalid(
                "content is empty. Pass the message to send.",
            ));
        }
        let payload = RequestBody {
            content_type: "application/json".into(),
            bytes: json!({"content": content, "type": kind}).to_string().into(),
            if_in_doubt: DoubtAdvice::Look(match kind {
                MessageType::User => {
                    "The message may have arrived, and was not sent again. \
                     Before you repeat it, look for it with"
                }
                MessageType::Raw => {
                    "The keystrokes may have arrived, and were not sent again. \
                     Before you repeat them, look for their effect with"
                }
            }),
        };
        self.request_json(&Route::post("/message", payload), SHORT_BODY_BYTES)
    }
}

impl Message {
    /// Splits the message so that each piece fits a reply. One that fits stays as it is.
    fn into_pieces(self) -> Vec<Self> {
        let texts = split_to_fit(&self.content);
        let parts = texts.len();
        if parts <= 1 {
            return vec![self];
        }
        let mut pieces = Vec::new();
        for (part, text) in (1..).zip(texts) {
            pieces.push(Self {
                id: self.id,
                role: self.role,
                content: text.into(),
                time: self.time.clone(),
                piece: Some(MessagePiece { part, parts }),
            });
        }
        pieces
    }
}

fn split_to_fit(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(fitting_bytes(text.chars(), MAX_TEXT_CHARS));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

/// Returns the UTF-8 length of as many of `chars` as take at most `max_chars` in a JSON string.
pub(super) fn fitting_bytes(chars: impl Iterator<Item = char>, max_chars: usize) -> usize {
    let mut json_chars = 0;
    let mut bytes = 0;
    for character in chars {
        json_chars += escaped_len(character);
        if json_chars > max_chars {
            break;
        }
        bytes += character.len_utf8();
    }
    bytes
}

/// Returns at most how many characters JSON needs for this one.
fn escaped_len(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        ..' ' => r"\u0000".len(),
        _ => 1,
    }
}

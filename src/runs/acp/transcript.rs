//! What an agent has said and begun during one prompt.

use std::collections::HashMap;

use agent_client_protocol::v1::schema::{
    ContentBlock, MessageId, SessionUpdate, ToolCallId, ToolCallStatus, ToolCallUpdate,
    ToolCallUpdateFields,
};

/// Far past what may be recorded, so a message that was cut here is refused for its length.
const MESSAGE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Transcript {
    /// Its latest message. Earlier ones are remarks on work in progress.
    pub message: String,
    message_id: Option<MessageId>,
    is_message_over: bool,
    open_calls: HashMap<ToolCallId, ToolCallUpdateFields>,
}

impl Transcript {
    /// Gives the title of a tool call that has just begun.
    pub fn note(&mut self, update: SessionUpdate) -> Option<String> {
        match update {
            SessionUpdate::AgentMessageChunk(chunk) => {
                let ContentBlock::Text(part) = chunk.content else {
                    return None;
                };
                let is_new = self.is_message_over || chunk.message_id != self.message_id;
                if is_new && !part.text.trim().is_empty() {
                    self.message.clear();
                    (self.message_id, self.is_message_over) = (chunk.message_id, false);
                }
                if self.message.len() < MESSAGE_BYTES {
                    self.message += &part.text;
                }
                None
            }
            SessionUpdate::ToolCall(call) => {
                let title = call.title.clone();
                self.is_message_over = true;
                self.track(call.into());
                Some(title)
            }
            SessionUpdate::ToolCallUpdate(update) => {
                self.track(update);
                None
            }
            _ => None,
        }
    }

    fn track(&mut self, update: ToolCallUpdate) {
        let id = update.tool_call_id.clone();
        match update.fields.status {
            Some(ToolCallStatus::Completed | ToolCallStatus::Failed) => self.open_calls.remove(&id),
            _ => self.open_calls.insert(id, self.in_full(update)),
        };
    }

    /// An update, a request for permission too, may leave out what was said of the call before.
    pub fn in_full(&self, update: ToolCallUpdate) -> ToolCallUpdateFields {
        let known = self
            .open_calls
            .get(&update.tool_call_id)
            .cloned()
            .unwrap_or_default();
        let mut call = update.fields;
        call.kind = call.kind.or(known.kind);
        call.title = call.title.or(known.title);
        call.name = call.name.or(known.name);
        call.locations = call.locations.or(known.locations);
        call.raw_input = call.raw_input.or(known.raw_input);
        call
    }
}

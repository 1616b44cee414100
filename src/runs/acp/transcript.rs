//! What an agent has said, and which tool calls it has begun, during one prompt.

use std::collections::HashMap;

use agent_client_protocol::v1::schema::{
    ContentBlock, MessageId, SessionUpdate, ToolCallId, ToolCallStatus, ToolCallUpdate,
    ToolCallUpdateFields,
};

/// Far more than may be recorded, so a message that was cut here is refused for its length.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Transcript {
    /// The latest message. Earlier ones are remarks on work in progress.
    pub message: String,
    message_id: Option<MessageId>,
    is_message_over: bool,
    open_calls: HashMap<ToolCallId, ToolCallUpdateFields>,
}

impl Transcript {
    pub fn record(&mut self, update: SessionUpdate) {
        match update {
            SessionUpdate::AgentMessageChunk(chunk) => {
                if let ContentBlock::Text(content) = chunk.content {
                    self.append_text(chunk.message_id, &content.text);
                }
            }
            SessionUpdate::ToolCall(tool_call) => {
                self.is_message_over = true;
                self.track_tool_call(tool_call.into());
            }
            SessionUpdate::ToolCallUpdate(update) => self.track_tool_call(update),
            _ => {}
        }
    }

    /// Fills in what an update, or a request for permission, leaves out because it was said before.
    pub fn with_known_fields(&self, update: ToolCallUpdate) -> ToolCallUpdateFields {
        let mut fields = update.fields;
        if let Some(known) = self.open_calls.get(&update.tool_call_id).cloned() {
            fields.kind = fields.kind.or(known.kind);
            fields.title = fields.title.or(known.title);
            fields.name = fields.name.or(known.name);
            fields.locations = fields.locations.or(known.locations);
            fields.content = fields.content.or(known.content);
            fields.raw_input = fields.raw_input.or(known.raw_input);
        }
        fields
    }

    fn append_text(&mut self, message_id: Option<MessageId>, text: &str) {
        let is_new_message = self.is_message_over || message_id != self.message_id;
        if is_new_message && !text.trim().is_empty() {
            self.message.clear();
            self.message_id = message_id;
            self.is_message_over = false;
        }
        if self.message.len() < MAX_MESSAGE_BYTES {
            self.message += text;
        }
    }

    fn track_tool_call(&mut self, update: ToolCallUpdate) {
        let id = update.tool_call_id.clone();
        if let Some(ToolCallStatus::Completed | ToolCallStatus::Failed) = update.fields.status {
            self.open_calls.remove(&id);
        } else {
            let fields = self.with_known_fields(update);
            self.open_calls.insert(id, fields);
        }
    }
}

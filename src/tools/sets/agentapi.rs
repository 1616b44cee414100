//! The `agentapi` toolset.

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::agentapi::{AgentApiClient, End, Message, MessageType, Upload};
use crate::model::{Error, Result};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::Pages;
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const DEFAULT_LISTENING_SECONDS: f64 = 30.0;
const MAX_LISTENING_SECONDS: f64 = 600.0;

const fn tool_info(name: &'static str, effect: Effect, description: &'static str) -> ToolInfo {
    ToolInfo::new(name, &[Toolset::AgentApi], effect, description).open_world()
}

fn client<'a>(context: &'a ToolContext) -> Result<AgentApiClient<'a>> {
    AgentApiClient::from_environment(&*context.caller.control)
}

#[derive(Deserialize, JsonSchema)]
pub struct AgentGetStatus {}

impl Tool for AgentGetStatus {
    const INFO: ToolInfo = tool_info(
        "get_status",
        Effect::Reads,
        "Whether the other agent, behind AgentAPI, is stable (ready for a message) or running.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let status = client(context)?.status()?;
        Ok(json!(status).into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AgentGetMessages {}

impl Tool for AgentGetMessages {
    const INFO: ToolInfo = tool_info(
        "agent_get_messages",
        Effect::Reads,
        "Read the conversation with the agent behind AgentAPI, oldest message first.",
    )
    .without_project()
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut messages = client(context)?.messages()?;
        // The first page gets the newest messages.
        messages.reverse();
        let key = |message: &Message| {
            let part = message.piece.map_or(1, |piece| piece.part);
            format!("{}.{part}", message.id)
        };
        let render = |page: &[Message]| {
            let oldest_first: Vec<&Message> = page.iter().rev().collect();
            json!({"messages": oldest_first})
        };
        Ok(Reply::Paged(Pages::new(messages, key, render)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AgentSendMessage {
    content: String,
    /// user (default) is a task for a stable agent; raw is keystrokes (over ACP, a prompt)
    r#type: Option<MessageType>,
}

impl Tool for AgentSendMessage {
    const INFO: ToolInfo = tool_info(
        "agent_send_message",
        Effect::Delegates,
        "Send a message to the agent behind AgentAPI. It returns when the agent starts (over ACP, \
         when it is done). subscribe_events follows the work.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let message_type = self.r#type.unwrap_or(MessageType::User);
        let response = client(context)?.send_message(&self.content, message_type)?;
        if !response.ok {
            context.warn("AgentAPI did not confirm the message. Look with agent_get_messages.");
        }
        Ok(json!(response).into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct UploadFile {
    /// A regular file inside the project, up to 10 MiB
    file_path: String,
}

impl Tool for UploadFile {
    const INFO: ToolInfo = tool_info(
        "upload_file",
        Effect::Adds,
        "Copy a file to the agent behind AgentAPI. Name the returned filePath in a message to it.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let file = Upload::read(upload_root(context)?, &self.file_path)?;
        let response = client(context)?.upload(file)?;
        if !response.ok {
            context.warn("AgentAPI did not confirm the upload. Try it again.");
        }
        Ok(json!(response).into())
    }
}

/// Returns the root of the call's project, which must lie within the project that is served.
/// A call can name any folder as its project, so without this check every file could be uploaded.
fn upload_root<'a>(context: &'a ToolContext) -> Result<&'a Path> {
    let root = context.call()?.root();
    if let Ok(served) = context.caller.options.open_call()
        && root.starts_with(served.root())
    {
        return Ok(root);
    }
    Err(Error::denied(
        "Files are uploaded only from the project that agi-mcp was started in. \
         To upload from another, start it with --root.",
    ))
}

#[derive(Deserialize, JsonSchema)]
pub struct SubscribeEvents {
    /// Seconds to listen (default 30, at most 600)
    timeout: Option<f64>,
}

impl Tool for SubscribeEvents {
    const INFO: ToolInfo = tool_info(
        "subscribe_events",
        Effect::Reads,
        "Listen to the agent behind AgentAPI for a while, then return its status changes, errors \
         and the latest text of each message.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let seconds = self.timeout.unwrap_or(DEFAULT_LISTENING_SECONDS);
        if seconds <= 0.0 || seconds > MAX_LISTENING_SECONDS {
            return Err(Error::invalid(format!(
                "timeout is in seconds, above 0 and at most {MAX_LISTENING_SECONDS}."
            )));
        }
        let (received, end) = client(context)?.listen(Duration::from_secs_f64(seconds))?;
        if end == End::Disconnected {
            context.warn("The stream ended early. Call again: AgentAPI replays the conversation.");
        }
        if received.skipped > 0 {
            context.warn(format!(
                "Skipped events that were too long or unknown: {}.",
                received.skipped
            ));
        }
        let mut fields = json!({"events": received.events(), "ended": end});
        if received.omitted > 0 {
            fields["truncated"] = true.into();
            fields["omitted"] = received.omitted.into();
            context.warn("Older events are left out. agent_get_messages has every message.");
        }
        Ok(fields.into())
    }
}

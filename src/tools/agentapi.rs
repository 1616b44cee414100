//! The `agentapi` toolset.

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::ToolContext;
use super::paging::Pages;
use super::reply::Reply;
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::agentapi::{AgentApiClient, End, Message, MessageType, Upload};
use crate::model::{Error, Result};

const DEFAULT_LISTENING_SECONDS: f64 = 30.0;
const MAX_LISTENING_SECONDS: f64 = 600.0;

const fn row(name: &'static str, effect: Effect, description: &'static str) -> ToolInfo {
    ToolInfo::new(name, &[Toolset::AgentApi], effect, description).open_world()
}

fn client<'a>(context: &'a ToolContext) -> Result<AgentApiClient<'a>> {
    AgentApiClient::from_environment(&*context.caller.control)
}

#[derive(Deserialize, JsonSchema)]
pub struct GetStatus {}

impl Tool for GetStatus {
    const INFO: ToolInfo = row(
        "get_status",
        Effect::Reads,
        "Whether the other agent, behind AgentAPI, is stable (ready for a message) or running.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        Ok(json!(client(context)?.status()?).into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetMessages {}

impl Tool for GetMessages {
    const INFO: ToolInfo = row(
        "agent_get_messages",
        Effect::Reads,
        "Read the conversation with the agent behind AgentAPI, oldest message first.",
    )
    .without_project()
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut messages = client(context)?.messages()?;
        messages.reverse();
        let key = |it: &Message| format!("{}.{}", it.id, it.piece.map_or(1, |piece| piece.part));
        let render = |page: &[Message]| json!({"messages": Vec::from_iter(page.iter().rev())});
        Ok(Reply::Paged(Pages::new(messages, key, render)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SendMessage {
    content: String,
    /// user (default) is a task for a stable agent; raw is keystrokes, kept out of the conversation
    r#type: Option<MessageType>,
}

impl Tool for SendMessage {
    const INFO: ToolInfo = row(
        "agent_send_message",
        Effect::Delegates,
        "Send a message to the agent behind AgentAPI. It returns when the agent starts, not when it is done.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let kind = self.r#type.unwrap_or(MessageType::User);
        let sent = client(context)?.send_message(&self.content, kind)?;
        if !sent.ok {
            context.warn("AgentAPI did not confirm the message. Look with agent_get_messages.");
        }
        Ok(json!(sent).into())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct UploadFile {
    /// A regular file inside the project, up to 10 MiB
    file_path: String,
}

impl Tool for UploadFile {
    const INFO: ToolInfo = row(
        "upload_file",
        Effect::Adds,
        "Copy a file to the agent behind AgentAPI. Name the returned filePath in a message to it.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let file = Upload::read(served_root(context)?, &self.file_path)?;
        let uploaded = client(context)?.upload(file)?;
        if !uploaded.ok {
            context.warn("AgentAPI did not confirm the upload. Try it again.");
        }
        Ok(json!(uploaded).into())
    }
}

/// Any folder can be named as a project, which would put every file inside one.
fn served_root<'a>(context: &'a ToolContext) -> Result<&'a Path> {
    let root = context.call()?.root();
    if context
        .caller
        .options
        .open_call()
        .is_ok_and(|served| root.starts_with(served.root()))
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
    const INFO: ToolInfo = row(
        "subscribe_events",
        Effect::Reads,
        "Listen to the agent behind AgentAPI for a while, then return its status changes, errors and the latest text of each message.",
    )
    .without_project();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let seconds = self.timeout.unwrap_or(DEFAULT_LISTENING_SECONDS);
        if seconds <= 0.0 || seconds > MAX_LISTENING_SECONDS {
            return Err(Error::invalid(format!(
                "timeout is in seconds, above 0 and at most {MAX_LISTENING_SECONDS}."
            )));
        }
        let (heard, end) = client(context)?.listen(Duration::from_secs_f64(seconds))?;
        if end == End::Disconnected {
            context.warn("The stream ended early. Call again: AgentAPI replays the conversation.");
        }
        if heard.skipped > 0 {
            context.warn(format!(
                "Skipped events that were too long or unknown: {}.",
                heard.skipped
            ));
        }
        let mut fields = json!({"events": heard.events(), "ended": end});
        if heard.omitted > 0 {
            fields["truncated"] = true.into();
            fields["omitted"] = heard.omitted.into();
            context.warn("Older events are left out. agent_get_messages has every message.");
        }
        Ok(fields.into())
    }
}

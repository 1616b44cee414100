//! OpenCode, which has plugins and no hooks. Our plugin sends the name of its hook as `opencode`,
//! with that hook's own `input` and `output`, and gets `{"context": …}` or
//! `{"refusal": …}` back.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::adapter::Adapter;
use super::arguments::{ToolArguments, has_failed, output_of};
use crate::hook::event::{Moment, StartCause};
use crate::hook::payload::Payload;
use crate::unasked::{ToolCall, ToolResult};

pub struct OpenCode;

impl Adapter for OpenCode {
    fn recognizes(&self, payload: &Payload) -> bool {
        payload.has("opencode")
    }

    fn event_name<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text(&["opencode"])
    }

    /// A subagent has a session of its own, whose first message is its task.
    fn moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        Some(match event_name {
            "session.created" => Moment::Start(StartCause::New),
            "session.compacted" => Moment::Start(StartCause::Compacted),
            "chat.message" => Moment::Prompt(output_of(&payload.get("output")["parts"])),
            "tool.execute.before" => self.before_tool(payload),
            "tool.execute.after" | "tool.execute.error" => self.after_tool(payload),
            _ => return None,
        })
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        let arguments = arguments_of(payload);
        match payload.get("input")["tool"].as_str().unwrap_or_default() {
            "read" | "grep" => arguments.read(),
            "edit" | "multiedit" => arguments.edit(),
            "write" => arguments.write(),
            "apply_patch" | "patch" => arguments.patch(),
            "bash" => arguments.shell(),
            _ => ToolCall::Other,
        }
    }

    fn tool_result(&self, payload: &Payload) -> ToolResult {
        let output = payload.get("output");
        ToolResult {
            output: output_of(output),
            has_failed: has_failed(&output["metadata"]).or(Some(!output["error"].is_null())),
        }
    }

    /// A plugin can add to a tool's output, but a tool that failed has none.
    fn takes_context(&self, moment: &Moment, payload: &Payload) -> bool {
        !matches!(moment, Moment::BeforeTool(_)) && payload.get("output")["error"].is_null()
    }

    fn session<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.get("input")["sessionID"].as_str()
    }

    fn cwd(&self, payload: &Payload) -> Option<PathBuf> {
        let folder = arguments_of(payload).text(&["workdir"]);
        Some(payload.cwd.as_ref()?.join(folder.unwrap_or_default()))
    }

    fn folders(&self, payload: &Payload) -> Vec<PathBuf> {
        payload.cwd.iter().cloned().collect()
    }

    fn refusal(&self, _event_name: &str, reason: &str) -> Value {
        json!({"refusal": reason})
    }

    fn context(&self, _event_name: &str, text: &str) -> Value {
        json!({"context": text})
    }
}

/// They are in `output` before the call, where a plugin may change them.
fn arguments_of(payload: &Payload) -> ToolArguments<'_> {
    ToolArguments(
        payload
            .get("input")
            .get("args")
            .unwrap_or(&payload.get("output")["args"]),
    )
}

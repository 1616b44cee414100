//! Cursor, by its docs. It takes context at the start and after a tool that did not fail.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::adapter::{Adapter, prompt, start};
use super::arguments::{ToolArguments, has_failed, output_of};
use crate::hook::event::Moment;
use crate::hook::payload::Payload;
use crate::shell::Access;
use crate::unasked::{ToolCall, ToolResult};

pub struct Cursor;

impl Adapter for Cursor {
    /// Only its events have names that start in lower case.
    fn recognizes(&self, payload: &Payload) -> bool {
        payload
            .text(&["hook_event_name"])
            .is_some_and(|name| name.starts_with(char::is_lowercase))
    }

    fn moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        Some(match event_name {
            "sessionStart" => start(payload),
            "preCompact" => Moment::Compaction,
            "beforeSubmitPrompt" => prompt(payload),
            "preToolUse" => self.before_tool(payload),
            "postToolUse" | "postToolUseFailure" => self.after_tool(payload),
            _ => return None,
        })
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        let arguments = ToolArguments(payload.get("tool_input"));
        match payload.text(&["tool_name"]).unwrap_or_default() {
            "Read" | "Grep" => arguments.read(),
            "Write" | "Edit" | "StrReplace"
                if arguments.text(&["content", "contents"]).is_none() =>
            {
                arguments.edit()
            }
            "Write" => arguments.write(),
            "Delete" => arguments.on_file(Access::Remove),
            "Shell" => arguments.shell(),
            _ => ToolCall::Other,
        }
    }

    fn tool_result(&self, payload: &Payload) -> ToolResult {
        if let Some(error) = payload.text(&["error_message"]) {
            return ToolResult {
                output: error.into(),
                has_failed: Some(true),
            };
        }
        // It is JSON within a text.
        let given = payload.get("tool_output");
        let parsed: Option<Value> = given
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        let response = parsed
            .as_ref()
            .filter(|parsed| parsed.is_object())
            .unwrap_or(given);
        ToolResult {
            output: output_of(response),
            has_failed: has_failed(response),
        }
    }

    fn takes_context(&self, _moment: &Moment, payload: &Payload) -> bool {
        matches!(
            self.event_name(payload),
            Some("sessionStart" | "postToolUse")
        )
    }

    fn session<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text(&["conversation_id", "session_id"])
    }

    fn cwd(&self, payload: &Payload) -> Option<PathBuf> {
        let of_tool = ToolArguments(payload.get("tool_input")).text(&["working_directory", "cwd"]);
        let folders = [of_tool, payload.cwd.as_deref().and_then(|cwd| cwd.to_str())];
        folders
            .into_iter()
            .flatten()
            .find(|folder| !folder.is_empty())
            .map(native_path)
    }

    fn folders(&self, payload: &Payload) -> Vec<PathBuf> {
        let roots = payload
            .get("workspace_roots")
            .as_array()
            .into_iter()
            .flatten();
        let roots = roots
            .filter_map(Value::as_str)
            .filter(|root| !root.is_empty());
        roots.map(native_path).chain(self.cwd(payload)).collect()
    }

    fn refusal(&self, _event_name: &str, reason: &str) -> Value {
        json!({"permission": "deny", "user_message": reason, "agent_message": reason})
    }

    fn context(&self, _event_name: &str, text: &str) -> Value {
        json!({"additional_context": text})
    }
}

/// On Windows it spells a folder `/c:/Users/…`.
fn native_path(path: &str) -> PathBuf {
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => path[1..].into(),
        _ => path.into(),
    }
}

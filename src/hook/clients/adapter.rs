//! What an adapter does. The defaults are Claude Code's ways, which most clients follow.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::hook::event::{Moment, StartCause};
use crate::hook::payload::Payload;
use crate::unasked::{ToolCall, ToolResult};

pub trait Adapter {
    fn recognizes(&self, payload: &Payload) -> bool;

    fn tool_call(&self, payload: &Payload) -> ToolCall;

    fn tool_result(&self, payload: &Payload) -> ToolResult;

    fn event_name<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text(&["hook_event_name", "hookEventName"])
    }

    fn moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        self.usual_moment(event_name, payload)
    }

    fn usual_moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        Some(match event_name {
            "SessionStart" => start(payload),
            "PreCompact" | "PostCompact" => Moment::Compaction,
            "UserPromptSubmit" => prompt(payload),
            "SubagentStart" => Moment::SubagentStart,
            "PreToolUse" => self.before_tool(payload),
            "PostToolUse" | "PostToolUseFailure" => self.after_tool(payload),
            _ => return None,
        })
    }

    fn before_tool(&self, payload: &Payload) -> Moment {
        Moment::BeforeTool(self.tool_call(payload))
    }

    fn after_tool(&self, payload: &Payload) -> Moment {
        Moment::AfterTool(self.tool_call(payload), self.tool_result(payload))
    }

    fn takes_context(&self, _moment: &Moment, _payload: &Payload) -> bool {
        true
    }

    fn session<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text(&["session_id", "sessionId"])
    }

    fn cwd(&self, payload: &Payload) -> Option<PathBuf> {
        payload
            .cwd
            .clone()
            .filter(|cwd| !cwd.as_os_str().is_empty())
    }

    fn folders(&self, payload: &Payload) -> Vec<PathBuf> {
        self.cwd(payload).into_iter().collect()
    }

    fn may_read_top_level(&self, _payload: &Payload) -> bool {
        false
    }

    /// Gemini CLI takes only this form, and lets a call with a `permissionDecision` run.
    fn refusal(&self, _event_name: &str, reason: &str) -> Value {
        json!({"decision": "block", "reason": reason})
    }

    fn context(&self, event_name: &str, text: &str) -> Value {
        json!({"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}})
    }
}

pub fn start(payload: &Payload) -> Moment {
    Moment::Start(match payload.text(&["source"]) {
        Some("resume") => StartCause::Resumed,
        Some("compact" | "compress") => StartCause::Compacted,
        _ => StartCause::New,
    })
}

pub fn prompt(payload: &Payload) -> Moment {
    Moment::Prompt(payload.text(&["prompt"]).unwrap_or_default().into())
}

/// Returns whether the client keeps its transcripts below a folder of this name.
pub fn has_transcript_in(payload: &Payload, folder: &str) -> bool {
    let path = payload.text(&["transcript_path"]).unwrap_or_default();
    path.split(['/', '\\']).any(|name| name == folder)
}

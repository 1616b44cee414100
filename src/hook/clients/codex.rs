//! Codex. It reads through the shell and edits by patch, and gives no exit code.

use super::adapter::{Adapter, has_transcript_in};
use super::arguments::{ToolArguments, has_failed, output_of};
use crate::hook::payload::Payload;
use crate::unasked::{ToolCall, ToolResult};

pub struct Codex;

impl Adapter for Codex {
    /// Its start has no `turn_id`, and its home may have any name.
    fn recognizes(&self, payload: &Payload) -> bool {
        let transcript = payload.text(&["transcript_path"]).unwrap_or_default();
        let name = transcript.rsplit(['/', '\\']).next().unwrap_or_default();
        payload.has("turn_id")
            || name.starts_with("rollout-")
            || has_transcript_in(payload, ".codex")
            || (payload.text(&["tool_name"]) == Some("apply_patch") && !payload.has("timestamp"))
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        let arguments = ToolArguments(payload.get("tool_input"));
        match payload.text(&["tool_name"]).unwrap_or_default() {
            "Bash" | "shell" | "shell_command" | "exec_command" => arguments.shell(),
            "apply_patch" => arguments.patch(),
            "view_image" => arguments.read(),
            name if name.ends_with("spawn_agent") => arguments.subagent(),
            _ => ToolCall::Other,
        }
    }

    fn tool_result(&self, payload: &Payload) -> ToolResult {
        let response = payload.get("tool_response");
        ToolResult {
            output: output_of(response),
            has_failed: has_failed(response),
        }
    }
}

//! Claude Code.

use std::path::PathBuf;

use super::adapter::Adapter;
use super::arguments::{ToolArguments, has_failed, output_of};
use crate::hook::payload::Payload;
use crate::store::path_from;
use crate::unasked::{ToolCall, ToolResult};

pub struct Claude;

impl Adapter for Claude {
    fn recognizes(&self, payload: &Payload) -> bool {
        self.event_name(payload).is_some()
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        let arguments = ToolArguments(payload.get("tool_input"));
        match payload.text(&["tool_name"]).unwrap_or_default() {
            "Read" | "Grep" => arguments.read(),
            "Edit" | "MultiEdit" => arguments.edit(),
            "Write" => arguments.write(),
            "NotebookEdit" => arguments.insert("new_source"),
            "Bash" | "PowerShell" => arguments.shell(),
            "Agent" | "Task" => arguments.subagent(),
            _ => ToolCall::Other,
        }
    }

    /// A failure comes as an event of its own.
    fn tool_result(&self, payload: &Payload) -> ToolResult {
        if let Some(error) = payload.text(&["error"]) {
            let is_exit_code = |line: &str| line.starts_with("Exit code ");
            let output = error
                .split_once('\n')
                .filter(|(first, _)| is_exit_code(first))
                .map_or(error, |(_, rest)| rest);
            return ToolResult {
                output: output.into(),
                has_failed: Some(true),
            };
        }
        let response = payload.get("tool_response");
        ToolResult {
            output: output_of(response),
            // A bare text is how other clients answer, which have no event for a failure.
            has_failed: has_failed(response).or(response.is_object().then_some(false)),
        }
    }

    /// Its shell may have left the project, or gone into a repository within it.
    fn folders(&self, payload: &Payload) -> Vec<PathBuf> {
        self.cwd(payload)
            .into_iter()
            .chain(path_from("CLAUDE_PROJECT_DIR"))
            .collect()
    }
}

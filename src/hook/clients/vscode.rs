//! VS Code, by its docs. Its own harness has Claude Code's events with other tools. Its Copilot
//! harness may send them in camel case with no name, and reads an answer at the top level.

use serde_json::{Value, json};

use super::adapter::Adapter;
use super::arguments::{ToolArguments, output_of};
use crate::hook::event::Moment;
use crate::hook::payload::Payload;
use crate::shell::{Access, NamedFile};
use crate::unasked::{ToolCall, ToolResult};

/// Stands for the name of any event that came with none.
const NAMELESS: &str = "";

pub struct VsCode;

impl Adapter for VsCode {
    fn recognizes(&self, payload: &Payload) -> bool {
        ["timestamp", "sessionId", "hookEventName"]
            .into_iter()
            .any(|key| payload.has(key))
    }

    fn event_name<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        Some(
            payload
                .text(&["hook_event_name", "hookEventName"])
                .unwrap_or(NAMELESS),
        )
    }

    fn moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        let event_name = if event_name == NAMELESS {
            name_by_shape(payload)?
        } else {
            event_name
        };
        self.usual_moment(event_name, payload)
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        // Copilot's are JSON within a text.
        let given = if payload.has("toolArgs") {
            payload.get("toolArgs")
        } else {
            payload.get("tool_input")
        };
        let parsed: Option<Value> = given
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        let arguments = ToolArguments(parsed.as_ref().unwrap_or(given));
        match payload.text(&["tool_name", "toolName"]).unwrap_or_default() {
            "read_file" | "view" | "Read" | "grep" | "Grep" => arguments.read(),
            // Under Claude Code's names, Copilot calls a patch an edit too.
            "Edit" if arguments.text(&["path", "file_path", "filePath"]).is_none() => {
                arguments.patch()
            }
            "replace_string_in_file" | "edit" | "Edit" => arguments.edit(),
            "multi_replace_string_in_file" => each_replacement(arguments),
            "insert_edit_into_file" => arguments.insert("code"),
            "create_file" | "create" | "Write" => arguments.write(),
            "editFiles" => {
                let paths = arguments.0["files"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str);
                ToolCall::Files(
                    paths
                        .map(|path| NamedFile::new(path, Access::Insert(None)))
                        .collect(),
                )
            }
            "apply_patch" => arguments.patch(),
            "run_in_terminal" | "runTerminalCommand" | "bash" | "powershell" | "Bash" => {
                arguments.shell()
            }
            "runSubagent" | "task" | "Agent" => arguments.subagent(),
            _ => ToolCall::Other,
        }
    }

    fn tool_result(&self, payload: &Payload) -> ToolResult {
        let responses = ["tool_response", "tool_result", "toolResult", "error"]
            .map(|key| output_of(payload.get(key)));
        let has_failed =
            payload.has("error") || payload.get("toolResult")["resultType"] == "failure";
        ToolResult {
            output: responses.concat(),
            has_failed: has_failed.then_some(true),
        }
    }

    /// Both harnesses send a time, and nothing tells them apart for sure.
    fn may_read_top_level(&self, payload: &Payload) -> bool {
        payload.has("timestamp")
    }

    fn refusal(&self, event_name: &str, reason: &str) -> Value {
        let mut denial = json!({"permissionDecision": "deny", "permissionDecisionReason": reason});
        if event_name == NAMELESS {
            return denial;
        }
        denial["hookEventName"] = event_name.into();
        json!({"hookSpecificOutput": denial})
    }

    fn context(&self, event_name: &str, text: &str) -> Value {
        if event_name == NAMELESS {
            return json!({"additionalContext": text});
        }
        json!({"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}})
    }
}

fn name_by_shape(payload: &Payload) -> Option<&'static str> {
    let by_key = [
        ("toolResult", "PostToolUse"),
        ("error", "PostToolUseFailure"),
        ("toolName", "PreToolUse"),
        ("source", "SessionStart"),
        ("prompt", "UserPromptSubmit"),
    ];
    by_key
        .into_iter()
        .find(|(key, _)| payload.has(key))
        .map(|(_, name)| name)
}

fn each_replacement(arguments: ToolArguments) -> ToolCall {
    let mut files = Vec::new();
    for replacement in arguments.0["replacements"].as_array().into_iter().flatten() {
        if let ToolCall::Files(edited) = ToolArguments(replacement).edit() {
            files.extend(edited);
        }
    }
    ToolCall::Files(files)
}

//! Gemini CLI. It takes no context before a tool, nor after a file tool that failed.

use std::path::PathBuf;

use super::adapter::{Adapter, has_transcript_in, start};
use super::arguments::{ToolArguments, output_of};
use crate::hook::event::Moment;
use crate::hook::payload::Payload;
use crate::shell::{Access, NamedFile};
use crate::unasked::{ToolCall, ToolResult};

const OWN_EVENTS: [&str; 4] = ["BeforeAgent", "BeforeTool", "AfterTool", "PreCompress"];

pub struct Gemini;

impl Adapter for Gemini {
    fn recognizes(&self, payload: &Payload) -> bool {
        self.event_name(payload)
            .is_some_and(|name| OWN_EVENTS.contains(&name) || has_transcript_in(payload, ".gemini"))
    }

    fn moment(&self, event_name: &str, payload: &Payload) -> Option<Moment> {
        Some(match event_name {
            "SessionStart" => start(payload),
            // With `auto` it comes before every request, whether or not anything is compacted.
            "PreCompress" if payload.text(&["trigger"]) == Some("manual") => Moment::Compaction,
            "BeforeAgent" => {
                Moment::Prompt(users_words(payload.text(&["prompt"]).unwrap_or_default()).into())
            }
            "BeforeTool" => self.before_tool(payload),
            "AfterTool" => self.after_tool(payload),
            _ => return None,
        })
    }

    fn tool_call(&self, payload: &Payload) -> ToolCall {
        let arguments = ToolArguments(payload.get("tool_input"));
        match payload.text(&["tool_name"]).unwrap_or_default() {
            "read_file" => arguments.read(),
            "read_many_files" => {
                let lists = ["include", "paths"]
                    .into_iter()
                    .filter_map(|key| arguments.0[key].as_array());
                let paths = lists.flatten().filter_map(|path| path.as_str());
                ToolCall::Files(
                    paths
                        .map(|path| NamedFile::new(path, Access::Read(None)))
                        .collect(),
                )
            }
            "replace" => arguments.edit(),
            "write_file" => arguments.write(),
            "run_shell_command" => arguments.shell(),
            // It has no event for a subagent's start, so the task would bring nothing to anyone.
            _ => ToolCall::Other,
        }
    }

    fn tool_result(&self, payload: &Payload) -> ToolResult {
        let response = payload.get("tool_response");
        let content = output_of(&response["llmContent"]);
        if !response["error"].is_null() {
            let output = format!("{content}\n{}", output_of(&response["error"]));
            return ToolResult {
                output,
                has_failed: Some(true),
            };
        }
        // A shell's output stands between its own lines, of which the exit code is one if not 0.
        let mut result = ToolResult {
            output: String::new(),
            has_failed: Some(false),
        };
        let is_shell = payload.text(&["tool_name"]) == Some("run_shell_command");
        for line in content.lines().filter(|_| is_shell) {
            if let Some(code) = line.strip_prefix("Exit Code: ") {
                result.has_failed = Some(code.trim().parse::<i32>().is_ok_and(|code| code != 0));
            } else if !line.ends_with("untrusted_context>")
                && !line.starts_with("Process Group PGID: ")
            {
                result
                    .output
                    .push_str(line.strip_prefix("Output: ").unwrap_or(line));
                result.output.push('\n');
            }
        }
        result
    }

    fn takes_context(&self, moment: &Moment, payload: &Payload) -> bool {
        !matches!(moment, Moment::BeforeTool(_)) && payload.get("tool_response")["error"].is_null()
    }

    fn cwd(&self, payload: &Payload) -> Option<PathBuf> {
        let folder = ToolArguments(payload.get("tool_input")).text(&["dir_path", "directory"]);
        Some(payload.cwd.as_ref()?.join(folder.unwrap_or_default()))
    }

    fn folders(&self, payload: &Payload) -> Vec<PathBuf> {
        payload.cwd.iter().cloned().collect()
    }
}

/// Headless, the prompt starts with what the hooks said at the start.
fn users_words(mut prompt: &str) -> &str {
    while let Some(rest) = prompt.trim_start().strip_prefix("<hook_context>")
        && let Some((_, after)) = rest.split_once("</hook_context>")
    {
        prompt = after;
    }
    prompt
}

//! A tool's arguments and its response. Clients differ in the names of their tools, and much less
//! in the names of the arguments.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::shell::{Access, NamedFile, Replacement, patched_files};
use crate::unasked::ToolCall;

const PATH_KEYS: [&str; 6] = [
    "file_path",
    "filePath",
    "notebook_path",
    "absolute_path",
    "target_file",
    "path",
];
const OLD_KEYS: [&str; 3] = ["old_string", "oldString", "old_str"];
const NEW_KEYS: [&str; 3] = ["new_string", "newString", "new_str"];

#[derive(Clone, Copy)]
pub struct ToolArguments<'a>(pub &'a Value);

impl<'a> ToolArguments<'a> {
    /// Returns the first of `keys` that holds text.
    pub fn text(self, keys: &[&str]) -> Option<&'a str> {
        keys.iter().find_map(|key| self.0[key].as_str())
    }

    fn number(self, keys: &[&str]) -> Option<usize> {
        keys.iter()
            .find_map(|key| self.0[key].as_u64()?.try_into().ok())
    }

    pub fn on_file(self, access: Access) -> ToolCall {
        let path = self.text(&PATH_KEYS).filter(|path| !path.is_empty());
        ToolCall::Files(
            path.map(|path| NamedFile::new(path, access))
                .into_iter()
                .collect(),
        )
    }

    pub fn read(self) -> ToolCall {
        self.on_file(Access::Read(self.lines()))
    }

    fn lines(self) -> Option<RangeInclusive<usize>> {
        let first = self.number(&["offset", "start_line", "startLine"]);
        let after_limit = self
            .number(&["limit"])
            .map(|limit| first.unwrap_or(1).saturating_add(limit.saturating_sub(1)));
        let last = self.number(&["end_line", "endLine"]).or(after_limit);
        first
            .or(last)
            .map(|_| first.unwrap_or(1)..=last.unwrap_or(usize::MAX))
    }

    pub fn write(self) -> ToolCall {
        let content = self.text(&["content", "contents", "file_text"]);
        self.on_file(Access::Overwrite(content.map(String::from)))
    }

    /// Takes one replacement, or a list of them under `edits`.
    pub fn edit(self) -> ToolCall {
        let edits = self.0["edits"]
            .as_array()
            .map_or(std::slice::from_ref(self.0), Vec::as_slice);
        let replacements = edits.iter().map(|edit| {
            let text = |keys| ToolArguments(edit).text(keys).unwrap_or_default().into();
            Replacement {
                old: text(&OLD_KEYS),
                new: text(&NEW_KEYS),
            }
        });
        self.on_file(Access::Replace(replacements.collect()))
    }

    /// For a tool that is given only the new text, under `key`.
    pub fn insert(self, key: &str) -> ToolCall {
        self.on_file(Access::Insert(self.text(&[key]).map(String::from)))
    }

    pub fn patch(self) -> ToolCall {
        let patch = self
            .text(&["command", "patchText", "input", "patch"])
            .or(self.0.as_str());
        ToolCall::Files(patched_files(patch.unwrap_or_default()))
    }

    /// The command is a line, or a list of words such as `["bash", "-lc", "make"]`.
    pub fn shell(self) -> ToolCall {
        if let Some(words) = self.0["command"].as_array() {
            let quoted = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
            let words: Vec<String> = words.iter().filter_map(Value::as_str).map(quoted).collect();
            return ToolCall::Shell(words.join(" "));
        }
        self.text(&["command", "cmd"])
            .map_or(ToolCall::Other, |line| ToolCall::Shell(line.into()))
    }

    pub fn subagent(self) -> ToolCall {
        let task = self.text(&["prompt", "message", "task", "description"]);
        ToolCall::Subagent(task.unwrap_or_default().into())
    }
}

/// Returns the text in a response: itself, or what its usual keys hold.
pub fn output_of(response: &Value) -> String {
    let parts: Vec<String> = match response {
        Value::String(text) => return text.clone(),
        Value::Array(parts) => parts.iter().map(output_of).collect(),
        Value::Object(_) => {
            let keys = [
                "stdout",
                "stderr",
                "output",
                "text",
                "message",
                "error",
                "textResultForLlm",
                "text_result_for_llm",
            ];
            keys.iter()
                .filter_map(|key| response.get(key))
                .map(output_of)
                .collect()
        }
        _ => Vec::new(),
    };
    parts.join("\n")
}

/// Returns whether a response has an exit code other than 0, or `None` if it has none.
pub fn has_failed(response: &Value) -> Option<bool> {
    let code = ["exit_code", "exitCode", "exit"]
        .iter()
        .find_map(|key| response[key].as_i64())?;
    Some(code != 0)
}

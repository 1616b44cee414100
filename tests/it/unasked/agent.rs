//! An agent in one conversation, which sends the hook the events that its client really sends.

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, write_file};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Cursor,
    VsCode,
}

use Program::{Claude, Codex, Cursor, Gemini, OpenCode, VsCode};

pub const PROGRAMS: [Program; 6] = [Claude, Codex, Gemini, OpenCode, Cursor, VsCode];

/// A tool's name and its arguments.
pub type ToolUse = (&'static str, Value);

#[derive(Clone)]
pub struct Agent {
    pub project: Scratch,
    pub program: Program,
    pub session: String,
    pub subagent: Option<&'static str>,
}

/// A repository with a store and two source files.
pub fn project() -> Scratch {
    let project = Scratch::repository();
    write_file(&project.root.join("src/db.py"), "PORT = 5432\n");
    write_file(&project.root.join("src/web.py"), "HOST = 'localhost'\n");
    project.call(
        "notepad_write_priority",
        json!({"content": "Ship on Fridays"}),
    );
    project
}

/// Returns the new memory's id.
pub fn remember(project: &Scratch, text: &str, mut fields: Value) -> Value {
    fields["text"] = text.into();
    project.call("remember", fields)["id"].take()
}

impl Agent {
    pub fn new(project: &Scratch, program: Program) -> Self {
        Self {
            project: project.clone(),
            program,
            session: format!("{program:?}-1"),
            subagent: None,
        }
    }

    pub fn in_session(&self, session: &str) -> Self {
        Self {
            session: session.into(),
            ..self.clone()
        }
    }

    /// Adds what this client puts in every event.
    pub fn event(&self, name: &str, mut event: Value) -> Value {
        let (root, session) = (&self.project.root, &self.session);
        let common = match self.program {
            Claude => json!({"transcript_path": "/home/u/.claude/projects/p/1.jsonl"}),
            Codex => json!({"transcript_path": "/home/u/.codex/sessions/rollout-1.jsonl"}),
            Gemini => json!({"transcript_path": "/home/u/.gemini/tmp/1.jsonl", "timestamp": "t"}),
            VsCode => json!({"timestamp": "t"}),
            Cursor => json!({"workspace_roots": [root], "conversation_id": session}),
            OpenCode => {
                event["input"]["sessionID"] = json!(session);
                event["opencode"] = name.into();
                event["cwd"] = json!(root);
                return event;
            }
        };
        for (key, value) in common.as_object().unwrap() {
            event[key] = value.clone();
        }
        event["hook_event_name"] = name.into();
        event["session_id"] = json!(session);
        if event["cwd"].is_null() {
            event["cwd"] = json!(root);
        }
        if let Some(id) = self.subagent {
            event["agent_id"] = id.into();
        }
        event
    }

    /// Returns the hook's answer, or null if it printed nothing. It runs outside the project.
    pub fn send(&self, name: &str, event: Value) -> Value {
        let mut hook = self.project.command(&["hook"]);
        let ran = Ran::of(
            hook.current_dir(&self.project.home),
            &self.event(name, event).to_string(),
        );
        assert_eq!(ran.code, 0, "{ran:#?}");
        if ran.stdout.is_empty() {
            Value::Null
        } else {
            ran.json()
        }
    }

    /// Returns what the client would pass on of an answer.
    pub fn context_in(&self, answer: &Value) -> String {
        let context = match self.program {
            OpenCode => &answer["context"],
            Cursor => &answer["additional_context"],
            _ => &answer["hookSpecificOutput"]["additionalContext"],
        };
        context.as_str().unwrap_or_default().into()
    }

    pub fn told(&self, name: &str, event: Value) -> String {
        self.context_in(&self.send(name, event))
    }

    pub fn start(&self, source: &str) -> String {
        let name = match (self.program, source) {
            (OpenCode, "compact") => "session.compacted",
            (OpenCode, _) => "session.created",
            (Cursor, _) => "sessionStart",
            _ => "SessionStart",
        };
        self.told(name, json!({"source": source}))
    }

    pub fn prompt(&self, text: &str) -> String {
        match self.program {
            OpenCode => self.told(
                "chat.message",
                json!({"output": {"parts": [{"text": text}]}}),
            ),
            Gemini => self.told("BeforeAgent", json!({"prompt": text})),
            Cursor => self.told("beforeSubmitPrompt", json!({"prompt": text})),
            _ => self.told("UserPromptSubmit", json!({"prompt": text})),
        }
    }

    pub fn before(&self, (tool, arguments): &ToolUse) -> Value {
        let event = json!({"tool_name": tool, "tool_input": arguments});
        match self.program {
            OpenCode => self.send(
                "tool.execute.before",
                json!({"input": {"tool": tool}, "output": {"args": arguments}}),
            ),
            Gemini => self.send("BeforeTool", event),
            Cursor => self.send("preToolUse", event),
            _ => self.send("PreToolUse", event),
        }
    }

    pub fn after(&self, (tool, arguments): &ToolUse, output: &str, exit_code: i32) -> String {
        let (name, key, response) = match self.program {
            Claude if exit_code == 0 => ("PostToolUse", "tool_response", json!({"stdout": output})),
            Claude => (
                "PostToolUseFailure",
                "error",
                json!(format!("Exit code {exit_code}\n{output}")),
            ),
            Codex | VsCode => ("PostToolUse", "tool_response", json!(output)),
            Gemini => {
                let content = format!("Output: {output}\nExit Code: {exit_code}");
                ("AfterTool", "tool_response", json!({"llmContent": content}))
            }
            Cursor => {
                let response = json!({"stdout": output, "exitCode": exit_code}).to_string();
                ("postToolUse", "tool_output", json!(response))
            }
            OpenCode => {
                let output = json!({"output": output, "metadata": {"exit": exit_code}});
                let event = json!({"input": {"tool": tool, "args": arguments}, "output": output});
                return self.told("tool.execute.after", event);
            }
        };
        self.told(
            name,
            json!({"tool_name": tool, "tool_input": arguments, key: response}),
        )
    }

    /// Returns the reason, if the hook refuses the call in a form that this client heeds.
    pub fn refusal(&self, tool: &ToolUse) -> Option<String> {
        let answer = self.before(tool);
        let nested = &answer["hookSpecificOutput"];
        let reason = match self.program {
            Claude | Codex | Gemini if answer["decision"] == "block" => &answer["reason"],
            Cursor if answer["permission"] == "deny" => &answer["agent_message"],
            VsCode if nested["permissionDecision"] == "deny" => &nested["permissionDecisionReason"],
            OpenCode => &answer["refusal"],
            _ => return None,
        };
        reason.as_str().map(String::from)
    }

    /// Returns all that it is told before and after the call.
    pub fn uses(&self, tool: &ToolUse, output: &str, exit_code: i32) -> String {
        self.context_in(&self.before(tool)) + &self.after(tool, output, exit_code)
    }

    pub fn reads(&self, path: &str) -> String {
        let content = std::fs::read_to_string(self.project.root.join(path));
        self.uses(&self.read(path), &content.unwrap_or_default(), 0)
    }

    pub fn runs(&self, line: &str) -> String {
        self.uses(&self.shell(line), "", 0)
    }

    pub fn fails(&self, line: &str, output: &str) -> String {
        self.uses(&self.shell(line), output, 1)
    }

    pub fn shell(&self, line: &str) -> ToolUse {
        let tool = match self.program {
            Claude | Codex => "Bash",
            Gemini => "run_shell_command",
            OpenCode => "bash",
            Cursor => "Shell",
            VsCode => "run_in_terminal",
        };
        (tool, json!({"command": line}))
    }

    pub fn read(&self, path: &str) -> ToolUse {
        let absolute = self.project.root.join(path);
        match self.program {
            Claude | Cursor => ("Read", json!({"file_path": absolute})),
            Codex => self.shell(&format!("sed -n '1,200p' {path}")),
            Gemini => ("read_file", json!({"file_path": path})),
            OpenCode => ("read", json!({"filePath": absolute})),
            VsCode => ("read_file", json!({"filePath": absolute})),
        }
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) -> ToolUse {
        let absolute = self.project.root.join(path);
        let snake = json!({"file_path": absolute, "old_string": old, "new_string": new});
        let camel = json!({"filePath": absolute, "oldString": old, "newString": new});
        match self.program {
            Claude => ("Edit", snake),
            Cursor => ("Write", snake),
            Gemini => ("replace", snake),
            OpenCode => ("edit", camel),
            VsCode => ("replace_string_in_file", camel),
            Codex => patch(&format!(
                "Update File: {path}\n@@\n{}{}",
                signed('-', old),
                signed('+', new)
            )),
        }
    }

    pub fn write(&self, path: &str, content: &str) -> ToolUse {
        let absolute = self.project.root.join(path);
        match self.program {
            Claude | Cursor => ("Write", json!({"file_path": absolute, "content": content})),
            Gemini => ("write_file", json!({"file_path": path, "content": content})),
            OpenCode => ("write", json!({"filePath": absolute, "content": content})),
            VsCode => (
                "create_file",
                json!({"filePath": absolute, "content": content}),
            ),
            Codex => patch(&format!("Add File: {path}\n{}", signed('+', content))),
        }
    }
}

fn patch(body: &str) -> ToolUse {
    (
        "apply_patch",
        json!({"command": format!("*** Begin Patch\n*** {body}*** End Patch\n")}),
    )
}

fn signed(sign: char, text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| format!("{sign}{line}\n")).collect();
    lines.concat()
}

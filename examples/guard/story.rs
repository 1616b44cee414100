use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::Client;

/// `program` returns a command that runs `agi-mcp`.
pub fn tell(
    project: &Path,
    server: &mut Client,
    program: impl Fn() -> Command,
    out: &mut impl Write,
) -> io::Result<()> {
    let send = |session: &str, name: &str, mut event: Value| {
        event["session_id"] = session.into();
        event["hook_event_name"] = name.into();
        event["cwd"] = json!(project);
        run_hook(program(), &event)
    };
    let try_to_run = |session: &str, line: &str| -> io::Result<String> {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": line}});
        let answer = send(session, "PreToolUse", call)?;
        let outcome = answer["reason"].as_str().unwrap_or("(the command runs)");
        Ok(format!("$ {line}\n{outcome}\n"))
    };

    send("monday", "SessionStart", json!({}))?;
    writeln!(
        out,
        "1. On Monday, the agent slips.\n\n{}",
        try_to_run("monday", "npm install zod")?
    )?;

    let correction = "No, always use pnpm here.";
    let answer = send("monday", "UserPromptSubmit", json!({"prompt": correction}))?;
    let nudge = answer["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap_or_default();
    writeln!(
        out,
        "2. The person says \"{correction}\" The agent is told:\n\n{nudge}"
    )?;

    let text = "This repo uses pnpm. Run `pnpm add` instead.";
    let guard = json!({"text": text, "commands": ["npm install"], "guard": "once"});
    let saved = server.ok("remember", guard);
    let file = project.join(saved["file"].as_str().unwrap_or_default());
    writeln!(
        out,
        "3. The agent saves a guard:\n\n{}",
        std::fs::read_to_string(file)?
    )?;

    writeln!(out, "4. On Tuesday, in a new conversation:\n")?;
    writeln!(
        out,
        "{}",
        try_to_run("tuesday", "cd web && npm install left-pad")?
    )?;
    write!(
        out,
        "{}",
        try_to_run("tuesday", "cd web && pnpm add left-pad")?
    )
}

/// Does what Claude Code does at an event. Returns null if the hook has nothing to say.
fn run_hook(mut program: Command, event: &Value) -> io::Result<Value> {
    let mut hook = program
        .arg("hook")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    if let Some(stdin) = hook.stdin.take() {
        serde_json::to_writer(stdin, event)?;
    }
    let answer = hook.wait_with_output()?.stdout;
    if answer.is_empty() {
        return Ok(Value::Null);
    }
    Ok(serde_json::from_slice(&answer)?)
}

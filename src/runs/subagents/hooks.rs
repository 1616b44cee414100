//! A definition's hooks: shell commands that get an event as JSON on stdin, and block it by
//! exiting with 2. Any other failure is a warning.

use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::{Value, json};

use super::Definition;
use super::tool_list::PREFIX;
use crate::model::{Error, Id, Result, excerpt, word_enum};
use crate::runs::process::Group;
use crate::workspace::Call;

/// Each holds the project's folder.
pub const ROOT_VARIABLES: [&str; 2] = ["AGI_MCP_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
const BLOCKS: i32 = 2;
/// A hook that takes longer than this no longer holds up other calls.
const QUICK: Duration = Duration::from_millis(500);
const REASON_BYTES: u64 = 4_000;

word_enum!(Occasion {
    PreToolUse = "PreToolUse",
    PostToolUse = "PostToolUse",
    SubagentStart = "SubagentStart",
    SubagentStop = "SubagentStop",
});

#[derive(Clone, Debug)]
pub struct Hook {
    pub occasion: Occasion,
    /// For the tool's name, or the subagent's when it starts or stops. `None` matches all.
    pub matcher: Option<Regex>,
    pub command: String,
    pub time_limit: Duration,
}

pub enum Event<'a> {
    PreToolUse {
        tool: &'a str,
        input: &'a Value,
    },
    PostToolUse {
        tool: &'a str,
        input: &'a Value,
        response: &'a Value,
    },
    SubagentStart {
        task: &'a str,
    },
    SubagentStop {
        report: &'a str,
    },
}

/// Fails with `PERMISSION_DENIED` if a hook blocks the event.
pub fn fire(call: &Call, definition: &Definition, instance: Id, event: &Event) -> Result<()> {
    let (occasion, mut input) = match event {
        Event::PreToolUse { tool, input } => (
            Occasion::PreToolUse,
            json!({"tool_name": tool, "tool_input": input}),
        ),
        Event::PostToolUse {
            tool,
            input,
            response,
        } => (
            Occasion::PostToolUse,
            json!({"tool_name": tool, "tool_input": input, "tool_response": response}),
        ),
        Event::SubagentStart { task } => (Occasion::SubagentStart, json!({"task": task})),
        Event::SubagentStop { report } => (
            Occasion::SubagentStop,
            json!({"last_assistant_message": report}),
        ),
    };
    let subject = input["tool_name"]
        .as_str()
        .unwrap_or(&definition.name)
        .to_owned();
    for (key, value) in [
        ("hook_event_name", occasion.name()),
        ("session_id", &instance.to_string()),
        ("agent_id", &instance.to_string()),
        ("agent_type", &definition.name),
        ("permission_mode", definition.permission_mode.name()),
        ("cwd", &call.root().to_string_lossy()),
    ] {
        input[key] = value.into();
    }
    let is_about_a_tool = matches!(occasion, Occasion::PreToolUse | Occasion::PostToolUse);
    let matches = |it: &Regex| {
        it.is_match(&subject) || (is_about_a_tool && it.is_match(&format!("{PREFIX}{subject}")))
    };
    let applies =
        |hook: &&Hook| hook.occasion == occasion && hook.matcher.as_ref().is_none_or(matches);
    for hook in definition.hooks.iter().filter(applies) {
        let named = format!("The {occasion} hook `{}`", excerpt(&hook.command, 80));
        let is_guard = matches!(occasion, Occasion::PreToolUse | Occasion::SubagentStart);
        let trouble = match run(call, hook, &input) {
            Ok((Some(status), _)) if status.success() => continue,
            Ok((Some(status), reason)) => {
                let reason = if reason.is_empty() {
                    ".".into()
                } else {
                    format!(": {reason}")
                };
                if status.code() == Some(BLOCKS) {
                    return Err(Error::denied(format!("{named} objects{reason}")));
                }
                call.warn(format!("{named} failed ({status}){reason}"));
                continue;
            }
            Ok((None, _)) => {
                format!(
                    "{named} was stopped after {:?} without a verdict.",
                    hook.time_limit
                )
            }
            Err(cause) => format!("{named} could not be run: {cause}"),
        };
        // A guard that gave no verdict has not let the call through.
        if is_guard {
            return Err(Error::denied(trouble));
        }
        call.warn(trouble);
    }
    Ok(())
}

/// How it ended, or `None` if it was stopped, and the start of its stderr.
fn run(call: &Call, hook: &Hook, input: &Value) -> std::io::Result<(Option<ExitStatus>, String)> {
    // Files and not pipes, so that a hook which reads or writes nothing, or too much, blocks nobody.
    let (mut stdin, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    writeln!(stdin, "{input}")?;
    stdin.rewind()?;
    let [shell, flag] = if cfg!(windows) {
        ["cmd", "/C"]
    } else {
        ["sh", "-c"]
    };
    let mut command = Command::new(shell);
    command.args([flag, &hook.command]).current_dir(call.root());
    command.envs(ROOT_VARIABLES.map(|name| (name, call.root())));
    let mut group = Group::spawn(
        command
            .stdin(stdin)
            .stdout(Stdio::null())
            .stderr(stderr.try_clone()?),
    )?;
    let started = Instant::now();
    let status = loop {
        match group.child.try_wait()? {
            None if started.elapsed() < hook.time_limit && !call.control.is_cancelled() => {}
            ended => break ended,
        }
        if started.elapsed() > QUICK {
            call.control.release_turn();
        }
        std::thread::sleep(Duration::from_millis(3));
    };
    drop(group);
    let mut reason = Vec::new();
    stderr.rewind()?;
    stderr.take(REASON_BYTES).read_to_end(&mut reason)?;
    Ok((status, String::from_utf8_lossy(&reason).trim().into()))
}

//! Running a definition's hooks: shell commands that get an event as JSON on stdin, and block it
//! by exiting with 2. A guard that cannot be run blocks too. Any other failure is a warning.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::definition::{Definition, Hook, Occasion};
use super::tool_list::SERVER_PREFIX;
use crate::format::text;
use crate::model::{Error, Id, Result, excerpt};
use crate::runs::command::{ROOT_VARIABLES, may_not_have_run, shell_command};
use crate::runs::process::ProcessGroup;
use crate::workspace::Call;

const BLOCKING_EXIT_CODE: i32 = 2;
/// A hook that takes longer than this stops holding up other calls.
const RELEASE_TURN_AFTER: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(3);
const MAX_STDERR_BYTES: u64 = 4_000;

pub enum SubagentEvent<'a> {
    PreToolUse {
        tool: &'a str,
        input: &'a Value,
    },
    PostToolUse {
        tool: &'a str,
        input: &'a Value,
        response: &'a Value,
    },
    Start {
        task: &'a str,
    },
    Stop {
        report: &'a str,
    },
}

impl SubagentEvent<'_> {
    fn occasion(&self) -> Occasion {
        match self {
            Self::PreToolUse { .. } => Occasion::PreToolUse,
            Self::PostToolUse { .. } => Occasion::PostToolUse,
            Self::Start { .. } => Occasion::SubagentStart,
            Self::Stop { .. } => Occasion::SubagentStop,
        }
    }

    fn triggers(&self, hook: &Hook, subagent_name: &str) -> bool {
        if hook.occasion != self.occasion() {
            return false;
        }
        let Some(matcher) = &hook.matcher else {
            return true;
        };
        match self {
            Self::PreToolUse { tool, .. } | Self::PostToolUse { tool, .. } => {
                matcher.is_match(tool) || matcher.is_match(&format!("{SERVER_PREFIX}{tool}"))
            }
            Self::Start { .. } | Self::Stop { .. } => matcher.is_match(subagent_name),
        }
    }

    /// Returns the JSON that a hook reads on stdin.
    fn payload(&self, call: &Call, definition: &Definition, instance_id: Id) -> Value {
        let mut payload = match self {
            Self::PreToolUse { tool, input } => json!({"tool_name": tool, "tool_input": input}),
            Self::PostToolUse {
                tool,
                input,
                response,
            } => json!({"tool_name": tool, "tool_input": input, "tool_response": response}),
            Self::Start { task } => json!({"task": task}),
            Self::Stop { report } => json!({"last_assistant_message": report}),
        };
        payload["hook_event_name"] = self.occasion().name().into();
        payload["session_id"] = instance_id.to_string().into();
        payload["agent_id"] = instance_id.to_string().into();
        payload["agent_type"] = definition.name.as_str().into();
        payload["permission_mode"] = definition.permission_mode.name().into();
        payload["cwd"] = call.root().to_string_lossy().into();
        payload
    }
}

/// Runs the hooks that match the event, in order. Fails with `PERMISSION_DENIED` if one blocks it.
pub fn fire(
    call: &Call,
    definition: &Definition,
    instance_id: Id,
    event: &SubagentEvent,
) -> Result<()> {
    let payload = event.payload(call, definition, instance_id);
    for hook in &definition.hooks {
        if !event.triggers(hook, &definition.name) {
            continue;
        }
        // A hook that guards an action and gave no verdict has not let it through.
        let is_guard = matches!(
            hook.occasion,
            Occasion::PreToolUse | Occasion::SubagentStart
        );
        match verdict_of(call, hook, &payload) {
            HookVerdict::Passed => {}
            HookVerdict::Blocked(message) => return Err(Error::denied(message)),
            HookVerdict::Missing(message) if is_guard => {
                return Err(Error::denied(format!(
                    "{message}\nNothing was done. Mend the hook in the subagent `{}`.",
                    definition.name
                )));
            }
            HookVerdict::Missing(message) | HookVerdict::Failed(message) => call.warn(message),
        }
    }
    Ok(())
}

/// What a hook decided, with the message for the caller.
enum HookVerdict {
    Passed,
    Blocked(String),
    /// It exited with a code that neither passes nor blocks.
    Failed(String),
    /// It could not be started, or did not reach its end.
    Missing(String),
}

fn verdict_of(call: &Call, hook: &Hook, payload: &Value) -> HookVerdict {
    let name = format!(
        "The {} hook `{}`",
        hook.occasion,
        excerpt(&hook.command, 80)
    );
    let output = match run(call, hook, payload) {
        Ok(output) => output,
        Err(cause) => return HookVerdict::Missing(format!("{name} could not be run: {cause}")),
    };
    let Some(status) = output.status else {
        return HookVerdict::Missing(format!(
            "{name} was stopped after {:?} without a verdict.",
            hook.time_limit
        ));
    };
    if status.success() {
        return HookVerdict::Passed;
    }
    let reason = if output.stderr.is_empty() {
        ".".into()
    } else {
        format!(": {}", output.stderr)
    };
    if status.code() == Some(BLOCKING_EXIT_CODE) {
        HookVerdict::Blocked(format!("{name} objects{reason}"))
    } else if may_not_have_run(&hook.command, status) {
        HookVerdict::Missing(format!(
            "{name} could not be run to a verdict ({status}){reason}"
        ))
    } else {
        HookVerdict::Failed(format!("{name} failed ({status}){reason}"))
    }
}

struct HookExit {
    /// `None` if the hook was stopped.
    status: Option<ExitStatus>,
    /// Its start, trimmed.
    stderr: String,
}

fn run(call: &Call, hook: &Hook, payload: &Value) -> io::Result<HookExit> {
    // Files and not pipes, so that a hook which reads nothing or writes too much blocks nobody.
    let mut stdin = tempfile::tempfile()?;
    let mut stderr = tempfile::tempfile()?;
    writeln!(stdin, "{payload}")?;
    stdin.rewind()?;

    let mut command = shell_command(&hook.command);
    command
        .current_dir(call.root())
        .envs(ROOT_VARIABLES.map(|name| (name, call.root())))
        .stdin(stdin)
        .stdout(Stdio::null())
        .stderr(stderr.try_clone()?);
    let status = run_to_end(call, &mut command, hook.time_limit)?;

    let mut stderr_bytes = Vec::new();
    stderr.rewind()?;
    stderr
        .take(MAX_STDERR_BYTES)
        .read_to_end(&mut stderr_bytes)?;
    Ok(HookExit {
        status,
        stderr: text::decode(&stderr_bytes).text.trim().into(),
    })
}

/// Runs a command, then kills whatever is left of it. Returns `None` if the time ran out or the
/// call was cancelled.
fn run_to_end(
    call: &Call,
    command: &mut Command,
    time_limit: Duration,
) -> io::Result<Option<ExitStatus>> {
    let mut process = ProcessGroup::spawn(command)?;
    let started = Instant::now();
    loop {
        if let Some(status) = process.child.try_wait()? {
            return Ok(Some(status));
        }
        if started.elapsed() >= time_limit || call.control.is_cancelled() {
            return Ok(None);
        }
        if started.elapsed() > RELEASE_TURN_AFTER {
            call.control.release_turn();
        }
        thread::sleep(POLL_INTERVAL);
    }
}

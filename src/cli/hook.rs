//! `agi-mcp hook`: a client's event on stdin, the briefing on stdout.
//!
//! A client may block a prompt when its hook fails, so this always exits with 0.

use std::io::{IsTerminal, Read};
use std::panic::{UnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::input::MAX_INPUT_BYTES;
use super::{Globals, output};
use crate::briefing::{BriefingRequest, briefing};
use crate::model::{Error, Result};
use crate::workspace::{Call, find_root, user_folder};

/// Claude Code takes 10,000 characters, and Codex about 2,500 tokens, which is as many bytes.
/// Their events look alike, so one cap serves all.
const MAX_BYTES: usize = 9_500;
/// A prompt can hold a pasted log, and its start says what the task is.
const TASK_CHARS: usize = 2_000;
/// For a caller that leaves stdin open and sends nothing.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default, Deserialize)]
struct Event {
    hook_event_name: Option<String>,
    #[serde(rename = "hookEventName")]
    vscode_event_name: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    prompt: Option<String>,
}

/// How the caller takes context.
enum Shape<'a> {
    /// Claude Code, Codex, Gemini CLI and VS Code, which want their event named.
    Specific(&'a str),
    Cursor,
    Markdown,
}

pub fn run(globals: &Globals) -> ExitCode {
    harmless(|| answer(globals))
}

fn harmless(work: impl FnOnce() -> Result<()> + UnwindSafe) -> ExitCode {
    if let Ok(Err(error)) = catch_unwind(work) {
        output::fail(&error);
    }
    ExitCode::SUCCESS
}

fn answer(globals: &Globals) -> Result<()> {
    let event = Event::read()?;
    let (Some(shape), Some(root)) = (event.shape(), event.root(globals)) else {
        return Ok(());
    };
    let task = event
        .prompt
        .as_ref()
        .map(|prompt| prompt.chars().take(TASK_CHARS).collect());
    let text = fitting_briefing(&Call::open(globals.workspaces.open(&root))?, task)?;
    match shape {
        _ if text.is_empty() => return Ok(()),
        Shape::Specific(name) => output::print(
            json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}),
        ),
        Shape::Cursor => output::print(json!({"additional_context": text})),
        Shape::Markdown => output::print(output::printable(text.trim_end())),
    }
    .map(drop)
}

/// The budget is in characters and the cap in bytes, so text that is not ASCII may need less.
fn fitting_briefing(call: &Call, task: Option<String>) -> Result<String> {
    let max_chars = call
        .policy()
        .config_or_defaults()
        .briefing_chars
        .min(MAX_BYTES);
    let mut wish = BriefingRequest {
        task,
        files: Vec::new(),
        max_chars,
    };
    loop {
        let text = briefing(call, &wish)?.text;
        if text.len() <= MAX_BYTES {
            return Ok(text);
        }
        wish.max_chars = text.chars().count().min(wish.max_chars) * MAX_BYTES / text.len();
    }
}

impl Event {
    /// Reads one JSON value, and does not wait for the end of input.
    fn read() -> Result<Self> {
        if std::io::stdin().is_terminal() {
            return Ok(Self::default());
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let input = std::io::stdin().lock().take(MAX_INPUT_BYTES);
            let _ = sender.send(
                serde_json::Deserializer::from_reader(input)
                    .into_iter()
                    .next(),
            );
        });
        let event = receiver.recv_timeout(PATIENCE).ok().flatten();
        event
            .unwrap_or_else(|| Ok(Self::default()))
            .map_err(|cause| {
                Error::invalid(format!(
                    "stdin does not hold a hook's event as JSON: {cause}."
                ))
            })
    }

    /// `None` for an event that is not known to take context.
    fn shape(&self) -> Option<Shape<'_>> {
        match self
            .hook_event_name
            .as_deref()
            .or(self.vscode_event_name.as_deref())
        {
            Some(name @ ("SessionStart" | "UserPromptSubmit" | "BeforeAgent")) => {
                Some(Shape::Specific(name))
            }
            Some("sessionStart") => Some(Shape::Cursor),
            Some(_) => None,
            None => Some(Shape::Markdown),
        }
    }

    /// The first project that has a store. One that the user named comes before the event's.
    fn root(&self, globals: &Globals) -> Option<PathBuf> {
        let is_named = globals.root.is_some()
            || std::env::var_os("AGI_MCP_ROOT").is_some_and(|root| !root.is_empty());
        let folders = self.workspace_roots.iter().flatten().chain(&self.cwd);
        let mut starts = Vec::from_iter(
            folders
                .filter(|it| *it != Path::new(""))
                .map(|it| Some(it.as_path())),
        );
        if is_named || starts.is_empty() {
            starts = vec![None];
        }
        let roots = starts
            .into_iter()
            .map(|start| find_root(start, globals.root.as_deref()));
        // In the home folder, the user's own folder would pass for a project's store.
        let users = user_folder().and_then(|folder| folder.canonicalize().ok());
        roots.flatten().find(|root| {
            let workspace = globals.workspaces.open(root);
            let store = workspace.store();
            store.exists() && store.dir().canonicalize().ok() != users
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_no_failure() {
        assert_eq!(harmless(|| panic!("on purpose")), ExitCode::SUCCESS);
    }
}

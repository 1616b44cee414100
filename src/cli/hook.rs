//! `agi-mcp hook`: a client's event on stdin, the briefing on stdout.
//!
//! A client may block a prompt when its hook fails, so this always exits with 0.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::globals::Globals;
use super::hook_event::ClientEvent;
use super::output;
use crate::briefing::{BriefingRequest, briefing};
use crate::model::{Result, cut_short};
use crate::workspace::{Call, find_root, user_folder};

/// Claude Code takes 10,000 characters, and Codex about 2,500 tokens, which is as many bytes.
/// Their events look alike, so one cap serves all.
const MAX_BRIEFING_BYTES: usize = 9_500;
/// A prompt can hold a pasted log, and its start says what the task is.
const MAX_TASK_CHARS: usize = 2_000;

/// The form in which a client takes context.
enum ContextFormat<'a> {
    /// Claude Code, Codex, Gemini CLI and VS Code, which want their event named.
    HookSpecific {
        event_name: &'a str,
    },
    Cursor,
    Markdown,
}

impl<'a> ContextFormat<'a> {
    /// Returns `None` for an event that is not known to take context.
    fn of(event: &'a ClientEvent) -> Option<Self> {
        match event.name() {
            Some(event_name @ ("SessionStart" | "UserPromptSubmit" | "BeforeAgent")) => {
                Some(Self::HookSpecific { event_name })
            }
            Some("sessionStart") => Some(Self::Cursor),
            Some(_) => None,
            None => Some(Self::Markdown),
        }
    }

    fn render(&self, text: &str) -> String {
        match self {
            Self::HookSpecific { event_name } => {
                let context = json!({"hookEventName": event_name, "additionalContext": text});
                json!({"hookSpecificOutput": context}).to_string()
            }
            Self::Cursor => json!({"additional_context": text}).to_string(),
            Self::Markdown => text.trim_end().into(),
        }
    }
}

pub fn run(globals: &Globals) -> ExitCode {
    always_succeed(|| answer_event(globals))
}

/// Runs `work`. An error or a panic shows on stderr, and not in the exit code.
fn always_succeed(work: impl FnOnce() -> Result<()>) -> ExitCode {
    if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(work)) {
        output::fail(&error);
    }
    ExitCode::SUCCESS
}

fn answer_event(globals: &Globals) -> Result<()> {
    let event = ClientEvent::read()?;
    let Some(format) = ContextFormat::of(&event) else {
        return Ok(());
    };
    let Some(root) = find_project(&event, globals) else {
        return Ok(());
    };
    let task = event
        .prompt
        .as_ref()
        .map(|prompt| cut_short(prompt, MAX_TASK_CHARS, ""));
    let call = Call::open(globals.workspaces.open(&root))?;
    let text = capped_briefing(&call, task)?;
    if !text.is_empty() {
        output::print(format.render(&text))?;
    }
    Ok(())
}

/// Returns the root of the project to brief on: the one that the user named, or else the first of
/// the event's. Only a project that has a store counts.
fn find_project(event: &ClientEvent, globals: &Globals) -> Option<PathBuf> {
    let is_named = globals.root.is_some()
        || std::env::var_os("AGI_MCP_ROOT").is_some_and(|root| !root.is_empty());
    let folders = event.folders();
    if is_named || folders.is_empty() {
        let root = globals.project_root().ok()?;
        return has_project_store(globals, &root).then_some(root);
    }
    folders
        .into_iter()
        .filter_map(|folder| find_root(Some(folder), None).ok())
        .find(|root| has_project_store(globals, root))
}

fn has_project_store(globals: &Globals, root: &Path) -> bool {
    let workspace = globals.workspaces.open(root);
    let store = workspace.store();
    // In the home folder, the user's own folder would pass for a project's store.
    let user_dir = user_folder().and_then(|folder| folder.canonicalize().ok());
    let is_users = user_dir.is_some() && store.dir().canonicalize().ok() == user_dir;
    workspace.has_memory() && !is_users
}

/// Returns a briefing of at most [`MAX_BRIEFING_BYTES`]. The budget is in characters, so for text
/// that is not ASCII it is lowered until the briefing fits.
fn capped_briefing(call: &Call, task: Option<String>) -> Result<String> {
    let configured_chars = call.policy().config_or_defaults().briefing_chars;
    let mut request = BriefingRequest {
        task,
        files: Vec::new(),
        max_chars: configured_chars.min(MAX_BRIEFING_BYTES),
    };
    loop {
        let text = briefing(call, &request)?.text;
        if text.len() <= MAX_BRIEFING_BYTES {
            return Ok(text);
        }
        let used_chars = text.chars().count().min(request.max_chars);
        request.max_chars = used_chars * MAX_BRIEFING_BYTES / text.len();
    }
}

#[cfg(test)]
mod tests {
    use std::process::ExitCode;

    use super::always_succeed;

    #[test]
    fn a_panic_is_no_failure() {
        assert_eq!(always_succeed(|| panic!("on purpose")), ExitCode::SUCCESS);
    }
}

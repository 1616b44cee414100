//! The events at which each client runs the hook.

use crate::model::Client;

pub struct HookEvent {
    pub name: &'static str,
    /// The tools or causes for which it runs. Without one, it runs for all.
    pub matcher: Option<&'static str>,
}

const fn every(name: &'static str) -> HookEvent {
    HookEvent {
        name,
        matcher: None,
    }
}

const fn only(name: &'static str, matcher: &'static str) -> HookEvent {
    HookEvent {
        name,
        matcher: Some(matcher),
    }
}

/// Before a tool, only what a guard may refuse and a subagent's task are of use. Any tool's
/// failure may have a known fix.
const CLAUDE: &[HookEvent] = &[
    every("SessionStart"),
    every("UserPromptSubmit"),
    every("SubagentStart"),
    only(
        "PreToolUse",
        "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Agent|Task",
    ),
    only(
        "PostToolUse",
        "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
    ),
    every("PostToolUseFailure"),
    every("PreCompact"),
];

/// There are no matchers, since a later change to one would cost the hook its approval.
const CODEX: &[HookEvent] = &[
    every("SessionStart"),
    every("UserPromptSubmit"),
    every("SubagentStart"),
    every("PreToolUse"),
    every("PostToolUse"),
    every("PreCompact"),
];

/// Failures come as `AfterTool`. With `auto`, `PreCompress` comes before every request.
const GEMINI: &[HookEvent] = &[
    every("SessionStart"),
    every("BeforeAgent"),
    only("BeforeTool", "^(replace|write_file|run_shell_command)$"),
    every("AfterTool"),
    only("PreCompress", "manual"),
];

const CURSOR: &[HookEvent] = &[
    every("sessionStart"),
    every("beforeSubmitPrompt"),
    only("preToolUse", "Write|Edit|StrReplace|Delete|Shell"),
    only(
        "postToolUse",
        "Read|Grep|Write|Edit|StrReplace|Delete|Shell",
    ),
    every("postToolUseFailure"),
    every("preCompact"),
];

/// There are no matchers, since its two harnesses name their tools differently.
const VS_CODE: &[HookEvent] = &[
    every("SessionStart"),
    every("UserPromptSubmit"),
    every("SubagentStart"),
    every("PreToolUse"),
    every("PostToolUse"),
    every("PostToolUseFailure"),
    every("PreCompact"),
];

/// Returns the client's events, its start first. OpenCode has a plugin instead.
pub fn events_of(client: Client) -> &'static [HookEvent] {
    match client {
        Client::Claude => CLAUDE,
        Client::Codex => CODEX,
        Client::Gemini => GEMINI,
        Client::Cursor => CURSOR,
        Client::VsCode => VS_CODE,
        Client::OpenCode => &[],
    }
}

//! What is left to the user after `init`: installing the program, and the approvals that each client asks for.

use std::path::Path;

use super::allow;
use super::client_config::PROGRAM;
use super::context::InitContext;
use super::report::NextSteps;
use crate::model::Client;
use crate::setup::program::Installation;

pub fn warn_if_not_installed(init: &mut InitContext) {
    match Installation::find() {
        Installation::Temporary(runner) => {
            init.report
                .warn(format!("{} {}", runner.problem(), runner.fix()));
        }
        Installation::Missing if !init.options.clients.is_empty() => {
            init.report.warn(format!(
                "{PROGRAM} is not on your PATH, where clients will look for it. Add its folder to PATH."
            ));
        }
        _ => {}
    }
}

pub fn list(init: &mut InitContext) {
    for client in init.requested_clients() {
        let mut steps: Vec<String> = approvals(client).iter().map(ToString::to_string).collect();
        if !allow::takes_rules(client) {
            steps.push("When it asks about a memory tool, allow it for good.".into());
        } else if init.options.allowed_tools.is_empty()
            && let Some(effect) = missing_rules_advice(init.root(), client)
        {
            steps.push(format!(
                "{effect} To allow them, run `agi-mcp init --client {client} --allow`."
            ));
        }
        init.report.next_steps.push(NextSteps { client, steps });
    }
}

/// Returns what a person must do before the client runs the server and the hook.
pub fn approvals(client: Client) -> &'static [&'static str] {
    match client {
        Client::Claude => &[
            "Start `claude` in the project's top folder: below it, the hook does not run.",
            "Trust the folder, and choose to use the agi-mcp server. Both default to no.",
        ],
        Client::Codex => &[
            "Start `codex`, and trust the project.",
            "At \"Hooks need review\", trust the hooks. Until then they are skipped with no warning.",
        ],
        Client::Gemini => &[
            "Start `gemini` in the project's top folder: below it, no server or hook runs.",
            "Trust the folder.",
        ],
        Client::Cursor => &["Open the project, and switch agi-mcp on in Cursor's MCP settings."],
        Client::VsCode => &[
            "Open the project, and trust it.",
            "Run \"MCP: List Servers\", and start agi-mcp.",
        ],
        Client::OpenCode => &["Start `opencode` anew, so that it loads the plugin."],
    }
}

/// Returns how the client holds the memory tools back, if it does and the project has no rules.
pub fn missing_rules_advice(root: &Path, client: Client) -> Option<&'static str> {
    if allow::has_rules(root, client) {
        return None;
    }
    match client {
        Client::Claude => {
            Some("It asks before using the memory tools, and `claude -p` refuses them.")
        }
        Client::Codex => {
            Some("It asks before tools that replace or forget, and `codex exec` cancels them.")
        }
        Client::Gemini => {
            Some("It asks before using the memory tools, and `gemini -p` hides them.")
        }
        Client::Cursor | Client::VsCode | Client::OpenCode => None,
    }
}

//! Which client is at the other end, and what it is told at the start.

use rmcp::model::Implementation;

use crate::activity::{Channel, Heard, record_heard};
use crate::model::Client;
use crate::setup::init::{HookSetup, ServerConfig, hook_setup};
use crate::store::canonical;
use crate::tools::{self, ServerOptions};
use crate::workspace::Call;

/// How each client's name starts, in lower case.
const NAMES: [(&str, Client); 6] = [
    ("claude-code", Client::Claude),
    ("codex", Client::Codex),
    ("gemini-cli", Client::Gemini),
    ("cursor", Client::Cursor),
    ("visual studio code", Client::VsCode),
    ("opencode", Client::OpenCode),
];

pub fn identify(info: &Implementation) -> Option<Client> {
    let name = info.name.to_lowercase();
    let (_, client) = NAMES.iter().find(|(start, _)| name.starts_with(start))?;
    Some(*client)
}

/// Returns the instructions for a client that connects, and records that it did.
pub fn greet(options: &ServerOptions, client: Option<Client>) -> String {
    if options.is_idle() {
        return String::new();
    }
    let mut is_briefed = false;
    // A worker's server says nothing of how the user's own client is set up.
    if let Some(client) = client
        && options.instance.is_none()
        && let Ok(call) = options.open_call()
        && call.workspace().has_memory()
        && let Some(folder) = call.workspace().private_folder()
    {
        // Over HTTP there is no telling where the client was started.
        is_briefed = !options.is_root_fixed
            && hook_will_brief(options, &call, client)
            && !Heard::read(&folder, client).is_hook_silent();
        if !options.is_read_only
            && let Err(cause) = record_heard(&folder, client, Channel::Server)
        {
            tracing::warn!("the client's visit could not be recorded: {cause}");
        }
    }
    match client {
        // It shows only their first line, and copies all of them into every tool's description.
        Some(Client::Codex) => tools::SHORT_INSTRUCTIONS.trim_end().into(),
        Some(Client::Gemini) if is_geminis_second_server(options) => String::new(),
        _ if is_briefed => tools::advice(options),
        _ => tools::instructions(options),
    }
}

/// Returns whether the hook gives the Priority Context at the start, after compaction and to
/// subagents. In Gemini CLI only the instructions reach the last two.
fn hook_will_brief(options: &ServerOptions, call: &Call, client: Client) -> bool {
    if options.is_from_plugin {
        return matches!(client, Client::Claude | Client::OpenCode);
    }
    let runs_hooks_here = match client {
        // It reads the hooks of the folder that it was started in, and starts its servers there.
        Client::Claude => is_started_at_root(call),
        Client::OpenCode => true,
        _ => false,
    };
    runs_hooks_here && hook_setup(call.root(), client).is_ok_and(|setup| setup == HookSetup::Whole)
}

/// Gemini CLI starts both the plugin's server and the project's, and shows the instructions of each.
fn is_geminis_second_server(options: &ServerOptions) -> bool {
    options.is_from_plugin
        && options.open_call().is_ok_and(|call| {
            let config = ServerConfig::find(call.root(), Client::Gemini);
            is_started_at_root(&call) && config.is_ok_and(|config| config.name.is_some())
        })
}

fn is_started_at_root(call: &Call) -> bool {
    canonical(".".as_ref()).is_ok_and(|folder| folder == call.root())
}

//! Has each client that can run `agi-mcp hook` when a conversation starts or was compacted.

use std::path::Path;

use serde_json::{Value, json};

use super::client_config::{member, misshapen};
use super::clients::NAME;
use super::project_file::ProjectFile;
use super::{Client, Init, SetupChange};
use crate::format::{Source, json};
use crate::model::{Diagnostic, Result};

/// The line is committed, so it must be silent for a teammate who lacks the program.
const COMMAND: &str = "command -v agi-mcp >/dev/null 2>&1 && agi-mcp hook || true";
const EVENT: &str = "SessionStart";

impl Client {
    fn hooks_path(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(".claude/settings.json"),
            Self::Codex => Some(".codex/hooks.json"),
            Self::Gemini => Some(".gemini/settings.json"),
            Self::VsCode => Some(".github/hooks/agi-mcp.json"),
            Self::Cursor | Self::OpenCode => None,
        }
    }

    /// It has no matcher, so it runs for every kind of start, compaction included.
    fn hook(self) -> Value {
        let hook = json!({"type": "command", "command": COMMAND});
        if self == Self::VsCode {
            hook
        } else {
            json!({"hooks": [hook]})
        }
    }
}

pub fn install_hooks(init: &mut Init) {
    let is_asked = |client| init.options.clients.contains(&client);
    // VS Code runs Claude Code's hooks as well as its own, and would brief twice.
    let has_claude = is_asked(Client::Claude) || is_installed(init, Client::Claude);
    let is_wanted =
        |client: &&Client| is_asked(**client) && !(**client == Client::VsCode && has_claude);
    for client in Vec::from_iter(Client::ALL.iter().filter(is_wanted)) {
        init.record(install(init, *client));
    }
    if let Some(path) = Client::VsCode.hooks_path()
        && has_claude
        && is_installed(init, Client::VsCode)
    {
        init.report.warnings.push(format!(
            "VS Code also runs Claude Code's hook, and so gets the briefing twice. Delete {path}."
        ));
    }
}

/// The client's file with the hook added, unless it has the hook or takes none.
fn edit(init: &Init, client: Client) -> Result<Option<(ProjectFile, Source)>> {
    let Some(path) = client.hooks_path() else {
        return Ok(None);
    };
    let file = ProjectFile::read(init.root(), path)?;
    Ok(file
        .parse(|config| with_hook(&config, client.hook()))?
        .map(|edited| (file, edited)))
}

fn is_installed(init: &Init, client: Client) -> bool {
    matches!(edit(init, client), Ok(None))
}

fn install(init: &Init, client: Client) -> Result<Option<SetupChange>> {
    let Some((file, edited)) = edit(init, client)? else {
        return Ok(None);
    };
    init.replace(file, &edited, format!("hook for {client}"))
        .map(Some)
}

fn with_hook(config: &Source, hook: Value) -> Result<Option<Source>, Diagnostic> {
    let mut document = json::parse_object(&config.text)?;
    let events = member(&mut document, "hooks", json!({})).as_object_mut();
    let events = events.ok_or_else(|| misshapen(config, "hooks", "hooks by event"))?;
    let hooks = member(events, EVENT, json!([])).as_array_mut();
    let hooks = hooks.ok_or_else(|| misshapen(config, EVENT, "a list of hooks"))?;
    if hooks.iter().any(runs_ours) {
        return Ok(None);
    }
    hooks.push(hook);
    json::rewrite(config, &document).map(Some)
}

/// A person's own spelling counts too, such as one with a path or with `--root`.
fn runs_ours(hook: &Value) -> bool {
    let words = hook["command"]
        .as_str()
        .unwrap_or_default()
        .split([' ', '"', '\'', ';', '\\']);
    let mut from_program =
        words.skip_while(|word| Path::new(word).file_stem() != Some(NAME.as_ref()));
    from_program.any(|word| word == "hook")
        || hook["hooks"]
            .as_array()
            .is_some_and(|group| group.iter().any(runs_ours))
}

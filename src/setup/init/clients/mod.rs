//! Registers the server in the project config of each MCP client.
//!
//! These files are committed, so they name the program and never its path.

use std::env;
use std::path::Path;

use serde_json::{Value, json};
use toml_edit::Item;

use super::client_config::{member, misshapen, misshapen_at};
use super::project_file::{ProjectFile, gap_after, parse_toml};
use super::{Init, SetupChange};
use crate::format::source::Splice;
use crate::format::{Source, json};
use crate::model::{Diagnostic, Result, word_enum};

/// Both the program, and the server's name in a config.
pub(super) const NAME: &str = "agi-mcp";
const SERVERS: &str = "servers by name";

word_enum!(Client {
    Claude = "claude",
    Codex = "codex",
    Gemini = "gemini",
    Cursor = "cursor",
    VsCode = "vscode",
    OpenCode = "opencode",
});

impl Client {
    /// The files that the client reads. If none exists, the first is created.
    fn config_paths(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[".mcp.json"],
            Self::Codex => &[".codex/config.toml"],
            Self::Gemini => &[".gemini/settings.json"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::VsCode => &[".vscode/mcp.json"],
            Self::OpenCode => &["opencode.json", "opencode.jsonc"],
        }
    }

    /// The config with the server added, or `None` if it is there already.
    fn with_server(self, config: &Source) -> Result<Option<Source>, Diagnostic> {
        let in_cwd = json!({"command": NAME, "args": ["serve"]});
        // An editor may start a server elsewhere than in the folder that it has open.
        let args = ["serve", "--root", "${workspaceFolder}"];
        let in_workspace = json!({"type": "stdio", "command": NAME, "args": args});
        match self {
            Self::Claude | Self::Gemini => add_to_json(config, "mcpServers", in_cwd),
            Self::Cursor => add_to_json(config, "mcpServers", in_workspace),
            Self::VsCode => add_to_json(config, "servers", in_workspace),
            Self::OpenCode => add_to_json(
                config,
                "mcp",
                json!({"type": "local", "command": [NAME, "serve"]}),
            ),
            Self::Codex => add_to_toml(config),
        }
    }
}

pub fn register_clients(init: &mut Init) {
    for &client in Client::ALL
        .iter()
        .filter(|it| init.options.clients.contains(it))
    {
        init.record(register(init, client));
    }
    if !init.options.clients.is_empty() && !is_on_path() {
        init.report.warnings.push(format!(
            "{NAME} is not on your PATH, where clients will look for it. Add its folder to PATH."
        ));
    }
}

fn register(init: &Init, client: Client) -> Result<Option<SetupChange>> {
    let mut edits = Vec::new();
    for path in client.config_paths() {
        let file = ProjectFile::read(init.root(), path)?;
        match file.parse(|config| client.with_server(&config))? {
            Some(edited) => edits.push((file, edited)),
            None => return Ok(None),
        }
    }
    let Some((file, edited)) = edits.into_iter().min_by_key(|(file, _)| !file.exists()) else {
        return Ok(None);
    };
    init.replace(file, &edited, format!("server for {client}"))
        .map(Some)
}

fn is_on_path() -> bool {
    let program = format!("{NAME}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&program).is_file())
}

/// A server under our name, or our program under another, is as a person set it up and stays so.
fn is_ours(name: &str, program: Option<&str>) -> bool {
    name == NAME
        || program
            .and_then(|it| Path::new(it).file_stem())
            .is_some_and(|it| it == NAME)
}

fn add_to_json(config: &Source, key: &str, server: Value) -> Result<Option<Source>, Diagnostic> {
    let mut document = json::parse_object(&config.text)?;
    let servers = member(&mut document, key, json!({})).as_object_mut();
    let servers = servers.ok_or_else(|| misshapen(config, key, SERVERS))?;
    let has_ours = servers.iter().any(|(name, server)| {
        let command = &server["command"];
        is_ours(name, command.as_str().or(command[0].as_str()))
    });
    if has_ours {
        return Ok(None);
    }
    servers.insert(NAME.into(), server);
    json::rewrite(config, &document).map(Some)
}

/// Splices the text, since printing the parsed document again would change its line ends.
fn add_to_toml(config: &Source) -> Result<Option<Source>, Diagnostic> {
    const KEY: &str = "mcp_servers";
    let text = &config.text;
    let document = parse_toml(text)?;
    let servers = document.get(KEY);
    let start = servers.and_then(Item::span).map(|span| span.start);
    if let Some(servers) = servers {
        let servers = servers
            .as_table_like()
            .ok_or_else(|| misshapen_at(config, start, KEY, SERVERS))?;
        if servers
            .iter()
            .any(|(name, it)| is_ours(name, it.get("command").and_then(Item::as_str)))
        {
            return Ok(None);
        }
    }
    let settings = [format!("command = \"{NAME}\""), "args = [\"serve\"]".into()];
    let splice = match servers.and_then(Item::as_inline_table).zip(start) {
        // No later header may add to an inline table.
        Some((servers, start)) => {
            let end = if servers.is_empty() { " " } else { "," };
            Splice::insert(
                start + 1,
                format!(" {NAME} = {{ {} }}{end}", settings.join(", ")),
            )
        }
        None => {
            let gap = gap_after(text);
            Splice::insert(
                text.len(),
                format!("{gap}[{KEY}.{NAME}]\n{}\n", settings.join("\n")),
            )
        }
    };
    let edited = config.spliced(vec![splice]);
    match parse_toml(&edited.text) {
        Ok(read) if read.get(KEY).is_some_and(|it| it.get(NAME).is_some()) => Ok(Some(edited)),
        _ => Err(Diagnostic::new(
            1,
            "the server cannot be added here",
            "Add it in an editor",
        )),
    }
}

#[cfg(test)]
mod tests;

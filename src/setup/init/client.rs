//! The files that each client reads.

use crate::model::Client;

impl Client {
    /// Returns the files in which it looks for servers. If none exists, the first is created.
    pub(crate) fn config_paths(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &[".mcp.json"],
            Self::Codex => &[".codex/config.toml"],
            Self::Gemini => &[".gemini/settings.json"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::VsCode => &[".vscode/mcp.json"],
            Self::OpenCode => &["opencode.json", "opencode.jsonc"],
        }
    }

    /// Returns the key of its config that holds the servers by name.
    pub(crate) fn servers_key(self) -> &'static str {
        match self {
            Self::Claude | Self::Gemini | Self::Cursor => "mcpServers",
            Self::Codex => "mcp_servers",
            Self::VsCode => "servers",
            Self::OpenCode => "mcp",
        }
    }

    /// Returns the file that makes it run `agi-mcp hook`.
    pub(crate) fn hooks_path(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
            Self::Cursor => ".cursor/hooks.json",
            Self::VsCode => ".github/hooks/agi-mcp.json",
            Self::OpenCode => ".opencode/plugins/agi-mcp.ts",
        }
    }
}

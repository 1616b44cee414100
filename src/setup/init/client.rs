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

    /// Returns the file in which it looks for hooks, if it can run ours.
    pub(crate) fn hooks_path(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(".claude/settings.json"),
            Self::Codex => Some(".codex/hooks.json"),
            Self::Gemini => Some(".gemini/settings.json"),
            Self::VsCode => Some(".github/hooks/agi-mcp.json"),
            Self::Cursor | Self::OpenCode => None,
        }
    }
}

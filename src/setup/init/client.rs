//! The MCP clients that `init` can set up, and the files that each one reads.

use crate::model::word_enum;

word_enum!(Client {
    Claude = "claude",
    Codex = "codex",
    Gemini = "gemini",
    Cursor = "cursor",
    VsCode = "vscode",
    OpenCode = "opencode",
});

impl Client {
    /// Returns the files in which it looks for servers. If none exists, the first is created.
    pub(super) fn config_paths(self) -> &'static [&'static str] {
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
    pub(super) fn hooks_path(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some(".claude/settings.json"),
            Self::Codex => Some(".codex/hooks.json"),
            Self::Gemini => Some(".gemini/settings.json"),
            Self::VsCode => Some(".github/hooks/agi-mcp.json"),
            Self::Cursor | Self::OpenCode => None,
        }
    }
}

//! The agent programs that agi-mcp can be set up for.

use super::word_enum;

word_enum!(Client {
    Claude = "claude",
    Codex = "codex",
    Gemini = "gemini",
    Cursor = "cursor",
    VsCode = "vscode",
    OpenCode = "opencode",
});

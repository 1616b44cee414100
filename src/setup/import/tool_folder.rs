//! The folders of other programs, which hold settings and prompts beside their rules and memory.

use std::path::Path;

pub struct ToolFolder {
    pub name: &'static str,
    /// What the report calls the source.
    pub program: &'static str,
    /// The files and folders in it that hold rules, memory or subagents.
    wanted: &'static [&'static str],
}

pub const CLAUDE: &str = ".claude";

const TOOL_FOLDERS: [ToolFolder; 6] = [
    ToolFolder {
        name: CLAUDE,
        program: "Claude Code",
        wanted: &["agents", "rules", "memory", "agent-memory", "CLAUDE.md"],
    },
    ToolFolder {
        name: ".cursor",
        program: "Cursor",
        wanted: &["rules"],
    },
    ToolFolder {
        name: ".github",
        program: "GitHub Copilot",
        wanted: &["instructions", "copilot-instructions.md"],
    },
    ToolFolder {
        name: ".mulch",
        program: "mulch",
        wanted: &["expertise", "archive"],
    },
    ToolFolder {
        name: ".serena",
        program: "Serena",
        wanted: &["memories"],
    },
    ToolFolder {
        name: ".windsurf",
        program: "Windsurf",
        wanted: &["rules"],
    },
];

/// Folders of rules. A README in one tells people about the folder, and is no rule.
const RULE_FOLDERS: [&str; 4] = [
    ".claude/rules",
    ".cursor/rules",
    ".github/instructions",
    ".windsurf/rules",
];
/// Files of Markdown that have no extension.
pub const BARE_RULE_FILES: [&str; 3] = [".cursorrules", ".clinerules", ".windsurfrules"];

impl ToolFolder {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOL_FOLDERS.iter().find(|folder| folder.name == name)
    }

    /// Returns the one that `path` is, by the name that was typed or else by its real one.
    pub fn at(path: &Path) -> Option<&'static Self> {
        let by_name = |path: &Path| Self::named(path.file_name()?.to_str()?);
        by_name(path).or_else(|| by_name(&path.canonicalize().ok()?))
    }

    /// Returns why the file or folder `name`, directly in this folder, is not imported.
    pub fn reason_to_leave_out(&self, name: &str) -> Option<&'static str> {
        match name {
            _ if self.wanted.contains(&name) => None,
            "commands" | "prompts" => Some("slash commands, which are not memories"),
            "skills" => Some("skills, which are not memories"),
            _ => Some("not among this program's rules and memory; name it to import it"),
        }
    }
}

pub fn is_readme_of_rules(real_path: &Path) -> bool {
    let stem = real_path.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("readme")
        && RULE_FOLDERS.iter().any(|folder| is_in(real_path, folder))
}

/// Returns whether the program that owns the file loads it always, unless it names some paths.
pub fn is_loaded_by_default(real_path: &Path) -> bool {
    real_path.ends_with(".github/copilot-instructions.md")
        || is_in(real_path, ".claude/rules")
        || BARE_RULE_FILES.iter().any(|name| is_in(real_path, name))
}

/// Returns whether `path` is, or lies below, a path that ends in `ending`.
pub fn is_in(path: &Path, ending: &str) -> bool {
    path.ancestors().any(|above| above.ends_with(ending))
}

//! What a file is for, going by its path from the project's root.

use crate::format::is_markdown;
use crate::model::{Client, Glob};

/// Each folder of path-scoped rules, and the client that loads them itself.
pub const RULE_FOLDERS: [(&str, Client); 3] = [
    (".cursor/rules", Client::Cursor),
    (".github/instructions", Client::VsCode),
    (".claude/rules", Client::Claude),
];
/// Markdown that has no extension.
const BARE_RULE_FILES: [&str; 3] = [".cursorrules", ".clinerules", ".windsurfrules"];
const OTHER_RULE_FOLDERS: [&str; 2] = [".windsurf", ".clinerules"];
const AGENT_FILES: [&str; 5] = [
    "AGENTS.md",
    "AGENT.md",
    "CLAUDE.md",
    "GEMINI.md",
    "copilot-instructions.md",
];
const DOC_FOLDERS: [&str; 3] = ["docs", "doc", "documentation"];
const DECISION_FOLDERS: [&str; 6] = [
    "adr",
    "adrs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "architecture-decision-records",
];
/// What lies in these is about other projects, or about none.
const FOREIGN_FOLDERS: [&str; 7] = [
    "node_modules",
    "vendor",
    "third_party",
    "third-party",
    "testdata",
    "fixtures",
    "__fixtures__",
];
const PATTERNS_FOR_ALL_FILES: [&str; 3] = ["**", "**/*", "*"];

/// A file in one of the [`RULE_FOLDERS`].
pub struct RuleFile<'a> {
    /// The package that it belongs to, with a last slash. It is empty for the project's root.
    base: &'a str,
    pub loaded_by: Client,
}

impl<'a> RuleFile<'a> {
    /// Returns `None` for any other file, and for the README of such a folder.
    pub fn at(path: &'a str) -> Option<Self> {
        if !is_markdown(path) || has_stem(path, "readme") {
            return None;
        }
        RULE_FOLDERS.into_iter().find_map(|(folder, loaded_by)| {
            let (base, rest) = path.split_once(folder)?;
            let is_whole = (base.is_empty() || base.ends_with('/')) && rest.starts_with('/');
            is_whole.then_some(Self { base, loaded_by })
        })
    }

    /// Spells its patterns from the project's root. One for every file scopes it to nothing.
    pub fn files(&self, patterns: &[String]) -> Vec<String> {
        let mut files = Vec::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            let is_at_any_depth = !pattern.contains('/') && Glob::new(pattern).is_some();
            if self.base.is_empty() && PATTERNS_FOR_ALL_FILES.contains(&pattern) {
                continue;
            }
            files.push(if pattern.starts_with(self.base) {
                pattern.into()
            } else if is_at_any_depth {
                format!("{}**/{pattern}", self.base)
            } else {
                format!("{}{pattern}", self.base)
            });
        }
        files
    }
}

pub fn can_be_doc(path: &str) -> bool {
    is_markdown(path) || path.ends_with(".mdx") || is_one_of(&BARE_RULE_FILES, name_of(path))
}

/// Returns whether it is a document where the config names none.
pub fn is_default_doc(path: &str) -> bool {
    let is_doc = has_stem(path, "readme")
        || has_stem(path, "contributing")
        || is_below(&DOC_FOLDERS, path)
        || is_below(&DECISION_FOLDERS, path)
        || is_for_agents(path);
    is_doc && !is_below(&FOREIGN_FOLDERS, path)
}

/// Returns whether some client takes it as instructions.
pub fn is_for_agents(path: &str) -> bool {
    is_one_of(&AGENT_FILES, name_of(path))
        || is_one_of(&BARE_RULE_FILES, name_of(path))
        || is_below(&OTHER_RULE_FOLDERS, path)
        || RuleFile::at(path).is_some()
}

/// Returns whether it is in a folder of decisions, or is named like `adr-7.md` or `0007-use-x.md`.
pub fn is_decision_record(path: &str) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    let is_numbered = name.strip_prefix("adr").is_some_and(|rest| {
        rest.starts_with(|next: char| next.is_ascii_digit() || "-_ ".contains(next))
    });
    !has_stem(path, "readme")
        && (is_numbered || name.starts_with("00") || is_below(&DECISION_FOLDERS, path))
}

fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn has_stem(path: &str, stem: &str) -> bool {
    let (own, _) = name_of(path).split_once('.').unwrap_or_default();
    own.eq_ignore_ascii_case(stem)
}

fn is_below(folders: &[&str], path: &str) -> bool {
    let mut above = path.rsplit('/').skip(1);
    above.any(|folder| is_one_of(folders, folder))
}

fn is_one_of(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

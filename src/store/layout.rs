//! The names of a store's files and folders, and what a path alone says about a file.

use crate::format::Layout;

pub const FOLDER: &str = ".agi-mcp";
pub const NOTEPAD: &str = "notepad.md";
pub const PROJECT_MEMORY: &str = "project-memory.json";
pub const JOURNAL: &str = "journal";
/// Holds what belongs to this checkout alone.
pub const LOCAL: &str = "local";
pub const LOCAL_NOTEPAD: &str = "local/notepad.md";
pub const HISTORY: &str = "local/history.jsonl";
pub const INSTANCES: &str = "local/instances";
pub const GRAPHS: &str = "local/graphs";
/// In the user's folder, holds the private folder of each clone.
pub const PROJECTS: &str = "projects";
/// In a saved graph, the key of the part that quotes entries.
pub const GRAPH_KEY: &str = "graph";

/// Folders that keep themselves out of git, also on a branch that has no store.
const IGNORED_FOLDERS: [&str; 2] = [LOCAL, "state"];

/// Returns the git-ignored folder that a path of the store is in, if any.
pub fn ignored_folder(path: &str) -> Option<&str> {
    let top = path.split('/').next()?;
    IGNORED_FOLDERS.contains(&top).then_some(top)
}

/// Turns a path from the project's root into one from its store.
pub fn within_store(repo_path: &str) -> Option<&str> {
    repo_path.strip_prefix(FOLDER)?.strip_prefix('/')
}

/// Returns whether `path` is, or lies below, a hidden file or an editor's swap, backup or lock file.
pub fn is_editor_temp(path: &str) -> bool {
    path.split('/').any(|name| {
        let is_autosave = name.starts_with('#') && name.ends_with('#');
        name.starts_with('.') || name.ends_with('~') || is_autosave
    })
}

/// Returns whether `path` is a notepad or the project memory, which every writer adds to.
pub fn is_shared(path: &str) -> bool {
    matches!(Layout::of(path), Layout::Notepad | Layout::ProjectMemory)
}

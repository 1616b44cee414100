//! Absolute paths, as people give and read them.

use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::model::{Error, Result};

/// Resolves links and `..`. On Windows it leaves out the `\\?\` that git and people do not expect.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Returns the path in an environment variable, unless it is unset or empty.
pub fn path_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// Returns this program's folder in the user's cache. It may not exist yet.
pub fn cache_folder() -> Result<PathBuf> {
    if let Some(named) = path_from("AGI_MCP_CACHE") {
        return Ok(named);
    }
    // XDG_CACHE_HOME counts on every system, not only where it is the custom.
    let shared = match path_from("XDG_CACHE_HOME").filter(|path| path.is_absolute()) {
        Some(shared) => shared,
        None => etcetera::base_strategy::choose_native_strategy()
            .map_err(|_| Error::invalid("There is no cache folder. Set AGI_MCP_CACHE."))?
            .cache_dir(),
    };
    Ok(shared.join("agi-mcp"))
}

/// Returns `path` for display, with `~` for the home folder.
pub fn with_tilde(path: &Path) -> String {
    match std::env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    }
}

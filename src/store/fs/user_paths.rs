//! Absolute paths, as people give and read them.

use std::io;
use std::path::{Path, PathBuf};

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

/// Returns `path` for display, with `~` for the home folder.
pub fn with_tilde(path: &Path) -> String {
    match std::env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    }
}

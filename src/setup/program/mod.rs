//! Which file a client would run as `agi-mcp`, and whether that file will stay.

mod launcher;
mod runner;

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

pub use launcher::{is_node_launcher, native_npm_package};
pub use runner::Runner;

/// On Windows, npm installs a program as `.cmd`.
const WINDOWS_NAMES: &[&str] = &["agi-mcp.exe", "agi-mcp.cmd", "agi-mcp.bat"];
const NAMES: &[&str] = if cfg!(windows) {
    WINDOWS_NAMES
} else {
    &["agi-mcp"]
};

pub enum Installation {
    OnPath(PathBuf),
    /// It is there only for this run.
    Temporary(Runner),
    Missing,
}

impl Installation {
    pub fn find() -> Self {
        let on_path = files_on(&env::var_os("PATH").unwrap_or_default(), NAMES);
        // Links are not followed, since a lasting one may lead into a runner's cache.
        if let Some(lasting) = on_path.iter().find(|file| Runner::of(file).is_none()) {
            return Self::OnPath(lasting.clone());
        }
        // `pipx run` puts nothing on PATH.
        let mut files = on_path.into_iter().chain(env::current_exe().ok());
        files
            .find_map(|file| Runner::of(&file))
            .map_or(Self::Missing, Self::Temporary)
    }
}

fn files_on(search_path: &OsStr, names: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in env::split_paths(search_path) {
        files.extend(names.iter().map(|name| folder.join(name)));
    }
    files.retain(|file| file.is_file());
    files
}

#[cfg(test)]
mod tests {
    use super::{WINDOWS_NAMES, files_on};

    #[test]
    fn on_windows_npms_shim_is_found_and_its_script_for_sh_is_not() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["agi-mcp", "agi-mcp.cmd"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let found = files_on(folder.path().as_os_str(), WINDOWS_NAMES);
        assert_eq!(found, [folder.path().join("agi-mcp.cmd")]);
    }
}

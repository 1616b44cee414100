//! Running the user's editor on a file.

use std::env;
use std::io::{IsTerminal, stdin};
use std::path::Path;
use std::process::Command;

use crate::model::{Error, Result};

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// A shell line such as `code --wait`, which takes a file's path as its last word.
pub struct Editor(String);

impl Editor {
    /// Takes `VISUAL`, then `EDITOR`, and then the system's own if there is a terminal for it.
    pub fn of_user() -> Result<Self> {
        for name in ["VISUAL", "EDITOR"] {
            if let Ok(line) = env::var(name)
                && !line.trim().is_empty()
            {
                return Ok(Self(line));
            }
        }
        if !stdin().is_terminal() {
            return Err(Error::invalid(
                "There is no editor to run. Set VISUAL or EDITOR.",
            ));
        }
        Ok(Self(DEFAULT_EDITOR.into()))
    }

    /// Waits for the editor to end, and fails unless it ends well.
    pub fn open(&self, path: &Path) -> Result<()> {
        let line = &self.0;
        let outcome = match self.command(path).status() {
            Ok(status) if status.success() => return Ok(()),
            Ok(status) => status.to_string(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::invalid(format!(
            "The editor `{line}` failed ({outcome}), so nothing was written."
        )))
    }

    #[cfg(not(windows))]
    fn command(&self, path: &Path) -> Command {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("{} \"$@\"", self.0), "editor"])
            .arg(path);
        command
    }

    #[cfg(windows)]
    fn command(&self, path: &Path) -> Command {
        use std::os::windows::process::CommandExt;

        let mut command = Command::new("cmd");
        command.raw_arg(format!("/S /C \"{} \"{}\"\"", self.0, path.display()));
        command
    }
}

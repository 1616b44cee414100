//! How a program's name, or a line for the shell, becomes a command on each platform.

use std::env;
use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

/// The environment variables that give a hook the project's folder.
pub const ROOT_VARIABLES: [&str; 2] = ["AGI_MCP_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
/// `Command` tries only the first, but npm installs programs as `.cmd`.
const WINDOWS_EXTENSIONS: [&str; 3] = ["exe", "cmd", "bat"];
/// With these, `sh` reports a program that is not executable, not found, or ended by a signal.
const SHELL_EXIT_CODES: RangeInclusive<i32> = 126..=159;

pub fn program_command(program: &str) -> Command {
    if cfg!(windows)
        && let Some(found) = find_windows_program(program, &search_path())
    {
        return Command::new(found);
    }
    Command::new(program)
}

/// Runs the line with `sh`. On Windows that is only for a line which `cmd` cannot run.
pub fn shell_command(line: &str) -> Command {
    #[cfg(windows)]
    if !needs_sh(line) {
        use std::os::windows::process::CommandExt;

        // `cmd` does not undo the quoting of `arg`. With /S it strips just the outer quotes.
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/D /S /C \"{line}\""));
        return command;
    }
    let mut command = Command::new(sh_program());
    command.args(["-c", line]);
    command
}

/// Returns whether a line that failed may not have started its program, or run it to its end.
pub fn may_not_have_run(line: &str, status: ExitStatus) -> bool {
    // `cmd` reports a missing program as 1, like any other failure.
    let was_run_by_cmd = cfg!(windows) && !needs_sh(line);
    was_run_by_cmd
        || status
            .code()
            .is_none_or(|code| SHELL_EXIT_CODES.contains(&code))
}

/// Returns whether a line starts with a shell script or a `./` path, or reads a `$VARIABLE` of
/// the project's folder.
fn needs_sh(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let program = first_word.trim_matches(['"', '\'']);
    program.starts_with("./")
        || program.ends_with(".sh")
        || ROOT_VARIABLES
            .iter()
            .any(|name| line.contains(&format!("${name}")) || line.contains(&format!("${{{name}")))
}

/// Git for Windows puts `cmd\git.exe` on the PATH, and keeps `bin\sh.exe` off it.
fn sh_program() -> PathBuf {
    if cfg!(windows)
        && let Some(git) = find_windows_program("git", &search_path())
        && let Some(installation) = git.ancestors().nth(2)
        && installation.join("bin/sh.exe").is_file()
    {
        return installation.join("bin/sh.exe");
    }
    "sh".into()
}

fn search_path() -> OsString {
    env::var_os("PATH").unwrap_or_default()
}

/// A relative folder of `search_path` is passed over, since it could lie in a cloned project.
fn find_windows_program(program: &str, search_path: &OsStr) -> Option<PathBuf> {
    for folder in env::split_paths(search_path).filter(|folder| folder.is_absolute()) {
        for extension in WINDOWS_EXTENSIONS {
            let candidate = folder.join(format!("{program}.{extension}"));
            if candidate.is_file() {
                return Some(candidate);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_npm_installed_is_found_by_its_windows_name() {
        let folder = tempfile::tempdir().unwrap();
        // npm writes a script for `sh` too, which Windows cannot start.
        for name in ["gemini", "gemini.cmd"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let find = |program: &str| find_windows_program(program, folder.path().as_os_str());
        let expected = Some(folder.path().join("gemini.cmd"));
        assert_eq!(find("gemini"), expected);
        assert_eq!(
            find(folder.path().join("gemini").to_str().unwrap()),
            expected
        );
        assert_eq!(find("codex"), None);
    }

    #[test]
    fn only_a_line_that_cmd_cannot_run_needs_sh() {
        for line in [
            "./validate",
            "hooks/a.sh -v",
            "python \"${CLAUDE_PROJECT_DIR}/a.py\"",
        ] {
            assert!(needs_sh(line), "{line}");
        }
        for line in [
            "check.cmd",
            "node %CLAUDE_PROJECT_DIR%\\a.js",
            "pwsh -c $input",
        ] {
            assert!(!needs_sh(line), "{line}");
        }
    }
}

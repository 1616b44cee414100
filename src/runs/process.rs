//! A child process that does not outlive its use, and whose own children do not either.

use std::io;
use std::process::{Child, Command};

use crate::model::TOKEN_VARIABLE;

/// Dropping it kills the child and all that the child started. On Unix, so does the end of this
/// process, however it ends.
pub struct ProcessGroup {
    pub child: Child,
    #[cfg(unix)]
    _watchdog: Watchdog,
}

impl ProcessGroup {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let watchdog = Watchdog::spawn()?;
        let child = command
            .env_remove(TOKEN_VARIABLE)
            .process_group(watchdog.shell.id().cast_signed())
            .spawn()?;
        Ok(Self {
            child,
            _watchdog: watchdog,
        })
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let child = command.env_remove(TOKEN_VARIABLE).spawn()?;
        Ok(Self { child })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A shell that leads the process group, and kills the group when its stdin closes. Only this
/// process holds the other end, so that needs no signal handler and works after SIGKILL too.
#[cfg(unix)]
struct Watchdog {
    shell: Child,
}

#[cfg(unix)]
impl Watchdog {
    /// TERM comes first, so that an agent can end what it started in groups of their own.
    const SCRIPT: &str = "trap '' HUP INT TERM; read _; kill -TERM 0; sleep 1; kill -KILL 0";

    fn spawn() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let shell = Command::new("/bin/sh")
            .args(["-c", Self::SCRIPT])
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { shell })
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};

        let _ = kill_process_group(Pid::from_child(&self.shell), Signal::KILL);
        let _ = self.shell.wait();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_child_is_not_given_the_http_token() -> io::Result<()> {
        let mut command = Command::new("sh");
        command
            .args(["-c", r#"test -z "$AGI_MCP_TOKEN""#])
            .env("AGI_MCP_TOKEN", "sesame");
        assert!(ProcessGroup::spawn(&mut command)?.child.wait()?.success());
        Ok(())
    }
}

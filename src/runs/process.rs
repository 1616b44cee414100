//! A child process that does not outlive its use, and neither do its own children.

use std::io;
use std::process::{Child, Command};

use crate::model::TOKEN_VARIABLE;

/// Dropping it ends the child and all that the child started. On Unix, so does the end of this
/// process, however it ends.
pub struct Group {
    pub child: Child,
    #[cfg(unix)]
    _warden: Warden,
}

/// A shell that leads the process group, and ends it when its stdin closes. Only this process
/// holds the other end, so that needs no signal handler and works after SIGKILL too.
#[cfg(unix)]
struct Warden(Child);

#[cfg(unix)]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // TERM first, so that an agent can end what it started in groups of their own.
        const WATCH: &str = "trap '' HUP INT TERM; read _; kill -TERM 0; sleep 1; kill -KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCH]).current_dir("/").process_group(0);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let warden = Warden(shell.spawn()?);
        command.env_remove(TOKEN_VARIABLE);
        let child = command.process_group(warden.0.id().cast_signed()).spawn()?;
        Ok(Self {
            child,
            _warden: warden,
        })
    }
}

#[cfg(unix)]
impl Drop for Warden {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

#[cfg(not(unix))]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command
            .env_remove(TOKEN_VARIABLE)
            .spawn()
            .map(|child| Self { child })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill();
        let _ = self.child.wait();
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
        assert!(Group::spawn(&mut command)?.child.wait()?.success());
        Ok(())
    }
}

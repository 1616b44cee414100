//! A child process that does not outlive its use, and neither do its own children.

use std::io;
use std::process::{Child, Command};

/// Dropping it ends the child and all that the child started.
pub struct Group {
    pub child: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(|child| Self { child })
    }

    #[cfg(unix)]
    fn end_descendants(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }

    #[cfg(not(unix))]
    fn end_descendants(&self) {
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end_descendants();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! When a client was last heard from. It is the time of an empty file.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{self, FOLDER};
use crate::model::{Client, Time, word_enum};

word_enum!(Channel { Hook = "hook", Server = "server" });

/// A client may run its start hook so long before it connects, as while it waits for an approval.
const START_SECONDS: i64 = 60;

/// When a client last ran the hook, and when it last connected to the server.
#[derive(Clone, Copy, Default)]
pub struct Heard {
    pub hook: Option<Time>,
    pub server: Option<Time>,
}

impl Heard {
    pub fn read(private_folder: &Path, client: Client) -> Self {
        let time_of = |channel| {
            let metadata = path_of(private_folder, client, channel).metadata().ok()?;
            Time::from_system(metadata.modified().ok()?)
        };
        Self {
            hook: time_of(Channel::Hook),
            server: time_of(Channel::Server),
        }
    }

    /// Returns whether the client's last connection came with no run of the hook.
    pub fn is_hook_silent(self) -> bool {
        self.server.is_some_and(|server| {
            self.hook
                .is_none_or(|hook| server.seconds_since(hook) > START_SECONDS)
        })
    }
}

pub fn record_heard(private_folder: &Path, client: Client, channel: Channel) -> io::Result<()> {
    files::open(&path_of(private_folder, client, channel))?.set_modified(SystemTime::now())
}

fn path_of(private_folder: &Path, client: Client, channel: Channel) -> PathBuf {
    private_folder
        .join(FOLDER)
        .join(format!("heard/{client}.{channel}"))
}

//! When a client was last heard from. It is the time of an empty file.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{self, FOLDER};
use crate::model::{Client, word_enum};

word_enum!(Channel { Hook = "hook", Server = "server" });

pub fn record_heard(private_folder: &Path, client: Client, channel: Channel) -> io::Result<()> {
    files::open(&path_of(private_folder, client, channel))?.set_modified(SystemTime::now())
}

fn path_of(private_folder: &Path, client: Client, channel: Channel) -> PathBuf {
    private_folder
        .join(FOLDER)
        .join(format!("heard/{client}.{channel}"))
}

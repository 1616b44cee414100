use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::SystemTime;

pub fn open_options() -> OpenOptions {
    OpenOptions::new()
}

/// Returns options that keep others from removing the file while it is open.
pub fn lock_options() -> OpenOptions {
    const SHARE_READ_AND_WRITE: u32 = 3;
    let mut options = OpenOptions::new();
    options.share_mode(SHARE_READ_AND_WRITE);
    options
}

/// Returns the time of creation, which stands in for an inode number.
pub fn identity(metadata: &Metadata) -> u64 {
    let since_epoch = metadata
        .created()
        .ok()
        .and_then(|created| created.duration_since(SystemTime::UNIX_EPOCH).ok());
    since_epoch.map_or(0, |since_epoch| since_epoch.as_nanos() as u64)
}

/// Returns the time of modification, which stands in for a ctime.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Does nothing: Windows has no call for it.
pub fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

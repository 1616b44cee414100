use std::fs::{Metadata, OpenOptions};
use std::io;
use std::path::Path;
use std::time::SystemTime;

pub fn open_options() -> OpenOptions {
    OpenOptions::new()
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

/// Does nothing: Windows has no call for it.
pub fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

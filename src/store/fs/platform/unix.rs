use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::fs::OFlags;

/// Returns options that follow no link at the last step, and do not hang on a pipe.
pub fn open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed());
    options
}

/// Returns the inode number, which tells one file from another that had the same name.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// Returns the ctime. Unlike the time of modification, no tool can set it back.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = u64::try_from(metadata.ctime()).ok()?;
    let nanos = u32::try_from(metadata.ctime_nsec()).ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanos))
}

/// Makes the renames in a folder durable. Some file systems cannot, and say so.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    let Err(cause) = File::open(dir)?.sync_all() else {
        return Ok(());
    };
    match cause.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ => Err(cause),
    }
}

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::fs::OFlags;
use rustix::io::Errno;

/// Returns options that follow no link at the last step, and do not hang on a pipe.
pub fn open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed());
    options
}

pub fn lock_options() -> OpenOptions {
    open_options()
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

/// Makes the renames in a folder durable.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    sync_file(&File::open(dir)?)
}

/// Makes a file as durable as its file system can. On macOS, `sync_all` asks the drive itself to
/// flush, which a network share refuses. Some file systems have no sync at all.
pub fn sync_file(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(cause) if Errno::from_io_error(&cause).is_some_and(is_unsupported) => {}
        done => return done,
    }
    match rustix::fs::fsync(file) {
        Err(errno) if is_unsupported(errno) => Ok(()),
        done => Ok(done?),
    }
}

/// Returns whether this is one of the ways in which a file system says that it lacks a call.
pub fn is_unsupported(errno: Errno) -> bool {
    [
        Errno::INVAL,
        Errno::NOSYS,
        Errno::NOTSUP,
        Errno::OPNOTSUPP,
        Errno::NOTTY,
    ]
    .contains(&errno)
}

#[cfg(test)]
mod tests {
    use super::{File, sync_file};

    #[test]
    fn what_cannot_be_synced_is_no_failure() {
        let (_, pipe) = std::io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(pipe));
        #[cfg(target_os = "linux")]
        assert!(pipe.sync_all().is_err());
        sync_file(&pipe).unwrap();
    }
}

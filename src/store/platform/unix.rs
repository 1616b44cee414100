use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::OFlags;

pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Options that follow no link at the last step, and do not hang on a pipe.
pub fn open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags((OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed());
    options
}

/// Tells one file from another that had the same name.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// Unlike the time of modification, no tool can set this one back.
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = u64::try_from(metadata.ctime()).ok()?;
    let nanos = u32::try_from(metadata.ctime_nsec()).ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanos))
}

/// An open file is never in the way of a rename.
pub(super) fn is_in_use(_: &io::Error) -> bool {
    false
}

/// Makes a rename durable. Some file systems cannot, and say so.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    File::open(dir)?
        .sync_all()
        .or_else(|cause| match cause.kind() {
            ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
            _ => Err(cause),
        })
}

/// Exchanges two files, so that what a write displaced can be checked and put back.
pub fn swap(spare: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, spare, CWD, target, RenameFlags::EXCHANGE) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            done => return Ok(done?),
        }
    }
    super::swap_in_steps(spare, target)
}

use std::fs::{Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Without the `\\?\` in front, which git and people do not expect.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(plain
        .filter(|text| !text.starts_with("UNC"))
        .map_or_else(|| path.clone(), PathBuf::from))
}

pub fn open_options() -> OpenOptions {
    OpenOptions::new()
}

pub fn identity(metadata: &Metadata) -> u64 {
    let age = metadata
        .created()
        .ok()
        .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_nanos() as u64)
}

pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

pub(super) fn is_in_use(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    matches!(
        cause.raw_os_error(),
        Some(ACCESS_DENIED | SHARING_VIOLATION)
    )
}

/// Windows has no call for it.
pub fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn swap(spare: &Path, target: &Path) -> io::Result<()> {
    super::swap_in_steps(spare, target)
}

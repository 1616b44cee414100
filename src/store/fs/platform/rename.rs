//! Moving files into place.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

const IN_USE_TIMEOUT: Duration = Duration::from_secs(2);

/// Repeats `step` while its file is in use. Windows will not move or replace a file that an editor
/// or a virus scanner has open.
pub fn retry_while_in_use(mut step: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match step() {
            Err(cause) if is_in_use(&cause) && started.elapsed() < IN_USE_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(5));
            }
            done => return done,
        }
    }
}

/// On Unix, an open file is never in the way of a rename.
fn is_in_use(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(
            cause.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION)
        )
}

/// Gives a file a name that nothing has, or fails with `AlreadyExists`.
pub fn rename_to_new(temp_file: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        match renameat_with(CWD, temp_file, CWD, target, RenameFlags::NOREPLACE) {
            Err(errno) if super::unix::is_unsupported(errno) => {}
            done => return Ok(done?),
        }
    }
    retry_while_in_use(|| link_to_new(temp_file, target))
}

/// Does a [`rename_to_new`] where the system has no call for it.
fn link_to_new(temp_file: &Path, target: &Path) -> io::Result<()> {
    if fs::hard_link(temp_file, target).is_err() {
        return rename_if_absent(temp_file, target);
    }
    // The file is in place, whether or not its other name goes.
    let _ = fs::remove_file(temp_file);
    Ok(())
}

/// Does the same with no hard links either, as on FAT and some network shares. It would replace a
/// file that appears between its two steps.
fn rename_if_absent(temp_file: &Path, target: &Path) -> io::Result<()> {
    match target.symlink_metadata() {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => fs::rename(temp_file, target),
        Err(cause) => Err(cause),
    }
}

/// Exchanges two files, so that what a write displaced can be checked and put back.
pub fn swap(temp_file: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};

        match renameat_with(CWD, temp_file, CWD, target, RenameFlags::EXCHANGE) {
            Err(errno) if super::unix::is_unsupported(errno) => {}
            done => return Ok(done?),
        }
    }
    swap_in_steps(temp_file, target)
}

/// Does a [`swap`] where the system has no call for it. `target` is whole at each instant, but a
/// rename-save between the first two steps is not noticed, so they are only repeated together.
fn swap_in_steps(temp_file: &Path, target: &Path) -> io::Result<()> {
    let backup = temp_file.with_extension("old");
    let back_up_and_replace = || {
        if backup.exists() {
            fs::remove_file(&backup)?;
        }
        if fs::hard_link(target, &backup).is_err() {
            fs::copy(target, &backup)?;
        }
        fs::rename(temp_file, target)
    };
    if let Err(cause) = retry_while_in_use(back_up_and_replace) {
        let _ = fs::remove_file(&backup);
        return Err(cause);
    }
    // The new file is in place, so this is no failure, even if the old one is lost.
    if retry_while_in_use(|| fs::rename(&backup, temp_file)).is_err() {
        let _ = fs::remove_file(&backup);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{ErrorKind, link_to_new, rename_if_absent, rename_to_new, swap, swap_in_steps};

    #[test]
    fn each_way_to_a_new_name_leaves_a_file_that_is_there_alone() {
        for rename in [rename_to_new, link_to_new, rename_if_absent] {
            let folder = tempfile::tempdir().unwrap();
            let temp_file = folder.path().join("temp");
            let target = folder.path().join("target");
            fs::write(&temp_file, "first").unwrap();
            rename(&temp_file, &target).unwrap();
            assert!(!temp_file.exists());
            fs::write(&temp_file, "second").unwrap();
            let refusal = rename(&temp_file, &target).unwrap_err();
            assert_eq!(refusal.kind(), ErrorKind::AlreadyExists);
            assert_eq!(fs::read_to_string(&target).unwrap(), "first");
        }
    }

    #[test]
    fn both_ways_to_swap_leave_the_old_content_in_the_temp_file() {
        for swap in [swap, swap_in_steps] {
            let folder = tempfile::tempdir().unwrap();
            let temp_file = folder.path().join("temp");
            let target = folder.path().join("target");
            fs::write(&temp_file, "new").unwrap();
            fs::write(&target, "old").unwrap();
            swap(&temp_file, &target).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), "new");
            assert_eq!(fs::read_to_string(&temp_file).unwrap(), "old");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        }
    }

    #[test]
    #[cfg(windows)]
    fn a_swap_waits_for_a_reader_that_forbids_it() {
        use std::os::windows::fs::OpenOptionsExt;
        use std::time::Duration;

        const SHARE_READ_ONLY: u32 = 1;
        let folder = tempfile::tempdir().unwrap();
        let temp_file = folder.path().join("temp");
        let target = folder.path().join("target");
        fs::write(&temp_file, "new").unwrap();
        fs::write(&target, "old").unwrap();
        let scanner = fs::OpenOptions::new()
            .read(true)
            .share_mode(SHARE_READ_ONLY)
            .open(&target)
            .unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(Duration::from_millis(100));
                drop(scanner);
            });
            swap(&temp_file, &target).unwrap();
        });
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::read_to_string(&temp_file).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

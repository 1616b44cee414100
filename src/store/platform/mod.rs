//! What differs between operating systems.

use std::fs;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
mod windows;
#[cfg(not(unix))]
pub use windows::*;

const WAIT_FOR_READERS: Duration = Duration::from_secs(2);

/// Windows will not move or replace a file that an editor or a virus scanner has open.
pub fn once_free(mut step: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match step() {
            Err(cause) if is_in_use(&cause) && started.elapsed() < WAIT_FOR_READERS => {
                std::thread::sleep(Duration::from_millis(5));
            }
            done => return done,
        }
    }
}

/// [`swap`] where the system has no call for it. `target` is whole at each instant, but a
/// rename-save between the first two steps is not noticed, so they are only repeated together.
fn swap_in_steps(spare: &Path, target: &Path) -> io::Result<()> {
    let aside = spare.with_extension("old");
    let replace = || {
        if aside.exists() {
            fs::remove_file(&aside)?;
        }
        fs::hard_link(target, &aside).or_else(|_| fs::copy(target, &aside).map(drop))?;
        fs::rename(spare, target)
    };
    once_free(replace).inspect_err(|_| drop(fs::remove_file(&aside)))?;
    once_free(|| fs::rename(&aside, spare))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_swap_leave_the_old_content_in_the_spare() {
        for swap in [swap, swap_in_steps] {
            let folder = tempfile::tempdir().unwrap();
            let (spare, target) = (folder.path().join("spare"), folder.path().join("target"));
            fs::write(&spare, "new").unwrap();
            fs::write(&target, "old").unwrap();
            swap(&spare, &target).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), "new");
            assert_eq!(fs::read_to_string(&spare).unwrap(), "old");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        }
    }

    #[test]
    #[cfg(windows)]
    fn a_swap_waits_for_a_reader_that_forbids_it() {
        use std::os::windows::fs::OpenOptionsExt;
        const SHARE_READ_ONLY: u32 = 1;
        let folder = tempfile::tempdir().unwrap();
        let (spare, target) = (folder.path().join("spare"), folder.path().join("target"));
        fs::write(&spare, "new").unwrap();
        fs::write(&target, "old").unwrap();
        let scanner = open_options()
            .read(true)
            .share_mode(SHARE_READ_ONLY)
            .open(&target)
            .unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(Duration::from_millis(100));
                drop(scanner);
            });
            swap(&spare, &target).unwrap();
        });
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::read_to_string(&spare).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

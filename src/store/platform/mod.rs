//! What differs between operating systems.

use std::fs;
use std::io;
use std::path::Path;

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;
#[cfg(not(unix))]
mod windows;
#[cfg(not(unix))]
pub use windows::*;

/// [`swap`] where the system has no call for it. `target` is whole at each instant, but a
/// rename-save between the first two steps is not noticed.
fn swap_in_steps(spare: &Path, target: &Path) -> io::Result<()> {
    let aside = spare.with_extension("old");
    fs::hard_link(target, &aside).or_else(|_| fs::copy(target, &aside).map(drop))?;
    fs::rename(spare, target).inspect_err(|_| drop(fs::remove_file(&aside)))?;
    fs::rename(&aside, spare)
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
}

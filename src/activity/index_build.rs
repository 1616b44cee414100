//! Keeping hooks that run out of time from each starting a build of the index.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::files::{self, FOLDER};

const PAUSE: Duration = Duration::from_secs(60);

/// Returns true at most once a minute, among all processes.
pub fn claim_index_build(private_folder: &Path) -> bool {
    let path = private_folder.join(FOLDER).join("index-build");
    let last = path.metadata().and_then(|metadata| metadata.modified());
    let is_recent = last.is_ok_and(|last| last.elapsed().is_ok_and(|age| age < PAUSE));
    !is_recent
        && files::open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .is_ok()
}

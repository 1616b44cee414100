//! Telling whether a file is still the same, without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::platform::{changed_at, identity};

/// Longer than a tick of a file system's clock that counts fractions of a second.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The tick of one that counts whole seconds, or pairs of them.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// What `stat` says of a file. Two versions differ in it, unless both are from one clock tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStat {
    size: u64,
    modified: Option<SystemTime>,
    changed: Option<SystemTime>,
    identity: u64,
}

impl FileStat {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed: changed_at(metadata),
            identity: identity(metadata),
        }
    }

    /// Returns a hash of all fields. It is the same in every process, so it can be stored.
    pub fn fingerprint(&self) -> u64 {
        let fields = [
            i128::from(self.size),
            unix_nanos(self.modified),
            unix_nanos(self.changed),
            i128::from(self.identity),
        ];
        xxh3_64(fields.map(i128::to_le_bytes).as_flattened())
    }

    pub fn without_ctime(self) -> Self {
        Self {
            changed: None,
            ..self
        }
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity == other.identity
    }

    /// Returns how long ago the file was changed. A time in the future counts as now.
    pub fn age(&self) -> Duration {
        self.changed
            .and_then(|changed| changed.elapsed().ok())
            .unwrap_or_default()
    }

    /// Returns whether the file changed so lately that a further change might give the same stat.
    pub fn is_racy(&self) -> bool {
        let has_fine_clock = self
            .changed
            .and_then(|changed| changed.duration_since(SystemTime::UNIX_EPOCH).ok())
            .is_some_and(|since_epoch| since_epoch.subsec_nanos() != 0);
        let tick = if has_fine_clock {
            FINE_TICK
        } else {
            COARSE_TICK
        };
        self.age() <= tick
    }
}

fn unix_nanos(time: Option<SystemTime>) -> i128 {
    match time.map(|time| time.duration_since(SystemTime::UNIX_EPOCH)) {
        Some(Ok(after)) => after.as_nanos().cast_signed(),
        Some(Err(before)) => -before.duration().as_nanos().cast_signed(),
        None => i128::MIN,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_field_counts_in_the_fingerprint() {
        let second = Duration::from_secs(1);
        let stat = FileStat {
            size: 1,
            modified: Some(SystemTime::UNIX_EPOCH + second),
            changed: Some(SystemTime::UNIX_EPOCH + second),
            identity: 1,
        };
        let mut stats = [stat; 6];
        stats[1].size = 2;
        stats[2].modified = Some(SystemTime::UNIX_EPOCH - second);
        stats[3].modified = None;
        stats[4].changed = Some(SystemTime::UNIX_EPOCH + second + Duration::from_micros(1));
        stats[5].identity = 2;
        let fingerprints: HashSet<u64> = stats.iter().map(FileStat::fingerprint).collect();
        assert_eq!(fingerprints.len(), stats.len());
    }
}

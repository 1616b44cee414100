//! Which files a read has to look at, given what this process has looked at already.
//!
//! A sweep is a `stat` of every file in a folder. After one, a server need look only at the paths
//! that its watcher or the change log names. A command has no watcher, so each call sweeps once.
//!
//! On a network share, or through a hard link, an edit may cause no event. So even a server's
//! sweep counts only for some seconds.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::area::Area;
use crate::store::{ChangeReport, Changed};

/// Without a watcher, a call that takes long sweeps again after this much time.
const UNWATCHED_SWEEP_LIFE: Duration = Duration::from_secs(1);
/// With a watcher, a sweep lasts for this many times as long as its listing took, within bounds.
const LIFE_PER_LISTING: u32 = 20;
const MIN_WATCHED_SWEEP_LIFE: Duration = Duration::from_secs(2);
const MAX_WATCHED_SWEEP_LIFE: Duration = Duration::from_secs(30);
/// Past this many named paths, a sweep is as cheap.
const MAX_NAMED_PATHS: usize = 20_000;

/// How up to date a read must be.
#[derive(Clone, Copy)]
pub enum Recency {
    /// It sees every change that was made before this.
    Since(Instant),
    /// The same, but in a large folder it may miss an edit in place of the last half minute.
    AboutSince(Instant),
}

impl Recency {
    pub fn instant(self) -> Instant {
        match self {
            Self::Since(instant) | Self::AboutSince(instant) => instant,
        }
    }
}

#[derive(Default)]
pub struct Freshness {
    is_watching: bool,
    swept: HashMap<Area, Sweep>,
}

struct Sweep {
    started: Instant,
    ended: Instant,
    /// How long it took to list and `stat` the files.
    listing_time: Duration,
    /// The paths that were named since, and not yet looked at.
    named: HashSet<String>,
}

impl Sweep {
    fn is_recent_at(&self, now: Instant) -> bool {
        let life = (self.listing_time * LIFE_PER_LISTING)
            .clamp(MIN_WATCHED_SWEEP_LIFE, MAX_WATCHED_SWEEP_LIFE);
        now.saturating_duration_since(self.ended) < life
    }
}

pub enum Due {
    Sweep,
    Paths(HashSet<String>),
}

impl Freshness {
    pub fn take_in(&mut self, report: ChangeReport) {
        self.is_watching = report.is_watching;
        let Changed::Paths(paths) = report.changed else {
            self.swept.clear();
            return;
        };
        for path in paths {
            if let Some(area) = Area::of_path(&path)
                && let Some(sweep) = self.swept.get_mut(&area)
            {
                sweep.named.insert(path);
            }
        }
        self.swept
            .retain(|_, sweep| sweep.named.len() <= MAX_NAMED_PATHS);
    }

    /// Returns what a call must look at in `area`. The caller then sees to it, or drops this.
    pub fn take_due(&mut self, area: Area, call_started: Instant) -> Due {
        // A shared file costs one `stat`, so it is always looked at.
        let Some(sweep) = self.swept.get_mut(&area).filter(|_| area.is_folder()) else {
            return Due::Sweep;
        };
        let is_of_this_call =
            sweep.started >= call_started && sweep.ended.elapsed() < UNWATCHED_SWEEP_LIFE;
        if is_of_this_call || (self.is_watching && sweep.is_recent_at(call_started)) {
            Due::Paths(std::mem::take(&mut sweep.named))
        } else {
            Due::Sweep
        }
    }

    pub fn record_sweep(&mut self, area: Area, started: Instant, listing_time: Duration) {
        self.swept.insert(
            area,
            Sweep {
                started,
                ended: Instant::now(),
                listing_time,
                named: HashSet::new(),
            },
        );
    }

    pub fn forget(&mut self, area: Area) {
        self.swept.remove(&area);
    }
}

#[cfg(test)]
mod tests {
    use super::{Area, ChangeReport, Changed, Due, Duration, Freshness, Instant};

    #[test]
    fn a_silent_watcher_is_believed_for_longer_the_more_a_sweep_costs() {
        let sweeps_again = |listing_millis, idle_seconds| {
            let mut freshness = Freshness::default();
            let listing_time = Duration::from_millis(listing_millis);
            freshness.record_sweep(Area::Memories, Instant::now(), listing_time);
            freshness.take_in(ChangeReport {
                is_watching: true,
                changed: Changed::default(),
            });
            let idle = Duration::from_secs(idle_seconds);
            let next_call = freshness.swept[&Area::Memories].ended + idle;
            matches!(freshness.take_due(Area::Memories, next_call), Due::Sweep)
        };
        assert!(!sweeps_again(1, 1));
        assert!(sweeps_again(1, 2));
        assert!(!sweeps_again(500, 9));
        assert!(sweeps_again(500, 10));
        assert!(sweeps_again(60_000, 30));
    }
}

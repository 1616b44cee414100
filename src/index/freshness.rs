//! Which files a read has to look at, given what this process has looked at already.
//!
//! A sweep is a `stat` of every file in a folder. After one, a server need look only at the paths
//! that its watcher or the change log names. A command has no watcher, so each call sweeps once.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::area::Area;
use crate::store::{ChangeReport, Changed};

/// Without a watcher, a call that takes long sweeps again after this much time.
const UNWATCHED_SWEEP_LIFE: Duration = Duration::from_secs(1);
/// Past this many named paths, a sweep is as cheap.
const MAX_NAMED_PATHS: usize = 20_000;

#[derive(Default)]
pub struct Freshness {
    is_watching: bool,
    swept: HashMap<Area, Sweep>,
}

struct Sweep {
    started: Instant,
    ended: Instant,
    /// The paths that were named since, and not yet looked at.
    named: HashSet<String>,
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
        if self.is_watching || is_of_this_call {
            Due::Paths(std::mem::take(&mut sweep.named))
        } else {
            Due::Sweep
        }
    }

    pub fn record_sweep(&mut self, area: Area, started: Instant) {
        self.swept.insert(
            area,
            Sweep {
                started,
                ended: Instant::now(),
                named: HashSet::new(),
            },
        );
    }

    pub fn forget(&mut self, area: Area) {
        self.swept.remove(&area);
    }
}

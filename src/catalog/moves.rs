//! Which anchors have moved, so that an entry is found by the present place of its code.
//!
//! The index knows anchors as they are stored. A survey takes a `stat` of each anchored path, and
//! checks the anchors of those that changed. Its result is cached, so a tool call at a file that is
//! older than the last survey costs one small read.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::snapshot::CatalogSnapshot;
use crate::anchors::{AnchorChecker, Pace, head_stamp, stamp_of};
use crate::index::{Attribute, Memo};
use crate::model::{Anchor, Result};
use crate::store::FileStat;
use crate::triggers::Move;
use crate::workspace::Call;

/// After this long, a hook surveys again though nothing that it sees has changed.
const MAX_AGE: Duration = Duration::from_secs(30);
/// Longer than a tick of a file system's clock.
const CLOCK_TICK: Duration = Duration::from_millis(50);
/// With more anchored paths, a hook spends at most about a twentieth of the time on surveys.
const MANY_PATHS: usize = 500;
const REST_PER_PATH: Duration = Duration::from_micros(100);

#[derive(Serialize, Deserialize)]
struct Survey {
    started: SystemTime,
    /// Of what brings changes in bulk: `HEAD`, and the folder of memories.
    stamp: u64,
    path_count: usize,
    /// Each anchor as it is stored, and as it is now.
    moves: Vec<(String, String)>,
}

/// What the last survey saw of one anchored path.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Watched {
    /// Of its file, of the files that its code has moved to, and of the entries about it.
    stamp: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<(String, String)>,
    /// Some of its code may yet turn up in another file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_stale: bool,
}

pub struct Surveyor<'a> {
    call: &'a Call,
    checker: Rc<AnchorChecker>,
    pace: Pace,
    /// The moves that this call has found or taken from the cache.
    moves: RefCell<Option<Vec<(String, String)>>>,
}

impl<'a> Surveyor<'a> {
    pub fn new(call: &'a Call, checker: Rc<AnchorChecker>, pace: Pace) -> Self {
        Self {
            call,
            checker,
            pace,
            moves: RefCell::default(),
        }
    }

    /// Returns the moves from or to `paths`, unless that takes a new survey.
    pub fn known_moves(&self, paths: &[String]) -> Option<Vec<Move>> {
        if paths.is_empty() {
            return Some(Vec::new());
        }
        let mut moves = self.moves.borrow_mut();
        if moves.is_none() && self.pace == Pace::Hurried {
            *moves = self.recent_survey(paths).map(|survey| survey.moves);
        }
        Some(concerning(moves.as_ref()?, paths))
    }

    fn recent_survey(&self, paths: &[String]) -> Option<Survey> {
        let survey: Survey = self.memo("moves").get()?;
        let age = survey.started.elapsed().ok()?;
        let rest = REST_PER_PATH * u32::try_from(survey.path_count).ok()?;
        let is_resting = survey.path_count > MANY_PATHS && age < rest;
        let counts = age < MAX_AGE
            && survey.stamp == self.survey_stamp()
            && (is_resting || !self.has_changed_within(paths, age));
        counts.then_some(survey)
    }

    fn memo(&self, name: &'static str) -> Memo {
        self.call.stores().project_index().memo(name, "")
    }

    fn survey_stamp(&self) -> u64 {
        let memories = self.call.store().metadata("memories");
        let memories = memories.map_or(0, |metadata| FileStat::of(&metadata).fingerprint());
        head_stamp(self.call.root()) ^ memories
    }

    /// A file that was written or renamed shows it in its `stat`, or in that of a folder above.
    fn has_changed_within(&self, paths: &[String], age: Duration) -> bool {
        let above = paths.iter().flat_map(|path| Path::new(path).ancestors());
        let paths: BTreeSet<&Path> = above.collect();
        paths.into_iter().any(|path| {
            let metadata = self.call.root().join(path).metadata();
            metadata.is_ok_and(|metadata| FileStat::of(&metadata).age() <= age + CLOCK_TICK)
        })
    }

    /// Surveys the anchors, and returns the moves from or to `paths`.
    pub fn survey(&self, snapshot: &CatalogSnapshot, paths: &[String]) -> Result<Vec<Move>> {
        let (started, stamp) = (SystemTime::now(), self.survey_stamp());
        let mut anchored: BTreeMap<String, u64> = BTreeMap::new();
        for (path, entries_stamp) in snapshot.gather(|reader| reader.anchored_paths())? {
            *anchored.entry(path).or_default() ^= entries_stamp;
        }
        if anchored.is_empty() {
            return Ok(Vec::new());
        }
        let mut last: BTreeMap<String, Watched> = self.memo("watched").get().unwrap_or_default();
        let mut watched = BTreeMap::new();
        let (mut is_complete, mut has_news) = (true, false);
        for (path, entries_stamp) in anchored {
            let known = last.remove(&path).unwrap_or_default();
            let stamp = self.path_stamp(&path, &known.moves, entries_stamp);
            let is_settled = stamp.is_some() && stamp == known.stamp && !known.has_stale;
            if is_settled || self.checker.is_out_of_time() {
                is_complete &= is_settled;
                watched.insert(path, known);
                continue;
            }
            let mut seen = self.look_at(snapshot, &path, paths)?;
            seen.stamp = if seen.moves == known.moves {
                stamp
            } else {
                self.path_stamp(&path, &seen.moves, entries_stamp)
            };
            has_news |= seen != known;
            watched.insert(path, seen);
        }
        self.checker.save();
        if has_news {
            self.memo("watched").set(&watched);
        }
        let survey = Survey {
            started,
            stamp,
            path_count: watched.len(),
            moves: watched.into_values().flat_map(|seen| seen.moves).collect(),
        };
        // One that ran out of time is carried on at the next event.
        if is_complete {
            self.memo("moves").set(&survey);
        }
        let moves = concerning(&survey.moves, paths);
        self.moves.replace(Some(survey.moves));
        Ok(moves)
    }

    fn look_at(
        &self,
        snapshot: &CatalogSnapshot,
        path: &str,
        touched: &[String],
    ) -> Result<Watched> {
        let mut seen = Watched::default();
        let attribute = Attribute::anchored_at(Path::new(path));
        for entry in snapshot.gather(|reader| reader.with_attribute(&attribute))? {
            if entry.is_retired() {
                continue;
            }
            for state in self.checker.places(&entry, path, touched) {
                seen.has_stale |= state.staleness.is_some();
                if let Some(present) = state.moved_to {
                    seen.moves
                        .push((state.anchor.to_string(), present.to_string()));
                }
            }
        }
        seen.moves.sort();
        seen.moves.dedup();
        Ok(seen)
    }

    fn path_stamp(
        &self,
        path: &str,
        moves: &[(String, String)],
        entries_stamp: u64,
    ) -> Option<u64> {
        let mut anchors = vec![Anchor::whole(path)];
        anchors.extend(moves.iter().map(|(_, present)| Anchor::parse(present)));
        let mut stamp = entries_stamp;
        for anchor in anchors {
            let path = anchor
                .glob()
                .map_or(anchor.path.as_str(), |glob| glob.folder());
            // An anchor from a cloned repo may lead anywhere.
            if Path::new(path).is_relative() && !path.split('/').any(|step| step == "..") {
                stamp = stamp.rotate_left(1) ^ stamp_of(&self.call.root().join(path))?;
            }
        }
        Some(stamp)
    }
}

/// Returns the moves whose old or new place is at, above or below one of `paths`.
fn concerning(moves: &[(String, String)], paths: &[String]) -> Vec<Move> {
    // Parsing an anchor costs more than this test, which most of them fail.
    let may_overlap = |text: &str| {
        let start = text
            .split(['*', '?', '{', '[', '#', ':'])
            .next()
            .unwrap_or_default();
        paths
            .iter()
            .any(|path| path.starts_with(start) || start.starts_with(path))
    };
    let mut near = Vec::new();
    for (stored, present) in moves {
        if may_overlap(stored) || may_overlap(present) {
            let (stored, present) = (Anchor::parse(stored), Anchor::parse(present));
            near.push(Move { stored, present });
        }
    }
    near.retain(|moved| moved.has_come_to(paths) || moved.has_left(paths));
    near
}

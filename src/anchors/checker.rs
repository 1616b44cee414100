//! Whether an entry's anchors still hold, at as little cost as the cache allows.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::time::Instant;

use xxhash_rust::xxh3::Xxh3;

use super::comparison::{CodeExcerpt, Comparison};
use super::files::{ProjectFiles, stamp_of};
use super::fingerprint::Fingerprint;
use super::follow::{Follower, Outcome, can_move_between};
use super::renames::{KnownRenames, name_of};
use super::repository::Repository;
use super::sought::{Sought, lines_of_symbol};
use super::state::{AnchorState, StaleAnchor, Staleness};
use super::verdicts::{Lost, Verdict, Verdicts};
use crate::model::field::FILES;
use crate::model::{Anchor, Entry, Scope};
use crate::workspace::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Thorough,
    /// For a hook at a tool call. Code that was lost is looked for again only after a commit or a
    /// checkout, or in a file that the agent touches.
    Hurried,
}

/// Compares anchors with the files on disk. It looks at each anchor once, so it serves one call.
pub struct AnchorChecker {
    pub(super) follower: Follower,
    pace: Pace,
    /// From then on, git is not asked.
    deadline: Option<Instant>,
    verdicts: RefCell<Verdicts>,
    checked: RefCell<HashMap<u64, AnchorState>>,
}

impl AnchorChecker {
    pub fn new(call: &Call) -> Self {
        Self::at_pace(call, Pace::Thorough)
    }

    pub fn at_pace(call: &Call, pace: Pace) -> Self {
        let memo = call.stores().project_index().memo("anchors", "");
        // A search that began in time gets as long again. If git is slower still, the code counts
        // as lost, so that the next hook does not wait for it too.
        let git_deadline = call
            .soft_deadline
            .and_then(|soft| soft.checked_add(soft - call.started()));
        Self {
            follower: Follower {
                files: ProjectFiles::new(call.root()),
                repository: Repository::new(call.root(), git_deadline),
                renames: KnownRenames::default(),
            },
            pace,
            deadline: call.soft_deadline,
            verdicts: RefCell::new(Verdicts::new(memo)),
            checked: RefCell::default(),
        }
    }

    /// Returns the state of each of the entry's anchors.
    pub fn states(&self, entry: &Entry) -> Vec<AnchorState> {
        let mut states = Vec::new();
        for file in files_of(entry) {
            let mut state = self.state(entry, &file, &[]);
            // The files that a guard is on are free to change, come and go.
            if entry.guards_its_files() && !state.anchor.is_part() {
                state.staleness = None;
            }
            states.push(state);
        }
        states
    }

    /// Returns the anchors that no longer hold, each with the reason.
    pub fn stale_anchors(&self, entry: &Entry) -> Vec<StaleAnchor> {
        let mut stale = Vec::new();
        for state in self.states(entry) {
            let anchor = state.anchor;
            stale.extend(state.staleness.map(|why| StaleAnchor { anchor, why }));
        }
        stale
    }

    /// Returns the worst staleness among the entry's anchors. Missing outweighs changed.
    pub fn staleness(&self, entry: &Entry) -> Option<Staleness> {
        let states = self.states(entry).into_iter();
        states.filter_map(|state| state.staleness).max()
    }

    /// Returns the states of the entry's anchors at `path` that may be elsewhere. A whole file
    /// that is there is not read. `touched` has files that lost code may have turned up in.
    pub fn places(&self, entry: &Entry, path: &str, touched: &[String]) -> Vec<AnchorState> {
        let mut states = Vec::new();
        for file in files_of(entry) {
            let anchor = Anchor::parse(&file);
            let is_in_place = anchor == Anchor::whole(path) && self.follower.files.has(path);
            if anchor.path == path && !is_in_place {
                states.push(self.state(entry, &file, touched));
            }
        }
        states
    }

    /// Returns the code of a stale anchor as it was and as it is.
    pub fn compare(&self, entry: &Entry, state: &AnchorState) -> Comparison {
        match Anchor::resolve(&self.follower.files.root, &state.anchor.to_string()) {
            Ok(anchor) => Comparison::of(&self.follower, &Sought::new(entry, anchor), state),
            Err(_) => Comparison::default(),
        }
    }

    /// Returns the lines that a symbol or range has now.
    pub fn lines_of(&self, anchor: &Anchor) -> Option<RangeInclusive<usize>> {
        match &anchor.symbol {
            Some(name) => lines_of_symbol(self.follower.files.content(&anchor.path).file()?, name),
            None => anchor.lines.clone(),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.follower.files.content(path).exists()
    }

    /// Returns the code of an anchor that holds, which has only one side.
    pub fn fresh_code(&self, state: &AnchorState) -> Comparison {
        Comparison {
            now: CodeExcerpt::at(&self.follower, state.present()),
            ..Comparison::default()
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Writes what was found to the cache, as dropping the checker does.
    pub fn save(&self) {
        self.verdicts.borrow_mut().save();
    }

    pub(super) fn state(&self, entry: &Entry, file: &str, touched: &[String]) -> AnchorState {
        let Ok(anchor) = Anchor::resolve(&self.follower.files.root, file) else {
            return AnchorState::missing(&Anchor::parse(file));
        };
        // To the first release, `#` was a letter of a name like any other.
        if anchor.symbol.is_some() && self.follower.files.has(&anchor.to_string()) {
            let sought = Sought {
                anchor: Anchor::whole(&anchor.to_string()),
                ..Sought::new(entry, anchor)
            };
            return self.follower.look_nearby(&sought, None).state;
        }
        let sought = Sought::new(entry, anchor);
        let key = key_of(&sought);
        if let Some(state) = self.checked.borrow().get(&key) {
            return state.clone();
        }
        let state = self.check(sought, key, touched);
        self.checked.borrow_mut().insert(key, state.clone());
        state
    }

    fn check(&self, mut sought: Sought, key: u64, touched: &[String]) -> AnchorState {
        let anchor = sought.anchor.clone();
        if self.is_plainly_in_place(&sought) {
            return AnchorState::new(&anchor, anchor.clone(), None);
        }
        let last = self.verdicts.borrow_mut().get(key);
        let last_state = last.as_ref().map(|last| AnchorState {
            anchor: anchor.clone(),
            moved_to: last.moved_to.as_deref().map(Anchor::parse),
            staleness: last.staleness,
        });
        let completion = last.as_ref().and_then(|last| last.completion.clone());
        let complete = completion.as_deref().and_then(Fingerprint::parse);
        sought.fingerprints.extend(complete);
        let lost = last.as_ref().and_then(|last| last.lost);
        let is_still_lost = lost.is_some_and(|lost| self.is_still_lost(lost, &sought, touched));
        let last_seen = last_state.as_ref().map_or(&anchor, AnchorState::present);
        // It is taken before the files are read, so that a change meanwhile shows the next time.
        let stamp = self.files_stamp(&anchor, last_seen);
        if let (Some(last), Some(state)) = (&last, &last_state)
            && (lost.is_none() || is_still_lost)
            && stamp.is_some()
            && stamp == last.files_stamp
        {
            return state.clone();
        }

        let mut outcome = self.look_nearby(&sought, last_seen);
        let stays_lost = self.pace == Pace::Hurried
            && is_still_lost
            && last_state.as_ref().map(|state| state.staleness) == Some(outcome.state.staleness);
        let mut lost = lost.map(|lost| Lost {
            changes_stamp: None,
            ..lost
        });
        if outcome.is_lost && !stays_lost {
            let repository = &self.follower.repository;
            if !repository.exists() || self.is_out_of_time() {
                return outcome.state;
            }
            outcome = match glob_folder(&sought) {
                Some(folder) => self.follower.follow_glob(&sought, folder),
                None => self.follower.look_everywhere(&sought),
            };
            lost = outcome.is_lost.then(|| Lost {
                head_stamp: repository.head_stamp(),
                changes_stamp: repository.changes_stamp(),
            });
        }
        let state = outcome.state;
        let verdict = Verdict {
            files_stamp: if state.present().path == last_seen.path {
                stamp
            } else {
                self.files_stamp(&anchor, state.present())
            },
            moved_to: state.moved_to.as_ref().map(Anchor::to_string),
            staleness: state.staleness,
            lost: lost.filter(|_| outcome.is_lost),
            completion: outcome.completion.map(|one| one.to_string()).or(completion),
        };
        self.verdicts.borrow_mut().set(key, verdict);
        state
    }

    /// Returns whether the anchor holds for a reason that is quicker to see than to look up.
    fn is_plainly_in_place(&self, sought: &Sought) -> bool {
        let files = &self.follower.files;
        if let Some(folder) = glob_folder(sought) {
            return files.has(folder);
        }
        let is_untouched = |file| {
            let lines = sought.find_untouched(file);
            lines.is_some_and(|lines| {
                sought.placed(&sought.anchor.path, Some(lines)) == sought.anchor
            })
        };
        if self.pace == Pace::Thorough || sought.fingerprints.is_empty() {
            return false;
        }
        let content = files.content(&sought.anchor.path);
        content.file().is_some_and(is_untouched)
    }

    fn look_nearby(&self, sought: &Sought, last_seen: &Anchor) -> Outcome {
        if glob_folder(sought).is_none() {
            return self.follower.look_nearby(sought, Some(&last_seen.path));
        }
        Outcome {
            state: AnchorState::new(&sought.anchor, sought.anchor.clone(), None),
            is_lost: true,
            completion: None,
        }
    }

    /// Returns whether looking for lost code again would be in vain.
    fn is_still_lost(&self, lost: Lost, sought: &Sought, touched: &[String]) -> bool {
        let Follower {
            files, repository, ..
        } = &self.follower;
        if lost.head_stamp != repository.head_stamp() {
            return false;
        }
        if self.pace == Pace::Thorough {
            return lost.changes_stamp.is_some()
                && lost.changes_stamp == repository.changes_stamp();
        }
        let own_path = &sought.anchor.path;
        let may_have_it = |path: &String| {
            let is_known = !sought.fingerprints.is_empty() || sought.anchor.symbol.is_some();
            let is_renamed = name_of(path) == name_of(own_path) && !files.has(own_path);
            let has_code = || sought.find_at(path, &files.content(path)).is_some();
            path != own_path
                && (is_renamed || (is_known && can_move_between(own_path, path) && has_code()))
        };
        !touched.iter().any(may_have_it)
    }

    fn files_stamp(&self, anchor: &Anchor, present: &Anchor) -> Option<u64> {
        let stamp = |anchor: &Anchor| {
            let path = anchor
                .glob()
                .map_or(anchor.path.as_str(), |glob| glob.folder());
            stamp_of(&self.follower.files.root.join(path))
        };
        let own = stamp(anchor)?;
        if present.path == anchor.path {
            return Some(own);
        }
        Some(own ^ stamp(present)?.rotate_left(1))
    }
}

fn files_of(entry: &Entry) -> Vec<String> {
    // The user's own memories serve every project, so their paths mean nothing in this one.
    if entry.location.file.scope == Scope::User || entry.kind.field_spec(FILES.key).is_none() {
        return Vec::new();
    }
    entry.get(FILES).unwrap_or_default()
}

/// Returns the folder of a glob. With a hash, it is the name of a file and no glob.
fn glob_folder(sought: &Sought) -> Option<&str> {
    let glob = sought.anchor.glob()?;
    sought.fingerprints.is_empty().then(|| glob.folder())
}

fn key_of(sought: &Sought) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(sought.anchor.to_string().as_bytes());
    if let Some(since) = sought.renames_count_since() {
        hasher.update(&since.millis().to_le_bytes());
    }
    for fingerprint in &sought.fingerprints {
        hasher.update(fingerprint.to_string().as_bytes());
    }
    hasher.digest()
}

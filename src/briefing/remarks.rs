//! What a reader should know before taking an entry at its word.

use std::collections::HashSet;

use super::from_git::FromGit;
use crate::anchors::AnchorChecker;
use crate::memory::Liveness;
use crate::memory::journal::Verdicts;
use crate::model::{Entry, excerpt};

const RECOVERED: &str = "from an earlier commit: its file is broken";
const STALE_NAMED: usize = 3;

pub struct Remarks {
    pub liveness: Liveness,
    pub checker: AnchorChecker,
    pub verdicts: Verdicts,
    pub git: FromGit,
    /// The broken files for which a committed version stands in.
    pub recovered: HashSet<String>,
}

impl Remarks {
    pub fn is_recovered(&self, entry: &Entry) -> bool {
        self.recovered.contains(entry.file())
    }

    pub fn on(&self, entry: &Entry) -> Vec<String> {
        let rivals = self.liveness.disputed_with(entry.id);
        let mut remarks = Vec::from_iter(rivals.iter().map(|id| format!("disputed by {id}")));
        remarks.extend(self.verdicts.on(entry).map(|verdict| verdict.to_string()));
        let stale = self.checker.staleness(entry).into_iter().take(STALE_NAMED);
        remarks.extend(
            stale.map(|(at, why)| format!("stale: {} {why}", excerpt(&at.to_string(), 100))),
        );
        remarks.extend(
            self.git
                .author_of(entry)
                .map(|author| format!("by {author}")),
        );
        if self.git.unmerged.contains(&entry.id) {
            remarks.push("not yet on the default branch".into());
        }
        remarks.extend(self.is_recovered(entry).then(|| RECOVERED.into()));
        remarks
    }
}

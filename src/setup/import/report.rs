//! What an import added, and what it skipped or left out.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;

use serde::Serialize;

use crate::model::{Diagnostic, Entry, Error, Kind};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    pub source: &'static str,
    pub added: BTreeMap<Kind, usize>,
    /// Those of the added entries that take the place of a note's earlier text.
    pub replaced: usize,
    /// Those of the added entries that no longer hold, by their own account.
    pub inactive: usize,
    /// Entries that kept their text, and took over other changes to their note.
    pub updated: usize,
    /// Values of project-memory.json, other than notes and directives.
    pub values: usize,
    pub states: usize,
    pub subagents: usize,
    /// Newly listed in config.json.
    pub modes: Vec<String>,
    pub already_there: usize,
    /// Wanted, but they could not be stored.
    pub skipped: Vec<Skip>,
    /// Not wanted, such as a machine's paths and second copies.
    pub left_out: Vec<Skip>,
    /// What ended the import early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Error>,
}

/// A part of the source that was not imported.
#[derive(Serialize)]
pub struct Skip {
    /// Where it is in the source.
    pub place: String,
    pub reason: String,
}

pub fn cannot_read(name: impl Display, cause: &io::Error) -> Error {
    Error::invalid(format!("Could not read {name}: {cause}."))
}

impl ImportReport {
    pub(super) fn count_added(&mut self, entry: &Entry) {
        *self.added.entry(entry.kind).or_default() += 1;
        if entry.is_retired() {
            self.inactive += 1;
        }
    }
    /// Records something that was wanted, but could not be stored.
    pub(super) fn skip(&mut self, origin: impl Display, reason: impl Display) {
        self.skipped.push(Skip {
            place: origin.to_string(),
            reason: reason.to_string(),
        });
    }

    /// Records a file that could not be read or understood.
    pub(super) fn skip_file(&mut self, problem: Diagnostic) {
        let origin = format!("{}:{}", problem.path, problem.line);
        self.skip(origin, format!("{}. {}.", problem.message, problem.fix));
    }

    /// Records something that is left out on purpose.
    pub(super) fn leave_out(&mut self, origin: impl Display, reason: impl Display) {
        self.left_out.push(Skip {
            place: origin.to_string(),
            reason: reason.to_string(),
        });
    }
}

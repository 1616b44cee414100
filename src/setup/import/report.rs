//! What an import did, and all that it did not.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;

use crate::model::{Diagnostic, Error, Kind};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    pub source: &'static str,
    pub added: BTreeMap<Kind, usize>,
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

#[derive(Serialize)]
pub struct Skip {
    pub place: String,
    pub reason: String,
}

impl ImportReport {
    pub(super) fn skip(&mut self, place: impl Display, reason: impl Display) {
        self.skipped.push(Skip {
            place: place.to_string(),
            reason: reason.to_string(),
        });
    }

    pub(super) fn skip_file(
        &mut self,
        Diagnostic {
            path,
            line,
            message,
            fix,
            ..
        }: Diagnostic,
    ) {
        self.skip(format!("{path}:{line}"), format!("{message}. {fix}."));
    }

    pub(super) fn leave_out(&mut self, place: impl Display, reason: impl Display) {
        self.left_out.push(Skip {
            place: place.to_string(),
            reason: reason.to_string(),
        });
    }
}

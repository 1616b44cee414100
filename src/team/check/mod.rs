//! Everything that is wrong with a project's store. The user's own store is not looked at, so a
//! team's CI and each member see the same.

mod entries;
mod files;
mod tracking;

use serde::Serialize;

use crate::config;
use crate::git::Git;
use crate::model::{Diagnostic, word_enum};
use crate::store::{FOLDER, Store};
use crate::workspace::Call;

word_enum!(Severity { Error = "error", Warning = "warning" });

word_enum!(
    /// What a finding is about, for scripts to go by.
    Lint {
        File = "file",
        Syntax = "syntax",
        Conflict = "conflict",
        Format = "format",
        Secret = "secret",
        RepeatedId = "repeated-id",
        Tracked = "tracked",
        PriorityLength = "priority-length",
        Ignored = "ignored",
        Dispute = "dispute",
        Circle = "circle",
        Stale = "stale",
        Subagent = "subagent",
    }
);

#[derive(PartialEq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub rule: Lint,
    #[serde(flatten)]
    pub problem: Diagnostic,
}

impl Finding {
    pub fn error(rule: Lint, problem: Diagnostic) -> Self {
        Self {
            severity: Severity::Error,
            rule,
            problem,
        }
    }

    pub fn warning(rule: Lint, problem: Diagnostic) -> Self {
        Self {
            severity: Severity::Warning,
            rule,
            problem,
        }
    }

    pub fn is_error_in(&self, path: &str) -> bool {
        self.severity == Severity::Error && self.problem.path == path
    }
}

#[derive(Serialize)]
pub struct CheckReport {
    pub success: bool,
    pub errors: usize,
    pub warnings: usize,
    /// By path and line.
    pub findings: Vec<Finding>,
}

impl CheckReport {
    pub fn new(mut findings: Vec<Finding>, is_strict: bool) -> Self {
        findings.sort_by(|one, other| {
            (&one.problem.path, one.problem.line).cmp(&(&other.problem.path, other.problem.line))
        });
        findings.dedup();
        let errors = findings
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .count();
        let warnings = findings.len() - errors;
        Self {
            success: errors == 0 && !(is_strict && warnings > 0),
            errors,
            warnings,
            findings,
        }
    }
}

/// Such a store cannot be opened, and any other verdict on it would be a guess.
pub fn newer_format(store: &Store) -> Option<Finding> {
    let document = store.read(config::FILE).ok()??;
    config::check_format(&document)
        .err()
        .map(|problem| Finding::error(Lint::Format, problem))
}

pub fn check(call: &Call) -> Vec<Finding> {
    let git = Git::at(call.root());
    let tracked = git.tracked_files(FOLDER).unwrap_or_default();
    let (mut findings, contents) = files::check(call, &tracked);
    findings.extend(entries::check(call, &contents));
    findings.extend(tracking::run_state(&tracked));
    findings.extend(tracking::open_conflicts(&git, &findings));
    findings
}

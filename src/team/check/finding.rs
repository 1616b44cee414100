//! What `check` finds, and its report.

use serde::Serialize;

use crate::model::{Diagnostic, word_enum};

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
        GitIgnored = "git-ignored",
        Unchecked = "unchecked",
        PriorityLength = "priority-length",
        EntryLength = "entry-length",
        Ignored = "ignored",
        Dispute = "dispute",
        Circle = "circle",
        Replaces = "replaces",
        Stale = "stale",
        Trigger = "trigger",
        Guard = "guard",
        Docs = "docs",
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
    /// Sorted by path and line.
    pub findings: Vec<Finding>,
}

impl CheckReport {
    /// With `is_strict`, a warning fails the check too.
    pub fn new(mut findings: Vec<Finding>, is_strict: bool) -> Self {
        findings.sort_by(|a, b| {
            let by_path = a.problem.path.cmp(&b.problem.path);
            by_path.then(a.problem.line.cmp(&b.problem.line))
        });
        findings.dedup();
        let errors = findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        let warnings = findings.len() - errors;
        let has_failed = errors > 0 || (is_strict && warnings > 0);
        Self {
            success: !has_failed,
            errors,
            warnings,
            findings,
        }
    }
}

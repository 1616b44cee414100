//! `agi-mcp check`

use std::path::Path;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use super::style::{ALERT, HEADING, ID, PLAIN, paint};
use crate::model::{Diagnostic, Result, Scope};
use crate::runs::{atlas, subagents};
use crate::store::FOLDER;
use crate::team::check::{CheckReport, Finding, Severity, added_lines, check, docs, newer_format};
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Also hold the lines added since REF, such as origin/main, against the guards on `adds`
    #[arg(long, value_name = "REF")]
    guards: Option<String>,
    /// Also report paths in agents' rule files that no longer exist, and skipped documents
    #[arg(long)]
    docs: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let root = globals.project_root()?;
        let workspace = globals.workspaces.open(&root);
        let findings = match newer_format(workspace.store()) {
            Some(finding) => vec![finding],
            None => {
                let call = Call::open(workspace.clone())?;
                let mut findings = findings_in(&call);
                if let Some(revisions) = &self.guards {
                    findings.extend(added_lines(&call, revisions)?);
                }
                if self.docs {
                    findings.extend(docs(&call));
                }
                findings
            }
        };
        let report = CheckReport::new(findings, self.strict);
        if self.json {
            output::print_json(&report)?;
        } else {
            for finding in &report.findings {
                output::print_painted(&finding_line(finding))?;
            }
            let has_checked = self.docs || workspace.store().exists();
            output::note(summary(&report, &root, has_checked));
        }
        Ok(output::exit_code(report.success))
    }
}

fn summary(report: &CheckReport, root: &Path, has_checked: bool) -> String {
    if report.errors > 0 || report.warnings > 0 {
        format!("Errors: {}. Warnings: {}.", report.errors, report.warnings)
    } else if has_checked {
        "No problems.".into()
    } else {
        let root = root.display();
        format!("There is no {FOLDER} in {root}, so nothing to check.")
    }
}

/// Returns the findings of `team::check`, and those of the layers above it.
fn findings_in(call: &Call) -> Vec<Finding> {
    // The user's settings are no finding, but without them allowed secrets are reported.
    for problem in call.policy().problems() {
        if problem.scope == Scope::User {
            output::warn(&problem.diagnostic.to_string());
        }
    }
    let mut findings = check(call);
    findings.extend(subagents::findings(call, &findings));
    findings.extend(atlas::findings(call, &findings));
    findings
}

fn finding_line(finding: &Finding) -> String {
    let Diagnostic {
        path,
        line,
        message,
        fix,
        ..
    } = &finding.problem;
    let colour = if finding.severity == Severity::Error {
        ALERT
    } else {
        ID
    };
    let parts = [
        paint(HEADING, format!("{path}:{line}")),
        paint(colour, finding.severity),
        paint(PLAIN, format!("{message}. {fix}.")),
    ];
    parts.join(": ")
}

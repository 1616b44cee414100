//! `agi-mcp check`

use std::process::ExitCode;

use super::style::{ALERT, HEADING, ID, PLAIN, paint};
use super::{Globals, output};
use crate::model::{Diagnostic, Result, Scope};
use crate::runs::{atlas, subagents};
use crate::store::FOLDER;
use crate::team::check::{CheckReport, Finding, Severity, check, newer_format};
use crate::workspace::{Call, find_root};

#[derive(clap::Args)]
pub struct Check {
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let root = find_root(None, globals.root.as_deref())?;
        let workspace = globals.workspaces.open(&root);
        let findings = match newer_format(workspace.store()) {
            Some(finding) => vec![finding],
            None => findings_in(&Call::open(workspace.clone())?),
        };
        let report = CheckReport::new(findings, self.strict);
        if self.json {
            output::print_json(&report)?;
        } else {
            report
                .findings
                .iter()
                .try_for_each(|it| output::print(line(it)).map(drop))?;
            output::note(match (report.errors, report.warnings) {
                (0, 0) if workspace.store().exists() => "No problems.".into(),
                (0, 0) => {
                    format!(
                        "There is no {FOLDER} in {}, so nothing to check.",
                        root.display()
                    )
                }
                (errors, warnings) => format!("Errors: {errors}. Warnings: {warnings}."),
            });
        }
        Ok(if report.success {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

/// The checks of layers above `team` join the list here.
fn findings_in(call: &Call) -> Vec<Finding> {
    // The user's settings are no finding, but without them allowed secrets are reported.
    if let Some(problem) = call.policy().problem()
        && problem.scope == Scope::User
    {
        output::warn(&problem.diagnostic.to_string());
    }
    let mut findings = check(call);
    findings.extend(subagents::findings(call, &findings));
    findings.extend(atlas::findings(call, &findings));
    findings
}

fn line(finding: &Finding) -> String {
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
    // A file's name or a quoted key may hold a line end, and CI logs act on whole lines.
    parts.join(": ").replace('\n', "\u{FFFD}")
}

//! `agi-mcp import`

use std::path::PathBuf;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::model::Result;
use crate::setup::import::{self, ImportReport, Skip};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// JSON Lines (- for stdin), a memory.jsonl, Markdown notes, an .omc folder, or .claude/agents
    path: PathBuf,
    /// Report what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl ImportArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let report = globals.in_project(|call| {
            output::with_bar("Importing {wide_bar} {pos}/{len}", |bar| {
                import::run(call, &self.path, self.dry_run, bar)
            })
        })?;
        if self.json {
            output::print_json(&report)?;
        } else {
            let lines = self.report_lines(&report);
            output::print_lines(&lines)?;
        }
        match report.failure {
            Some(failure) => Err(failure),
            None => Ok(output::exit_code(report.skipped.is_empty())),
        }
    }

    fn report_lines(&self, report: &ImportReport) -> Vec<String> {
        let verb = if self.dry_run {
            "Would import"
        } else {
            "Imported"
        };
        let source = format!("{} ({})", self.path.display(), report.source);
        let counts = count_lines(report);
        let heading = if counts.is_empty() {
            format!("{verb} nothing from {source}.")
        } else {
            format!("{verb} from {source}:")
        };
        let mut lines = vec![heading];
        lines.extend(counts);
        if !report.modes.is_empty() {
            let modes = report.modes.join(", ");
            lines.push(format!("New modes in config.json: {modes}"));
        }
        if report.already_there > 0 {
            lines.push(format!("Already there: {}", report.already_there));
        }
        lines.extend(skip_lines("Left out", &report.left_out));
        lines.extend(skip_lines("Skipped", &report.skipped));
        lines
    }
}

/// Returns a line for each sort of thing that was added, with how many.
fn count_lines(report: &ImportReport) -> Vec<String> {
    let entry_counts = report
        .added
        .iter()
        .map(|(kind, count)| (kind.name(), *count));
    let other_counts = [
        ("project memory value", report.values),
        ("state", report.states),
        ("subagent", report.subagents),
    ];
    entry_counts
        .chain(other_counts)
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{count:>7}  {what}"))
        .collect()
}

fn skip_lines(title: &str, skips: &[Skip]) -> Vec<String> {
    if skips.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("{title}: {}", skips.len())];
    for skip in skips {
        lines.push(format!("  {}: {}", skip.place, skip.reason));
    }
    lines
}

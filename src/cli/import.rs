//! `agi-mcp import`

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::model::Result;
use crate::setup::import::{self, ImportOptions, ImportReport, Skip};

/// A folder may hold thousands of images, which would bury the rest of the report.
const MAX_LEFT_OUT_PER_REASON: usize = 20;

#[derive(clap::Args)]
pub struct ImportArgs {
    /// Markdown notes or rules, JSON (- for stdin), or a folder such as .claude, .cursor or .omc
    path: PathBuf,
    /// Report what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also import the files of a folder that git ignores
    #[arg(long)]
    no_ignore: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl ImportArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let options = ImportOptions {
            dry_run: self.dry_run,
            obeys_gitignore: !self.no_ignore,
        };
        let report = globals.in_project(|call| {
            output::with_bar("Importing {wide_bar} {pos}/{len}", |bar| {
                import::run(call, &self.path, options, bar)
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
        let other_counts = [
            ("In place of an earlier text", report.replaced),
            ("No longer in force, so not briefed", report.inactive),
            ("Updated, with the same text", report.updated),
            ("Already there", report.already_there),
        ];
        for (what, count) in other_counts {
            if count > 0 {
                lines.push(format!("{what}: {count}"));
            }
        }
        lines.extend(skip_lines(
            "Left out",
            &report.left_out,
            MAX_LEFT_OUT_PER_REASON,
        ));
        lines.extend(skip_lines("Skipped", &report.skipped, usize::MAX));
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

fn skip_lines(title: &str, skips: &[Skip], max_per_reason: usize) -> Vec<String> {
    if skips.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("{title}: {}", skips.len())];
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for skip in skips {
        let count = counts.entry(&skip.reason).or_default();
        *count += 1;
        if *count <= max_per_reason {
            lines.push(format!("  {}: {}", skip.place, skip.reason));
        } else if *count - 1 == max_per_reason {
            lines.push(format!("  and more, which --json lists: {}", skip.reason));
        }
    }
    lines
}

//! `agi-mcp import`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Globals, output};
use crate::model::Result;
use crate::setup::import::{self, ImportReport, Skip};

#[derive(clap::Args)]
pub struct Import {
    /// JSON Lines (- for stdin), a memory.jsonl, Markdown notes, an .omc folder, or .claude/agents
    path: PathBuf,
    /// Report what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Import {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let report = globals.in_project(|call| {
            output::with_bar("Importing {wide_bar} {pos}/{len}", |bar| {
                import::run(call, &self.path, self.dry_run, bar)
            })
        })?;
        if self.json {
            output::print_json(&report)?;
        } else {
            output::print(output::printable(&self.lines(&report).join("\n")))?;
        }
        match report.failure {
            Some(failure) => Err(failure),
            None if report.skipped.is_empty() => Ok(ExitCode::SUCCESS),
            None => Ok(ExitCode::FAILURE),
        }
    }

    fn lines(&self, report: &ImportReport) -> Vec<String> {
        let verb = if self.dry_run {
            "Would import"
        } else {
            "Imported"
        };
        let kinds = report
            .added
            .iter()
            .map(|(kind, count)| (kind.name(), *count));
        let counts = kinds.chain([
            ("project memory value", report.values),
            ("state", report.states),
            ("subagent", report.subagents),
        ]);
        let added: Vec<_> = counts
            .filter(|it| it.1 > 0)
            .map(|(what, count)| format!("{count:>7}  {what}"))
            .collect();
        let from = format!("from {} ({})", self.path.display(), report.source);
        let mut lines = match added.is_empty() {
            true => vec![format!("{verb} nothing {from}.")],
            false => [vec![format!("{verb} {from}:")], added].concat(),
        };
        if !report.modes.is_empty() {
            lines.push(format!(
                "New modes in config.json: {}",
                report.modes.join(", ")
            ));
        }
        if report.already_there > 0 {
            lines.push(format!("Already there: {}", report.already_there));
        }
        for (title, skips) in [("Left out", &report.left_out), ("Skipped", &report.skipped)] {
            lines.extend((!skips.is_empty()).then(|| format!("{title}: {}", skips.len())));
            lines.extend(
                skips
                    .iter()
                    .map(|Skip { place, reason }| format!("  {place}: {reason}")),
            );
        }
        lines
    }
}

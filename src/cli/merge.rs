//! `agi-mcp merge-driver` and `agi-mcp resolve`

use std::path::PathBuf;
use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::format::merge::Sides;
use crate::model::{Result, on_one_line};
use crate::team::driver::{Driven, drive};
use crate::team::resolve::{MergeVerdict, Resolution, resolve};

#[derive(clap::Args)]
pub struct MergeDriverArgs {
    base: PathBuf,
    /// The result is written here
    ours: PathBuf,
    theirs: PathBuf,
    /// The file's path in the repository
    path: String,
    /// The sides are two common ancestors: keep what they contest as it is in BASE
    #[arg(long)]
    ancestors: bool,
}

impl MergeDriverArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let path = &self.path;
        let sides = Sides {
            base: self.base.as_path(),
            ours: self.ours.as_path(),
            theirs: self.theirs.as_path(),
        };
        match drive(&globals.workspaces, sides, path, self.ancestors) {
            Driven::ByEntry(conflicts) => {
                for conflict in &conflicts {
                    output::note(format!("{path}: conflict in {conflict}"));
                }
                Ok(output::exit_code(conflicts.is_empty()))
            }
            Driven::ByLine { is_clean, reason } => {
                output::warn(&format!("{path} was merged by line. {reason}"));
                Ok(output::exit_code(is_clean))
            }
        }
    }
}

#[derive(clap::Args)]
pub struct ResolveArgs {}

impl ResolveArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let resolutions = globals.in_project(resolve)?;
        if resolutions.is_empty() {
            output::note("The store has no conflicts.");
        }
        let mut are_all_merged = true;
        for Resolution { file, verdict } in resolutions {
            are_all_merged &= matches!(verdict, Ok(MergeVerdict::Merged { .. }));
            for line in verdict_lines(verdict) {
                output::print(on_one_line(&format!("{file}: {line}")))?;
            }
        }
        Ok(output::exit_code(are_all_merged))
    }
}

fn verdict_lines(verdict: Result<MergeVerdict>) -> Vec<String> {
    match verdict {
        Ok(MergeVerdict::Merged { is_staged: true }) => vec!["merged and staged".into()],
        Ok(MergeVerdict::Merged { is_staged: false }) => vec!["merged; it is not staged".into()],
        Ok(MergeVerdict::Conflicts(conflicts)) => conflicts
            .iter()
            .map(|conflict| format!("conflict in {conflict}"))
            .collect(),
        Ok(MergeVerdict::Left(advice)) => vec![advice],
        Err(error) => vec![error.message],
    }
}

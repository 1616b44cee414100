//! `agi-mcp merge-driver` and `agi-mcp resolve`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Globals, output};
use crate::format::merge::Sides;
use crate::model::Result;
use crate::team::driver::{Driven, drive};
use crate::team::resolve::{MergeVerdict, Resolution, resolve};

#[derive(clap::Args)]
pub struct MergeDriver {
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

fn exit_code(is_clean: bool) -> Result<ExitCode> {
    Ok(if is_clean {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl MergeDriver {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let Self {
            base,
            ours,
            theirs,
            path,
            ancestors,
        } = &self;
        match drive(
            &globals.workspaces,
            Sides { base, ours, theirs }.map(PathBuf::as_path),
            path,
            *ancestors,
        ) {
            Driven::ByEntry(conflicts) => {
                conflicts
                    .iter()
                    .for_each(|conflict| output::note(format!("{path}: conflict in {conflict}")));
                exit_code(conflicts.is_empty())
            }
            Driven::ByLine { is_clean, reason } => {
                output::warn(&format!("{path} was merged by line. {reason}"));
                exit_code(is_clean)
            }
        }
    }
}

#[derive(clap::Args)]
pub struct Resolve {}

impl Resolve {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let resolutions = globals.in_project(resolve)?;
        if resolutions.is_empty() {
            output::note("The store has no conflicts.");
        }
        let mut is_clean = true;
        for Resolution { file, verdict } in resolutions {
            is_clean &= matches!(verdict, Ok(MergeVerdict::Merged { .. }));
            let lines = match verdict {
                Ok(MergeVerdict::Merged { is_staged: true }) => vec!["merged and staged".into()],
                Ok(MergeVerdict::Merged { is_staged: false }) => {
                    vec!["merged; it is not staged".into()]
                }
                Ok(MergeVerdict::Conflicts(all)) => {
                    all.iter().map(|it| format!("conflict in {it}")).collect()
                }
                Ok(MergeVerdict::Left(advice)) => vec![advice],
                Err(error) => vec![error.message],
            };
            lines.iter().try_for_each(|line| {
                output::print(output::printable(&format!("{file}: {line}"))).map(drop)
            })?;
        }
        exit_code(is_clean)
    }
}

//! `agi-mcp init`: a list of steps, each of which changes only what is not yet as it should be.

mod client_config;
mod clients;
mod detect;
mod hooks;
mod merge_driver;
mod pointer;
mod project_file;
mod store_files;
mod team;

use std::path::Path;

use crate::format::Source;
use crate::model::{Error, Result};
use crate::workspace::Call;
pub use clients::Client;
use project_file::ProjectFile;

const STEPS: &[fn(&mut Init)] = &[
    store_files::write_templates,
    store_files::write_config,
    store_files::write_project_memory,
    merge_driver::name_driver,
    merge_driver::configure_driver,
    team::prepare_for_team,
    clients::register_clients,
    hooks::install_hooks,
    pointer::add_pointer,
];

pub struct Options {
    pub clients: Vec<Client>,
    pub team: bool,
    pub dry_run: bool,
}

#[derive(Default)]
pub struct InitReport {
    pub changes: Vec<SetupChange>,
    pub warnings: Vec<String>,
    /// Each left its file as it was. The other files were still done.
    pub failures: Vec<Error>,
}

pub struct SetupChange {
    /// From the project's root.
    pub path: String,
    pub is_new: bool,
    /// What the file gained, where its name does not say.
    pub what: String,
}

pub fn run(call: &Call, options: &Options) -> InitReport {
    let mut init = Init {
        call,
        options,
        report: InitReport::default(),
    };
    STEPS.iter().for_each(|step| step(&mut init));
    // A broken config.json is a failure here, and need not be a warning as well.
    let is_news = |warning: &String| init.report.failures.iter().all(|it| it.message != *warning);
    init.report
        .warnings
        .extend(call.take_warnings().into_iter().filter(is_news));
    init.report
}

struct Init<'a> {
    call: &'a Call,
    options: &'a Options,
    report: InitReport,
}

impl Init<'_> {
    fn root(&self) -> &Path {
        self.call.root()
    }

    /// Writes a file outside the store, unless this is a dry run.
    fn replace(&self, file: ProjectFile, edited: &Source, what: String) -> Result<SetupChange> {
        if !self.options.dry_run {
            file.replace(edited)?;
        }
        Ok(SetupChange {
            is_new: !file.exists(),
            path: file.path,
            what,
        })
    }

    /// Notes what became of one file. A cause that several files share is told once.
    fn record(&mut self, outcome: Result<Option<SetupChange>>) {
        match outcome {
            Ok(None) => {}
            Ok(Some(change)) => {
                match self
                    .report
                    .changes
                    .iter_mut()
                    .find(|it| it.path == change.path)
                {
                    Some(earlier) if earlier.what.is_empty() => earlier.what = change.what,
                    Some(earlier) => earlier.what += &format!(", {}", change.what),
                    None => self.report.changes.push(change),
                }
            }
            Err(cause)
                if self
                    .report
                    .failures
                    .iter()
                    .any(|it| it.message == cause.message) => {}
            Err(cause) => self.report.failures.push(cause),
        }
    }
}

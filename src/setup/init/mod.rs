//! `agi-mcp init`: a list of steps, each of which changes only what is not yet as it should be.

mod clients;
mod detect;
mod project_file;
mod store_files;

use std::path::Path;

use crate::memory::Project;
use crate::model::{Error, Result};
pub use clients::Client;

const STEPS: &[fn(&mut Init)] = &[
    store_files::write_templates,
    store_files::write_config,
    store_files::write_project_memory,
    clients::register_clients,
];

pub struct Options {
    pub clients: Vec<Client>,
    pub dry_run: bool,
}

#[derive(Default)]
pub struct Report {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    /// Each left its file as it was. The other files were still done.
    pub failures: Vec<Error>,
}

pub struct Change {
    /// From the project's root.
    pub path: String,
    pub is_new: bool,
    /// What the file gained, where its name does not say.
    pub what: String,
}

pub fn run(project: &Project, options: &Options) -> Report {
    let mut init = Init { project, options, report: Report::default() };
    STEPS.iter().for_each(|step| step(&mut init));
    // A broken config.json is a failure here, and need not be a warning as well.
    let is_news = |warning: &String| init.report.failures.iter().all(|it| it.message != *warning);
    init.report.warnings.extend(project.take_warnings().into_iter().filter(is_news));
    init.report
}

struct Init<'a> {
    project: &'a Project,
    options: &'a Options,
    report: Report,
}

impl Init<'_> {
    fn root(&self) -> &Path {
        &self.project.root
    }

    /// Notes what became of one file. A cause that several files share is told once.
    fn record(&mut self, outcome: Result<Option<Change>>) {
        match outcome {
            Ok(change) => self.report.changes.extend(change),
            Err(cause) if self.report.failures.iter().any(|it| it.message == cause.message) => {}
            Err(cause) => self.report.failures.push(cause),
        }
    }
}

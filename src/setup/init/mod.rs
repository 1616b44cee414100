//! `agi-mcp init`: a series of steps, each of which changes only what is not yet as it should be.

mod allow;
mod attributes;
mod client;
mod client_config;
mod context;
mod detect;
mod hooks;
mod ignored;
mod merge_driver;
mod next_steps;
mod placeholder;
mod pointer;
mod project_file;
mod report;
mod servers;
mod store_files;
mod team;
mod toml_insert;

use crate::workspace::Call;
use context::InitContext;
pub use context::Options;
pub use hooks::{HookSetup, hook_setup, hooks_switched_off_in};
pub use merge_driver::has_merge_driver;
pub use next_steps::{approvals, missing_rules_advice};
pub use pointer::file_without_pointer;
pub use report::{InitReport, NextSteps, SetupChange};
pub use servers::ServerConfig;

pub fn run(call: &Call, options: &Options) -> InitReport {
    let mut init = InitContext {
        call,
        options,
        report: InitReport::default(),
    };
    store_files::write_templates(&mut init);
    store_files::write_config(&mut init);
    store_files::write_project_memory(&mut init);
    merge_driver::name_in_attributes(&mut init);
    merge_driver::configure_git(&mut init);
    ignored::warn(&mut init);
    if options.team {
        team::prepare(&mut init);
    }
    servers::register(&mut init);
    hooks::install(&mut init);
    allow::add_rules(&mut init);
    pointer::add(&mut init);
    next_steps::warn_if_not_installed(&mut init);
    next_steps::list(&mut init);

    let mut report = init.report;
    for warning in call.take_warnings() {
        // A broken config.json is a failure here, and need not be a warning as well.
        if !report.has_failure(&warning) {
            report.warn(warning);
        }
    }
    report
}

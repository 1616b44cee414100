//! `agi-mcp doctor`

use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use super::style::{ALERT, HEADING, ID, PLAIN, paint};
use crate::model::{Result, on_one_line};
use crate::setup::doctor::{self, Checkup, DoctorReport, Health};

#[derive(clap::Args)]
pub struct DoctorArgs {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl DoctorArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let call = globals.open_call()?;
        let template = "Indexing {wide_bar} {pos}/{len} files {eta}";
        let report = output::with_bar(template, |bar| Ok(doctor::run(&call, bar)))?;
        if self.json {
            output::print_json(&report)?;
        } else {
            output::print_painted(&report_lines(&report).join("\n"))?;
        }
        Ok(output::exit_code(report.success))
    }
}

fn report_lines(report: &DoctorReport) -> Vec<String> {
    let mut lines = vec![paint(HEADING, on_one_line(&report.root))];
    lines.extend(report.checks.iter().flat_map(check_lines));
    let mut unused = Vec::new();
    for client in &report.clients {
        if client.checks.is_empty() {
            unused.push(client.client.name());
        } else {
            lines.extend([String::new(), paint(HEADING, client.client)]);
            lines.extend(client.checks.iter().flat_map(check_lines));
        }
    }
    if !unused.is_empty() {
        let names = unused.join(", ");
        lines.push(format!(
            "\nNot set up: {names}. To add one, run `agi-mcp init --client NAME`."
        ));
    }
    lines
}

fn check_lines(check: &Checkup) -> Vec<String> {
    let colour = match check.status {
        Health::Ok => PLAIN,
        Health::Warning => ID,
        Health::Problem => ALERT,
    };
    let status = paint(colour, format!("{:7}", check.status));
    let message = paint(PLAIN, on_one_line(&check.message));
    let mut lines = vec![format!("  {status}  {:12}  {message}", check.name)];
    if let Some(fix) = &check.fix {
        lines.push(format!("{:25}Fix: {}", "", paint(PLAIN, on_one_line(fix))));
    }
    lines
}

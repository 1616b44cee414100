//! `agi-mcp doctor`: what is set up, what has been heard from, and the fix for what is missing.
//! It changes nothing in the project.

mod clients;
mod project;
mod report;

use crate::index::IndexProgress;
use crate::model::Client;
use crate::workspace::Call;
pub use report::{Checkup, DoctorReport, Health};

pub fn run(call: &Call, progress: &dyn IndexProgress) -> DoctorReport {
    let mut checks = vec![project::program(), project::store(call)];
    if call.workspace().has_memory() {
        checks.push(project::merge_driver(call));
        checks.push(project::index(call, progress));
    }
    let clients = Client::ALL
        .iter()
        .map(|client| clients::examine(call, *client))
        .collect();
    DoctorReport::new(call.root(), checks, clients)
}

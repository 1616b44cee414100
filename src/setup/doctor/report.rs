//! What `doctor` found.

use std::path::Path;

use serde::Serialize;

use crate::model::{Client, Time, word_enum};

word_enum!(Health {
    Ok = "ok",
    /// It may be as the user wants it.
    Warning = "warning",
    Problem = "problem",
});

/// The state of one thing.
#[derive(Serialize)]
pub struct Checkup {
    pub name: &'static str,
    pub status: Health,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Checkup {
    pub(super) fn ok(name: &'static str, message: impl ToString) -> Self {
        Self {
            name,
            status: Health::Ok,
            message: message.to_string(),
            fix: None,
        }
    }

    pub(super) fn warning(name: &'static str, message: impl ToString, fix: impl ToString) -> Self {
        Self {
            status: Health::Warning,
            fix: Some(fix.to_string()),
            ..Self::ok(name, message)
        }
    }

    pub(super) fn problem(name: &'static str, message: impl ToString, fix: impl ToString) -> Self {
        Self {
            status: Health::Problem,
            ..Self::warning(name, message, fix)
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientReport {
    pub client: Client,
    pub hook_last_heard: Option<Time>,
    pub server_last_heard: Option<Time>,
    /// Empty for a client that is neither set up nor was ever heard from.
    pub checks: Vec<Checkup>,
}

#[derive(Serialize)]
pub struct DoctorReport {
    /// Whether no check found a problem.
    pub success: bool,
    pub root: String,
    pub checks: Vec<Checkup>,
    pub clients: Vec<ClientReport>,
}

impl DoctorReport {
    pub(super) fn new(root: &Path, checks: Vec<Checkup>, clients: Vec<ClientReport>) -> Self {
        let of_clients = clients.iter().flat_map(|client| &client.checks);
        let mut all = checks.iter().chain(of_clients);
        Self {
            success: all.all(|check| check.status != Health::Problem),
            root: root.display().to_string(),
            checks,
            clients,
        }
    }
}

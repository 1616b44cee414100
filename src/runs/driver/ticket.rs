//! What the processes that drive and await a run tell each other, in `local/runs/`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::{Id, Result};
use crate::workspace::Call;

/// Exists from a run's start until a reply has reported the run's end.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ticket {
    pub cancelled: bool,
    /// The driver's warnings, kept for the reply that reports the end.
    pub warnings: Vec<String>,
}

fn ticket_path(id: Id) -> String {
    format!("local/runs/{id}.json")
}

/// Returns the path of the lock that the run's driver holds.
pub fn lock_path(id: Id) -> String {
    format!("local/runs/{id}.lock")
}

impl Ticket {
    /// Returns `None` if the ticket is missing or cannot be read.
    pub fn read(call: &Call, id: Id) -> Option<Self> {
        let document = call.store().read(&ticket_path(id)).ok()??;
        let object = document.json().ok()?;
        Self::deserialize(Value::from(object)).ok()
    }

    /// Changes the ticket, and creates it if there is none.
    pub fn update(call: &Call, id: Id, change: impl Fn(&mut Self)) -> Result<()> {
        call.write(|txn| {
            let mut ticket = Self::read(call, id).unwrap_or_default();
            change(&mut ticket);
            txn.overwrite(&ticket_path(id), json!(ticket).to_string().into_bytes())
        })
    }

    /// Passes the ticket's warnings on to `call`, and deletes the ticket.
    pub fn collect(call: &Call, id: Id) -> Result<()> {
        let Some(ticket) = Self::read(call, id) else {
            return Ok(());
        };
        for warning in &ticket.warnings {
            call.warn(warning);
        }
        call.write(|txn| txn.delete(&ticket_path(id)))?;
        Ok(())
    }
}

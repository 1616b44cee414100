//! What the processes that drive and await a run tell each other, in `local/runs/`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::{Id, Result};
use crate::workspace::Call;

/// It is there from a run's start until a reply has reported the run's end.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ticket {
    pub cancelled: bool,
    /// The driver's, for the reply that reports the end.
    pub warnings: Vec<String>,
}

fn path(id: Id) -> String {
    format!("local/runs/{id}.json")
}

/// Its holder drives the run.
pub fn lock_path(id: Id) -> String {
    format!("local/runs/{id}.lock")
}

impl Ticket {
    pub fn read(call: &Call, id: Id) -> Option<Self> {
        let document = call.store().read(&path(id)).ok()??;
        Self::deserialize(Value::from(document.json().ok()?)).ok()
    }

    pub fn change(call: &Call, id: Id, change: impl Fn(&mut Self)) -> Result<()> {
        call.write(|txn| {
            let mut ticket = Self::read(call, id).unwrap_or_default();
            change(&mut ticket);
            txn.overwrite(&path(id), json!(ticket).to_string().into_bytes())
        })
    }

    pub fn collect(call: &Call, id: Id) -> Result<()> {
        let Some(ticket) = Self::read(call, id) else {
            return Ok(());
        };
        ticket
            .warnings
            .iter()
            .for_each(|warning| call.warn(warning));
        call.write(|txn| txn.delete(&path(id)).map(drop))
    }
}

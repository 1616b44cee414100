//! `agi-mcp history` and `agi-mcp restore`

use std::process::ExitCode;

use serde_json::{Value, json};

use super::{Globals, output};
use crate::memory::history::{self, Restorable};
use crate::model::{Id, Result, excerpt};
use crate::store::{HistoryEvent, RecordBody};

#[derive(clap::Args)]
pub struct History {
    /// Print JSON, with each text whole
    #[arg(long)]
    json: bool,
}

impl History {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let gone = globals.in_project(history::list)?;
        let rows = gone.iter().map(Row::of);
        if self.json {
            return output::print_json(&json!({"entries": Vec::from_iter(rows.map(Row::json))}));
        }
        if gone.is_empty() {
            output::note("History holds nothing that is missing from the files.");
            return Ok(ExitCode::SUCCESS);
        }
        output::print(output::printable(
            &Vec::from_iter(rows.map(Row::line)).join("\n"),
        ))
    }
}

struct Row<'a> {
    gone: &'a Restorable,
    why: &'static str,
    kind: &'static str,
    text: String,
}

impl<'a> Row<'a> {
    fn of(gone: &'a Restorable) -> Self {
        let (kind, text) = match &gone.record.kept {
            RecordBody::Entry(entry) => (entry.kind.name(), entry.text.clone()),
            RecordBody::Keys(keys) => {
                let kind = if gone.record.path.starts_with("state/") {
                    "state"
                } else {
                    "sections"
                };
                (kind, Value::from(keys.clone()).to_string())
            }
        };
        // A tool added it and no tool took it away, so an editor or git did.
        let why = if gone.record.event == HistoryEvent::Added {
            "missing"
        } else {
            gone.record.event.name()
        };
        Self {
            gone,
            why,
            kind,
            text,
        }
    }

    fn line(self) -> String {
        let (id, at) = (
            self.gone.id,
            self.gone.record.at.whole_seconds().to_heading(),
        );
        format!(
            "{id:>12}  {at}  {:9}  {:11}  {}",
            self.why,
            self.kind,
            excerpt(&self.text, 100)
        )
    }

    fn json(self) -> Value {
        let Restorable { id, record, store } = self.gone;
        json!({
            "id": id,
            "kind": self.kind,
            "text": self.text,
            "file": store.display_path(&record.path),
            "why": self.why,
            "reason": record.reason,
            "at": record.at,
        })
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// As `agi-mcp history` lists it
    id: Id,
}

impl Restore {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let file = globals.in_project(|call| history::restore(call, self.id))?;
        output::print(format!("Restored {} to {file}", self.id))
    }
}

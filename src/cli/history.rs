//! `agi-mcp history` and `agi-mcp restore`

use std::process::ExitCode;

use serde_json::{Value, json};

use super::globals::Globals;
use super::output;
use super::style::{PLAIN, paint};
use crate::memory::history::{self, Restorable};
use crate::model::{Id, Result, excerpt, on_one_line};
use crate::store::{HistoryEvent, Record, RecordBody};

#[derive(clap::Args)]
pub struct HistoryArgs {
    /// Print JSON, with each text whole
    #[arg(long)]
    json: bool,
}

impl HistoryArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let restorables = globals.in_project(history::list)?;
        if self.json {
            let entries: Vec<Value> = restorables.iter().map(to_json).collect();
            return output::print_json(&json!({"entries": entries}));
        }
        let lines: Vec<String> = restorables.iter().map(to_line).collect();
        output::print_or_note(
            &lines.join("\n"),
            "History holds nothing that is missing from the files.",
        )
    }
}

fn to_line(Restorable { id, record, .. }: &Restorable) -> String {
    let time = record.at.local_date_and_time();
    let why = why_gone(record);
    let kind = kind_name(record);
    let text = paint(PLAIN, excerpt(&text_of(record), 100));
    format!("{id:>12}  {time}  {why:9}  {kind:11}  {text}")
}

fn to_json(Restorable { id, record, store }: &Restorable) -> Value {
    json!({
        "id": id,
        "kind": kind_name(record),
        "text": text_of(record),
        "file": store.display_path(&record.path),
        "why": why_gone(record),
        "reason": record.reason,
        "at": record.at,
    })
}

fn why_gone(record: &Record) -> &'static str {
    match record.event {
        // A tool added it and no tool took it away, so an editor or git did.
        HistoryEvent::Added => "missing",
        event => event.name(),
    }
}

fn kind_name(record: &Record) -> &'static str {
    match &record.body {
        RecordBody::Entry(entry) => entry.kind.name(),
        RecordBody::Keys(_) if record.path.starts_with("state/") => "state",
        RecordBody::Keys(_) => "sections",
    }
}

fn text_of(record: &Record) -> String {
    match &record.body {
        RecordBody::Entry(entry) => entry.text.clone(),
        RecordBody::Keys(keys) => Value::from(keys.clone()).to_string(),
    }
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// As `agi-mcp history` lists it
    id: Id,
}

impl RestoreArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let file = globals.in_project(|call| history::restore(call, self.id))?;
        output::print(format!("Restored {} to {}", self.id, on_one_line(&file)))
    }
}

//! `agi-mcp history` and `agi-mcp restore`

use std::iter::Peekable;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::globals::Globals;
use super::output;
use super::style::{PLAIN, paint};
use crate::memory::history::{self, Restorable};
use crate::model::{Id, Result, excerpt, on_one_line};
use crate::store::{HistoryEvent, Record, RecordBody};

const BATCH_ITEMS: usize = 100;

#[derive(clap::Args)]
pub struct HistoryArgs {
    /// Print JSON, with each text whole
    #[arg(long)]
    json: bool,
}

impl HistoryArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        globals.in_project(|call| {
            let mut restorables = history::list(call)?.peekable();
            match (restorables.peek(), self.json) {
                (None, true) => output::print_json(&json!({"entries": []})),
                (None, false) => output::print_or_note(
                    "",
                    "History holds nothing that is missing from the files.",
                ),
                (Some(_), true) => print_as_json(restorables),
                (Some(_), false) => print_in_batches(
                    restorables.map(|restorable| to_line(&restorable)),
                    output::print_painted,
                ),
            }
        })
    }
}

/// Prints `{"entries": […]}`, laid out as if it had been printed in one piece.
fn print_as_json(mut restorables: Peekable<impl Iterator<Item = Restorable>>) -> Result<ExitCode> {
    let items = std::iter::from_fn(|| {
        let item = format!("{:#}", to_json(&restorables.next()?)).replace('\n', "\n    ");
        let comma = if restorables.peek().is_some() {
            ","
        } else {
            ""
        };
        Some(format!("    {item}{comma}"))
    });
    output::print("{\n  \"entries\": [")?;
    print_in_batches(items, output::print_json_text)?;
    output::print("  ]\n}")
}

/// History can be too long to hold.
fn print_in_batches(
    mut items: impl Iterator<Item = String>,
    print: fn(&str) -> Result<ExitCode>,
) -> Result<ExitCode> {
    loop {
        let batch: Vec<String> = items.by_ref().take(BATCH_ITEMS).collect();
        if batch.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        print(&batch.join("\n"))?;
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

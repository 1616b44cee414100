//! `agi-mcp remember` and `agi-mcp forget`

use std::process::ExitCode;

use serde::Deserialize;
use serde_json::json;

use super::style::{ID, PLAIN, paint};
use super::tool::Format;
use super::{Globals, input, output};
use crate::model::{Id, Kind, Result, Status, excerpt};

#[derive(clap::Args)]
pub struct Remember {
    /// The fact, or `-` to read it from stdin
    #[arg(required = true)]
    text: Vec<String>,
    /// The question that it answers; it replaces the memory with this topic
    #[arg(long)]
    topic: Option<String>,
    /// Tags, as in db,ops
    #[arg(short, long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// A file that it is about, as path or path:10-24; may be repeated
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// The memories that it replaces
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    replaces: Vec<Id>,
    /// Keep it in your own folder, for all your projects
    #[arg(long)]
    user: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Deserialize)]
struct Remembered {
    id: Id,
    file: String,
    replaced: Vec<Id>,
    similar: Vec<Similar>,
}

#[derive(Deserialize)]
struct Similar {
    id: Id,
    text: String,
    status: Option<Status>,
}

impl Remember {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let globals = &if self.user {
            globals.anywhere()
        } else {
            globals.clone()
        };
        let arguments = input::text(&self.text).map(|text| {
            json!({
                "text": text,
                "topic": self.topic,
                "tags": self.tags,
                "files": input::from_root(globals, &self.files),
                "replaces": self.replaces,
                "scope": self.user.then_some("user"),
            })
        });
        self.format
            .call(globals, "remember", arguments, Remembered::show)
    }
}

impl Remembered {
    fn show(self) -> Result<ExitCode> {
        let (id, file) = (paint(ID, self.id), paint(PLAIN, self.file));
        let mut lines = vec![format!("Remembered {id} in {file}")];
        lines.extend(
            self.replaced
                .iter()
                .map(|old| format!("It replaces {}", paint(ID, old))),
        );
        lines.extend(self.similar.iter().map(|Similar { id, text, status }| {
            let status = status.filter(|it| *it != Status::Active);
            let status = status.map(|it| format!(" [{it}]")).unwrap_or_default();
            format!(
                "It resembles {}{status}: {}",
                paint(ID, id),
                paint(PLAIN, excerpt(text, 100))
            )
        }));
        output::print(lines.join("\n"))
    }
}

#[derive(clap::Args)]
pub struct Forget {
    /// As `agi-mcp list` or `agi-mcp search` shows it
    id: Id,
    /// Why it no longer holds
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Erase the text for good, from history too
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Deserialize)]
struct Forgotten {
    message: String,
    file: String,
}

impl Forget {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let anywhere = globals.anywhere();
        let is_users_own = anywhere.root != globals.root && self.is_a_memory_in(&anywhere)?;
        let globals = if is_users_own { &anywhere } else { globals };
        let arguments = input::text(self.reason.as_slice()).map(|reason| {
            let reason = Some(reason).filter(|it| !it.is_empty());
            json!({"id": self.id, "reason": reason, "purge": self.purge})
        });
        self.format.call(
            globals,
            "forget_memory",
            arguments,
            |Forgotten { message, file }| {
                output::print(format!(
                    "{message}: {} ({})",
                    paint(ID, self.id),
                    paint(PLAIN, file)
                ))
            },
        )
    }

    fn is_a_memory_in(&self, globals: &Globals) -> Result<bool> {
        globals.in_project(|call| {
            Ok(call
                .contents(&[Kind::Memory])
                .entries()
                .any(|entry| entry.id == self.id))
        })
    }
}

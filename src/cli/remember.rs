//! `agi-mcp remember`

use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Value, json};

use super::globals::Globals;
use super::style::{ID, PLAIN, paint};
use super::tool::FormatArgs;
use super::{input, output};
use crate::model::{GuardMode, Id, Result, Status, excerpt};

#[derive(clap::Args)]
pub struct RememberArgs {
    /// The fact, or `-` to read it from stdin
    #[arg(required = true)]
    text: Vec<String>,
    /// The question that it answers; it replaces the memory with this topic
    #[arg(long)]
    topic: Option<String>,
    /// Tags, as in db,ops
    #[arg(short, long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// A file that it is about, as path, path#symbol, path:10-24 or a glob; may be repeated
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// A command at which it matters, such as "npm install"; may be repeated
    #[arg(long = "command", value_name = "WORDS")]
    commands: Vec<String>,
    /// The text of an error that it explains; may be repeated
    #[arg(long = "error", value_name = "TEXT", allow_hyphen_values = true)]
    errors: Vec<String>,
    /// Stop an agent at the commands, or else from changing the files; `always` is approved by this
    #[arg(long, value_parser = input::one_of(&[GuardMode::Once, GuardMode::Always], GuardMode::name))]
    guard: Option<GuardMode>,
    /// Stop an edit that adds a line which matches this; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    adds: Vec<String>,
    /// A command, path or line that the guard must stop; may be repeated
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    stops: Vec<String>,
    /// One that it must allow; may be repeated
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    allows: Vec<String>,
    /// The memories that it replaces
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    replaces: Vec<Id>,
    /// Keep it in your own folder, for all your projects
    #[arg(long)]
    user: bool,
    /// Keep it in your own folder, for this clone and its worktrees
    #[arg(long, conflicts_with = "user")]
    private: bool,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Deserialize)]
struct RememberReply {
    id: Id,
    file: String,
    replaced: Vec<Id>,
    similar: Vec<SimilarEntry>,
    #[serde(default, rename = "suggestedAnchors")]
    suggested_anchors: Vec<String>,
}

#[derive(Deserialize)]
struct SimilarEntry {
    id: Id,
    text: String,
    status: Option<Status>,
}

impl RememberArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let globals = if self.user {
            &globals.for_user_memories()
        } else {
            globals
        };
        let arguments = self.tool_arguments(globals);
        self.format
            .call(globals, "remember", arguments, print_reply)
    }

    fn tool_arguments(&self, globals: &Globals) -> Result<Value> {
        Ok(json!({
            "text": input::text(&self.text)?,
            "topic": self.topic,
            "tags": unless_empty(self.tags.clone()),
            "files": unless_empty(input::relative_to_root(globals, &self.files)),
            "commands": unless_empty(self.commands.clone()),
            "errors": unless_empty(self.errors.clone()),
            "guard": self.guard,
            "adds": unless_empty(self.adds.clone()),
            "examples": {"stops": self.stops, "allows": self.allows},
            "replaces": self.replaces,
            "scope": input::scope(self.private, self.user),
        }))
    }
}

/// A list that is left out is taken over from the memories that are replaced.
fn unless_empty(list: Vec<String>) -> Option<Vec<String>> {
    (!list.is_empty()).then_some(list)
}

fn print_reply(reply: RememberReply) -> Result<ExitCode> {
    let id = paint(ID, reply.id);
    let file = paint(PLAIN, reply.file);
    let mut lines = vec![format!("Remembered {id} in {file}")];
    for replaced in reply.replaced {
        lines.push(format!("It replaces {}", paint(ID, replaced)));
    }
    for similar in &reply.similar {
        lines.push(similar_line(similar));
    }
    if !reply.suggested_anchors.is_empty() {
        let anchors = paint(PLAIN, reply.suggested_anchors.join(", "));
        lines.push(format!(
            "A symbol goes stale less often than a whole file. It names {anchors}"
        ));
    }
    output::print_painted(&lines.join("\n"))
}

fn similar_line(similar: &SimilarEntry) -> String {
    let id = paint(ID, similar.id);
    let text = paint(PLAIN, excerpt(&similar.text, 100));
    match similar.status {
        None | Some(Status::Active) => format!("It resembles {id}: {text}"),
        Some(status) => format!("It resembles {id} [{status}]: {text}"),
    }
}

//! `agi-mcp brief`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Value, json};

use super::globals::Globals;
use super::style::{HEADING, PLAIN, paint};
use super::tool::FormatArgs;
use super::{input, output};
use crate::model::{JsonObject, Result};

#[derive(clap::Args)]
pub struct BriefArgs {
    /// What you are about to do, or `-` to read it from stdin
    #[arg(value_name = "TASK", conflicts_with = "task")]
    words: Vec<String>,
    /// The same as TASK
    #[arg(long, num_args = 1..)]
    task: Vec<String>,
    /// A file that you will change; may be repeated
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// The most characters to print [default: briefingChars in config.json, or 6000]
    #[arg(long, value_name = "N")]
    max_chars: Option<NonZeroUsize>,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Deserialize)]
struct BriefReply {
    briefing: String,
    omitted: JsonObject,
}

impl BriefArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let arguments = self.tool_arguments(globals);
        self.format
            .call(globals, "get_briefing", arguments, |reply| {
                self.print(&reply)
            })
    }

    /// Returns the task's words, from whichever of the two arguments has them.
    fn task_words(&self) -> &[String] {
        if self.words.is_empty() {
            &self.task
        } else {
            &self.words
        }
    }

    fn tool_arguments(&self, globals: &Globals) -> Result<Value> {
        Ok(json!({
            "task": input::optional_text(self.task_words())?,
            "files": input::relative_to_root(globals, &self.files),
            "max_chars": self.max_chars,
        }))
    }

    fn print(&self, reply: &BriefReply) -> Result<ExitCode> {
        let why_empty = if !reply.omitted.is_empty() {
            "Nothing fits. Raise --max-chars."
        } else if self.task_words().is_empty() {
            "There is nothing to brief on yet."
        } else {
            "Nothing in memory bears on this task."
        };
        let lines: Vec<String> = reply.briefing.lines().map(paint_line).collect();
        output::print_or_note(&lines.join("\n"), why_empty)
    }
}

fn paint_line(line: &str) -> String {
    let style = if line.starts_with('#') {
        HEADING
    } else {
        PLAIN
    };
    paint(style, line)
}

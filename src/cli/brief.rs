//! `agi-mcp brief`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::style::{HEADING, PLAIN, paint};
use super::tool::Format;
use super::{Globals, input, output};
use crate::model::Result;

#[derive(clap::Args)]
pub struct Brief {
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
    format: Format,
}

#[derive(Deserialize)]
struct Briefed {
    briefing: String,
    omitted: Map<String, Value>,
}

impl Brief {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let task = [self.words, self.task].concat();
        let arguments = input::text(&task).map(|task| {
            json!({
                "task": Some(task).filter(|it| !it.is_empty()),
                "files": input::from_root(globals, &self.files),
                "max_chars": self.max_chars,
            })
        });
        self.format.call(
            globals,
            "get_briefing",
            arguments,
            |Briefed { briefing, omitted }| {
                let styled = |line: &str| {
                    paint(
                        if line.starts_with('#') {
                            HEADING
                        } else {
                            PLAIN
                        },
                        line,
                    )
                };
                let why = match omitted.is_empty() {
                    true if task.is_empty() => "There is nothing to brief on yet.",
                    true => "Nothing in memory bears on this task.",
                    false => "Nothing fits. Raise --max-chars.",
                };
                output::print_or_note(
                    &Vec::from_iter(briefing.lines().map(styled)).join("\n"),
                    why,
                )
            },
        )
    }
}

//! `agi-mcp why`: what the hook would say, with no conversation. It logs nothing.

use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::globals::Globals;
use super::style::{FAINT, paint};
use super::tool::report_failure;
use super::{input, output, row};
use crate::anchors::Staleness;
use crate::guards::GuardState;
use crate::model::{Error, Id, Kind, Result, Scope};
use crate::search::best_passage;
use crate::tools::ListedEntry;
use crate::unasked::{self, Explanation, Shown, Situation};
use crate::workspace::Call;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("about").required(true).multiple(true))]
pub struct WhyArgs {
    /// A first prompt, or `-` to read it from stdin
    #[arg(value_name = "TASK", group = "about")]
    words: Vec<String>,
    /// A file that is read or, with a TASK, that is in play; may be repeated
    #[arg(short, long = "file", value_name = "PATH", group = "about")]
    files: Vec<String>,
    /// A shell line that is run; may be repeated
    #[arg(
        long = "command",
        value_name = "LINE",
        group = "about",
        allow_hyphen_values = true
    )]
    commands: Vec<String>,
    /// The output of a failure; may be repeated
    #[arg(
        long = "error",
        value_name = "TEXT",
        group = "about",
        allow_hyphen_values = true
    )]
    errors: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WhyResult {
    id: Id,
    kind: Kind,
    text: String,
    file: String,
    why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale: Option<Staleness>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moved_to: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disputed_with: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<GuardState>,
}

impl WhyArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        match globals.in_project(|call| self.explain(globals, call)) {
            Ok(explanation) if self.json => print_json(&explanation),
            Ok(explanation) => print(&explanation),
            Err(error) => report_failure(error, self.json),
        }
    }

    fn explain(&self, globals: &Globals, call: &Call) -> Result<Explanation> {
        let current = std::env::current_dir()
            .map_err(|cause| Error::io("find", "the current folder", &cause))?;
        let mut errors = Vec::new();
        for error in &self.errors {
            errors.push(input::text(std::slice::from_ref(error))?);
        }
        let situation = Situation {
            task: input::optional_text(&self.words)?,
            files: input::relative_to_root(globals, &self.files),
            commands: self.commands.clone(),
            errors,
            folder: Some(current).filter(|folder| folder.starts_with(call.root())),
        };
        unasked::explain(call, &situation)
    }
}

fn print(explanation: &Explanation) -> Result<ExitCode> {
    let mut rows = Vec::new();
    for shown in &explanation.shown {
        let mut why = format!("why: {}", shown.candidate.why);
        if let Some(state) = explanation.guards.get(&shown.candidate.view.id) {
            why.push_str(&format!("; as a guard it acts as: {state}"));
        }
        let why = paint(FAINT, why);
        rows.push(format!("{}\n    {why}", row::long(&listed(shown))));
    }
    if !explanation.left_over.is_empty() {
        rows.push(format!(
            "{} more would find no room.",
            explanation.left_over.len()
        ));
    }
    output::print_or_note(&rows.join("\n\n"), "Nothing would be said.")
}

fn print_json(explanation: &Explanation) -> Result<ExitCode> {
    let mut results = Vec::new();
    for shown in &explanation.shown {
        let ListedEntry {
            id,
            kind,
            text,
            file,
            source,
            stale,
            moved_to,
            disputed_with,
            ..
        } = listed(shown);
        let why = shown.candidate.why.to_string();
        results.push(WhyResult {
            id,
            kind,
            text,
            file,
            why,
            scope: shown.candidate.view.personal_scope(),
            source,
            stale,
            moved_to,
            disputed_with,
            guard: explanation.guards.get(&id).copied(),
        });
    }
    output::print_json(
        &json!({"success": true, "results": results, "omitted": explanation.left_over.len()}),
    )
}

/// Describes an entry with as much of its text as an agent would get.
fn listed(shown: &Shown) -> ListedEntry {
    let mut listed = ListedEntry::of(&shown.candidate.view);
    let chars = listed.text.chars().count();
    if chars > shown.length.whole {
        listed.text = best_passage(&listed.text, "", shown.length.excerpt);
        listed.whole_chars = Some(chars);
    }
    listed
}

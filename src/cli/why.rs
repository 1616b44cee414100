//! `agi-mcp why`: what the hook would say, with no conversation. It logs nothing.

use std::collections::{HashMap, HashSet};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::globals::Globals;
use super::style::{FAINT, paint};
use super::{input, output, row};
use crate::anchors::Staleness;
use crate::catalog::{Catalog, Floor};
use crate::guards::{self, GuardState};
use crate::model::{Anchor, Error, Id, Kind, Result, Scope};
use crate::search::best_passage;
use crate::shell::{Access, NamedFile};
use crate::tools::{ListedEntry, ToolOutcome};
use crate::unasked::{self, Candidate, Conversation, Findings, Shown, ToolCall, ToolResult};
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

#[derive(Default)]
struct Explanation {
    shown: Vec<Shown>,
    left_over: HashSet<Id>,
    /// Of those that are shown.
    guards: HashMap<Id, GuardState>,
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
            Ok(explanation) if self.json => explanation.print_json(),
            Ok(explanation) => explanation.print(),
            Err(error) if self.json => {
                output::print_json(&ToolOutcome::failure(&error).body)?;
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(error),
        }
    }

    fn explain(&self, globals: &Globals, call: &Call) -> Result<Explanation> {
        let catalog = Catalog::of(call);
        catalog.warn_of_broken_files(Kind::ALL)?;
        let mut conversation = Conversation::default();
        let mut explanation = Explanation::default();
        for candidates in self.events(globals, call, &catalog)? {
            let reminder = unasked::select(candidates, &conversation, None);
            reminder.record_in(&mut conversation);
            explanation
                .left_over
                .extend(reminder.left_over.iter().map(|mention| mention.id));
            explanation.shown.extend(reminder.shown);
        }
        for shown in &explanation.shown {
            let view = &shown.candidate.view;
            explanation.left_over.remove(&view.id);
            if let Some(state) = guards::state_of(call, view) {
                explanation.guards.insert(view.id, state.in_effect());
            }
        }
        Ok(explanation)
    }

    /// Returns the candidates of each event that the arguments stand for.
    fn events(
        &self,
        globals: &Globals,
        call: &Call,
        catalog: &Catalog,
    ) -> Result<Vec<Vec<Candidate>>> {
        let mut anchors = Vec::new();
        for file in input::relative_to_root(globals, &self.files) {
            match Anchor::resolve(call.root(), &file) {
                Ok(anchor) => anchors.push(anchor),
                Err(problem) => call.warn(problem),
            }
        }
        let mut events = Vec::new();
        if let Some(task) = input::optional_text(&self.words)? {
            let paths: Vec<String> = anchors.drain(..).map(|anchor| anchor.path).collect();
            events.push(unasked::for_task(
                catalog,
                &task,
                &paths,
                Floor::FirstPrompt,
            )?);
        }
        for Anchor { path, lines, .. } in anchors {
            let read = ToolCall::Files(vec![NamedFile::new(path, Access::Read(lines))]);
            events.push(Findings::of(catalog, &read, None, call.root(), None)?.candidates);
        }
        let current = std::env::current_dir()
            .map_err(|cause| Error::io("find", "the current folder", &cause))?;
        let folder = if current.starts_with(call.root()) {
            &current
        } else {
            call.root()
        };
        for line in &self.commands {
            let findings =
                Findings::of(catalog, &ToolCall::Shell(line.clone()), None, folder, None)?;
            let guards = unasked::guards_at(call, catalog, &findings.step)?;
            events.push(
                guards
                    .into_iter()
                    .map(|hit| hit.candidate)
                    .chain(findings.candidates)
                    .collect(),
            );
        }
        for error in &self.errors {
            let failure = ToolResult {
                output: input::text(std::slice::from_ref(error))?,
                has_failed: Some(true),
            };
            let findings = Findings::of(catalog, &ToolCall::Other, Some(&failure), folder, None)?;
            events.push(findings.candidates);
        }
        Ok(events)
    }
}

impl Explanation {
    fn print(&self) -> Result<ExitCode> {
        let mut rows = Vec::new();
        for shown in &self.shown {
            let mut why = format!("why: {}", shown.candidate.why);
            if let Some(state) = self.guards.get(&shown.candidate.view.id) {
                why.push_str(&format!("; as a guard it acts as: {state}"));
            }
            let why = paint(FAINT, why);
            rows.push(format!("{}\n    {why}", row::long(&listed(shown))));
        }
        if !self.left_over.is_empty() {
            rows.push(format!("{} more would find no room.", self.left_over.len()));
        }
        output::print_or_note(&rows.join("\n\n"), "Nothing would be said.")
    }

    fn print_json(&self) -> Result<ExitCode> {
        let mut results = Vec::new();
        for shown in &self.shown {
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
                guard: self.guards.get(&id).copied(),
            });
        }
        output::print_json(
            &json!({"success": true, "results": results, "omitted": self.left_over.len()}),
        )
    }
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

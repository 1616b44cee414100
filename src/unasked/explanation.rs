//! What the hook would say, with no conversation. It logs nothing.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::candidates::{Candidate, for_task};
use super::conversation::Conversation;
use super::findings::Findings;
use super::outcome::ToolResult;
use super::refusal::guards_at;
use super::select::{Shown, select};
use super::tool_call::ToolCall;
use crate::catalog::{Catalog, Floor};
use crate::guards::{self, GuardState};
use crate::model::{Anchor, Id, Kind, Result};
use crate::shell::{Access, NamedFile};
use crate::workspace::Call;

/// What an agent is imagined to meet.
#[derive(Default)]
pub struct Situation {
    /// A first prompt.
    pub task: Option<String>,
    /// From the project's root. Each is read or, with a task, in play.
    pub files: Vec<String>,
    pub commands: Vec<String>,
    /// Each is the output of a failure.
    pub errors: Vec<String>,
    /// Where the commands run, if not at the project's root.
    pub folder: Option<PathBuf>,
}

#[derive(Default)]
pub struct Explanation {
    pub shown: Vec<Shown>,
    pub left_over: HashSet<Id>,
    /// Of those that are shown.
    pub guards: HashMap<Id, GuardState>,
}

pub fn explain(call: &Call, situation: &Situation) -> Result<Explanation> {
    let catalog = Catalog::of(call);
    catalog.warn_of_broken_files(Kind::ALL)?;
    let mut conversation = Conversation::default();
    let mut explanation = Explanation::default();
    for candidates in events(call, &catalog, situation)? {
        let reminder = select(candidates, &conversation, None);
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

/// Returns the candidates of each event that the situation stands for.
fn events(call: &Call, catalog: &Catalog, situation: &Situation) -> Result<Vec<Vec<Candidate>>> {
    let mut anchors = Vec::new();
    for file in &situation.files {
        match Anchor::resolve(call.root(), file) {
            Ok(anchor) => anchors.push(anchor),
            Err(problem) => call.warn(problem),
        }
    }
    let mut events = Vec::new();
    if let Some(task) = &situation.task {
        let paths: Vec<String> = anchors.drain(..).map(|anchor| anchor.path).collect();
        events.push(for_task(catalog, task, &paths, Floor::FirstPrompt)?);
    }
    for Anchor { path, lines, .. } in anchors {
        let read = ToolCall::Files(vec![NamedFile::new(path, Access::Read(lines))]);
        events.push(Findings::of(catalog, &read, None, call.root(), None)?.candidates);
    }
    let folder = situation.folder.as_deref().unwrap_or(call.root());
    for line in &situation.commands {
        let findings = Findings::of(catalog, &ToolCall::Shell(line.clone()), None, folder, None)?;
        let guards = guards_at(call, catalog, &findings.step)?;
        let guards = guards.into_iter().map(|hit| hit.candidate);
        events.push(guards.chain(findings.candidates).collect());
    }
    for error in &situation.errors {
        let failure = ToolResult {
            output: error.clone(),
            has_failed: Some(true),
        };
        events.push(
            Findings::of(catalog, &ToolCall::Other, Some(&failure), folder, None)?.candidates,
        );
    }
    Ok(events)
}

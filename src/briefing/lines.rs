//! How what is no entry, such as a section of the project memory, reads in the briefing.

use serde_json::Value;

use super::budget::{BriefingItem, Need};
use crate::format::{Document, is_same_key};
use crate::memory::project_memory::{GUESSED_KEY, USUAL_SECTIONS};
use crate::memory::state::{ModeState, StateKey};
use crate::model::Kind;
use crate::rendering;

const GUESS_LABEL: &str = "a guess from a manifest: what the repo's docs say comes first";

pub fn bullet(kind: &'static str, text: &str) -> BriefingItem {
    BriefingItem {
        id: None,
        kind,
        text: rendering::bullet(text, &[]),
        need: Need::Useful,
    }
}

/// Returns the lines of the project memory's sections, those of the usual sections first.
pub fn section_items(project_memory: &Document) -> Vec<BriefingItem> {
    let list_of_guesses = format!("build.{GUESSED_KEY}: ");
    let is_list_of_guesses = |text: &str| text.starts_with(&list_of_guesses);
    let lines = project_memory.sections();
    let mut guesses = None;
    if lines.iter().any(|line| is_list_of_guesses(&line.text)) {
        guesses = guessed_labels(project_memory);
    }
    let mut ranked = Vec::new();
    for line in lines {
        if guesses.is_some() && is_list_of_guesses(&line.text) {
            continue;
        }
        let name = line.text.split(['.', ':']).next().unwrap_or_default();
        let rank = USUAL_SECTIONS
            .iter()
            .position(|usual| is_same_key(usual, name));
        let kind = rank.map_or(Kind::Section.name(), |rank| USUAL_SECTIONS[rank]);
        let mut item = bullet(kind, &line.text);
        if guesses
            .iter()
            .flatten()
            .any(|label| line.text.starts_with(label))
        {
            item.text = rendering::bullet(&line.text, &[GUESS_LABEL.into()]);
        }
        ranked.push((rank.unwrap_or(usize::MAX), item));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// Returns how the lines of the guessed commands start, or `None` if `build` has no list of them.
fn guessed_labels(project_memory: &Document) -> Option<Vec<String>> {
    let memory = project_memory.json().ok()?;
    let build = memory.get("build")?.as_object()?;
    let guessed = build.get(GUESSED_KEY)?.as_array()?;
    let commands = build.iter().filter(|(_, value)| is_among(guessed, value));
    Some(commands.map(|(key, _)| format!("build.{key}: ")).collect())
}

/// A command that someone has changed is no longer the guess.
fn is_among(guessed: &[Value], value: &Value) -> bool {
    match value {
        Value::Array(commands) => commands.iter().all(|command| guessed.contains(command)),
        command => guessed.contains(command),
    }
}

pub fn mode_line(key: &StateKey, state: &ModeState) -> String {
    let mut facts = vec![format!("Mode {} is active", key.mode)];
    for name in [
        "current_phase",
        "iteration",
        "max_iterations",
        "task_description",
    ] {
        match state.values.get(name) {
            Some(Value::String(text)) => facts.push(format!("{name} {text}")),
            Some(value) if !value.is_null() => facts.push(format!("{name} {value}")),
            _ => {}
        }
    }
    if let Some(session) = &key.session {
        facts.push(format!("session {session}"));
    }
    if state.is_stale() {
        facts.push(format!(
            "stale: last written {}",
            state.updated.local_date()
        ));
    }
    facts.join(", ")
}

//! `agi-mcp show`

use std::process::ExitCode;

use serde_json::{Value, json};

use super::globals::Globals;
use super::style::{ALERT, FAINT, HEADING, ID, KIND, PLAIN, paint};
use super::tool::report_failure;
use super::{output, row};
use crate::catalog::{EntryView, Link};
use crate::git::Commit;
use crate::guards::{self, GuardState};
use crate::memory::details::{self, EntryDetails, EntryState};
use crate::memory::versions::{EntryVersion, VersionOrigin};
use crate::model::field::HASHES;
use crate::model::{Entry, Id, Result, excerpt, without_hidden};
use crate::tools::{DetailedEntry, ListedEntry};

const EXCERPT_CHARS: usize = 100;

#[derive(clap::Args)]
pub struct ShowArgs {
    /// As `agi-mcp list` or `agi-mcp search` shows it
    id: Id,
    /// Print JSON, with each version whole
    #[arg(long)]
    json: bool,
}

impl ShowArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let find = |globals: Globals| globals.in_project(|call| details::details(call, self.id));
        match globals.for_entry(self.id).and_then(find) {
            Ok(details) if self.json => {
                output::print_json(&json!({"success": true, "entry": DetailedEntry::of(&details)}))
            }
            Ok(details) => output::print_painted(&page(&details)),
            Err(error) => report_failure(error, self.json),
        }
    }
}

fn page(details: &EntryDetails) -> String {
    let view = &details.view;
    // Indented, so that it cannot pose as one of the sections.
    let text = without_hidden(&view.text_with_subject()).replace('\n', "\n    ");
    let mut parts = vec![heading(view), format!("    {text}")];
    let versions = details.versions.iter();
    let sections = [
        ("State", state_lines(details)),
        ("Fields", field_lines(view)),
        ("Links", details.links.iter().flat_map(link_lines).collect()),
        ("Linked from", rows(&details.backlinks)),
        ("Replaces", rows(&details.replaces)),
        ("Replaced by", rows(&details.replaced_by)),
        (
            "Versions",
            versions
                .flat_map(|version| version_lines(version, view))
                .collect(),
        ),
    ];
    for (title, lines) in sections {
        if !lines.is_empty() {
            parts.push(format!(
                "{}\n  {}",
                paint(HEADING, title),
                lines.join("\n  ")
            ));
        }
    }
    parts.join("\n\n")
}

fn heading(entry: &Entry) -> String {
    let mut columns = vec![paint(ID, entry.id), paint(KIND, entry.kind)];
    columns.extend(
        entry
            .personal_scope()
            .map(|scope| paint(ALERT, format!("[{scope}]"))),
    );
    columns.extend(entry.time.map(|time| paint(FAINT, time.local_date())));
    columns.push(paint(FAINT, entry.path_and_line()));
    columns.join("  ")
}

fn state_lines(details: &EntryDetails) -> Vec<String> {
    let style = if details.state == EntryState::Live {
        PLAIN
    } else {
        ALERT
    };
    let mut lines = vec![paint(style, details.state)];
    lines.extend(
        details
            .reasons
            .iter()
            .map(|reason| paint(PLAIN, format!("- {reason}"))),
    );
    if let Some(state) = details.guard {
        lines.push(paint(
            PLAIN,
            format!("guard: {}", guard_force(state, &details.view)),
        ));
    }
    if let Some(commit) = details.commit() {
        lines.push(paint(
            PLAIN,
            format!("{} on {}", committed_by(commit), commit.time.local_date()),
        ));
    }
    lines
}

fn guard_force(state: GuardState, view: &EntryView) -> String {
    match state {
        GuardState::Always => "refuses every try".into(),
        GuardState::Once => "refuses the first try".into(),
        GuardState::Unapproved => {
            "refuses the first try, and every try once `agi-mcp trust` approves it".into()
        }
        GuardState::Advice => {
            let doubt = guards::doubt_about(view).unwrap_or_default();
            format!("only advises, because {doubt}")
        }
    }
}

fn committed_by(commit: &Commit) -> String {
    format!("committed by {} in {:.8}", commit.author, commit.id)
}

/// Hashes mean nothing to a reader. The state says what they show.
fn field_lines(entry: &Entry) -> Vec<String> {
    let fields = entry.fields.iter().filter(|(key, _)| *key != HASHES.key);
    fields
        .map(|(key, value)| paint(PLAIN, format!("{key}: {}", plain(value))))
        .collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn rows(views: &[EntryView]) -> Vec<String> {
    views
        .iter()
        .map(|view| row::short(&ListedEntry::of(view)))
        .collect()
}

fn link_lines(link: &Link) -> Vec<String> {
    let mut first = paint(PLAIN, format!("[[{}]]", link.name));
    if let Some(fault) = link.fault {
        first += &paint(ALERT, format!(" {}", fault.explanation()));
    }
    let mut lines = vec![first];
    lines.extend(rows(&link.targets).iter().map(|row| format!("  {row}")));
    lines
}

/// Says where a version is from, and then what it has in place of the `current` one's content.
fn version_lines(version: &EntryVersion, current: &Entry) -> Vec<String> {
    let origin = match &version.origin {
        VersionOrigin::History { event, .. } => event.to_string(),
        VersionOrigin::Git(commit) => {
            format!(
                "{}: {}",
                committed_by(commit),
                excerpt(&commit.subject, EXCERPT_CHARS)
            )
        }
    };
    let time = paint(FAINT, version.origin.time().local_date_and_time());
    let mut lines = vec![format!("{time}  {}", paint(PLAIN, origin))];
    let old = &version.entry;
    let mut differences = Vec::new();
    if old.text != current.text {
        differences.push(old.text.clone());
    }
    for (key, value) in old.fields.iter() {
        if key != HASHES.key && current.fields.raw(key) != Some(value) {
            differences.push(format!("{key}: {}", plain(value)));
        }
    }
    for (key, _) in current.fields.iter() {
        if key != HASHES.key && old.fields.raw(key).is_none() {
            differences.push(format!("{key}: (none)"));
        }
    }
    for difference in differences {
        lines.push(format!(
            "  {}",
            paint(PLAIN, excerpt(&difference, EXCERPT_CHARS))
        ));
    }
    lines
}

//! Checks of entries against the room that a briefing has.

use std::sync::Arc;

use super::finding::{Finding, Lint};
use crate::catalog::Liveness;
use crate::config::{self, Config, Settings};
use crate::memory::{Contents, journal};
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{Entry, Kind, Status};

pub fn check(contents: &Contents, liveness: &Liveness) -> Vec<Finding> {
    let config = project_config(contents);
    let mut findings = Vec::new();
    findings.extend(overlong_priority_context(contents));
    // A project that leaves no room at all has switched the briefing off.
    if config.briefing_chars == 0 {
        return findings;
    }
    for entry in contents.entries() {
        if is_briefed(entry, liveness, &config) {
            findings.extend(overlong_entry(entry, config.briefing_chars));
        }
    }
    findings
}

/// Returns the settings without the user's, which would make the findings differ by machine.
fn project_config(contents: &Contents) -> Config {
    let mut documents = contents.documents.iter();
    let settings = documents
        .find(|document| document.file.path == config::FILE)
        .and_then(|document| Settings::read(document).ok());
    Config::new(Settings::default(), settings.unwrap_or_default())
}

/// The journal and tasks are left out, as they record work and are not there to be tidied.
fn is_briefed(entry: &Entry, liveness: &Liveness, config: &Config) -> bool {
    match entry.kind {
        Kind::Memory => liveness.is_live(entry),
        Kind::Note | Kind::Directive | Kind::Manual => true,
        Kind::Working => !entry.has_expired(config.working_memory_expiry()),
        Kind::Goal => journal::status_of(entry) == Status::Active,
        _ => false,
    }
}

fn overlong_entry(entry: &Entry, briefing_chars: usize) -> Option<Finding> {
    let length = entry.text.chars().count();
    if length <= briefing_chars {
        return None;
    }
    let message = format!(
        "{} {} has {length} characters and a whole briefing {briefing_chars}, \
         so at most an excerpt is shown",
        entry.kind, entry.id
    );
    let fix = "Split it into entries of one fact each";
    let problem = entry.diagnostic(message, fix);
    Some(Finding::warning(Lint::EntryLength, problem))
}

/// Returns a warning past the advised length, and an error past the limit.
fn overlong_priority_context(contents: &Contents) -> Option<Finding> {
    let parts: Vec<&Arc<Entry>> = contents
        .entries()
        .filter(|entry| entry.kind == Kind::Priority)
        .collect();
    let length: usize = parts.iter().map(|entry| entry.text.chars().count()).sum();
    if length <= PRIORITY_ADVISED_CHARS {
        return None;
    }
    let message =
        format!("Priority Context has {length} characters, which every conversation loads");
    let fix = format!("Keep it to {PRIORITY_ADVISED_CHARS}, and move the rest to MANUAL");
    let problem = parts.first()?.diagnostic(message, fix);
    if length > PRIORITY_CHARS {
        Some(Finding::error(Lint::PriorityLength, problem))
    } else {
        Some(Finding::warning(Lint::PriorityLength, problem))
    }
}

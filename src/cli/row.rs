//! An entry as `search` and `list` show it.

use super::style::{ALERT, FAINT, ID, KIND, PLAIN, paint};
use crate::model::{Scope, Status, Time, excerpt, without_hidden};
use crate::tools::ListedEntry;

const EXCERPT_CHARS: usize = 100;

/// Formats the id, kind, date and the start of the text, in columns.
pub fn short(entry: &ListedEntry) -> String {
    let date = entry.time.map_or("-".into(), Time::local_date);
    let mut columns = vec![
        paint(ID, format!("{:>12}", entry.id)),
        paint(KIND, format!("{:11}", entry.kind)),
        paint(FAINT, format!("{date:10}")),
    ];
    columns.extend(caveats(entry));
    columns.push(paint(
        PLAIN,
        excerpt(&text_with_subject(entry), EXCERPT_CHARS),
    ));
    columns.join("  ")
}

/// Formats a heading, the whole text, and the file and line.
pub fn long(entry: &ListedEntry) -> String {
    let mut heading = vec![paint(ID, entry.id), paint(KIND, entry.kind)];
    if let Some(time) = entry.time {
        heading.push(paint(FAINT, time.local_date()));
    }
    if let Some(topic) = &entry.topic {
        let topic = excerpt(topic, EXCERPT_CHARS);
        heading.push(paint(PLAIN, format!("topic: {topic}")));
    }
    heading.extend(caveats(entry));
    let text = without_hidden(&text_with_subject(entry)).replace('\n', "\n    ");
    let mut lines = vec![heading.join("  "), text];
    lines.extend(triggers(entry));
    lines.push(paint(FAINT, format!("{}:{}", entry.file, entry.line)));
    lines.join("\n    ")
}

/// Returns a line such as `commands: npm install` for each kind of trigger that the entry has.
fn triggers(entry: &ListedEntry) -> Vec<String> {
    let lists = [
        ("files", &entry.files),
        ("commands", &entry.commands),
        ("errors", &entry.errors),
        ("adds", &entry.adds),
    ];
    let mut lines = Vec::new();
    for (key, items) in lists {
        if let Some(items) = items {
            let items = excerpt(&items.join(", "), EXCERPT_CHARS);
            lines.push(paint(FAINT, format!("{key}: {items}")));
        }
    }
    if !entry.moved_to.is_empty() {
        let places = excerpt(&entry.moved_to.join(", "), EXCERPT_CHARS);
        lines.push(paint(FAINT, format!("moved to: {places}")));
    }
    lines
}

fn text_with_subject(entry: &ListedEntry) -> String {
    match &entry.subject {
        Some(subject) if entry.text.is_empty() => subject.clone(),
        Some(subject) => format!("{subject}: {}", entry.text),
        None => entry.text.clone(),
    }
}

/// Returns a label such as `[superseded]` for each reason not to take the text at its word.
fn caveats(entry: &ListedEntry) -> Vec<String> {
    let mut caveats = Vec::new();
    if entry.scope == Some(Scope::Private) {
        caveats.push(Scope::Private.to_string());
    }
    if let Some(status) = &entry.status
        && status != Status::Active.name()
    {
        caveats.push(status.clone());
    } else if let Some(verdict) = entry.outcome {
        caveats.push(verdict.to_string());
    }
    if let Some(mode) = entry.guard {
        caveats.push(format!("guard: {mode}"));
    }
    if let Some(why) = &entry.stale {
        caveats.push(format!("stale: {why}"));
    }
    for id in &entry.disputed_with {
        caveats.push(format!("disputed with {id}"));
    }
    if let Some(count) = entry.disputed_with_count {
        caveats.push(format!("{count} rivals in all"));
    }
    if let Some(chars) = entry.whole_chars {
        caveats.push(format!("an excerpt of {chars} characters"));
    }
    caveats
        .iter()
        .map(|caveat| paint(ALERT, format!("[{caveat}]")))
        .collect()
}

//! Small pieces that several screens have.

use maud::{Markup, html};
use serde_json::Value;

use super::icons::Icon;
use super::plain::words_of;
use crate::catalog::EntryView;
use crate::model::field::{COMMANDS, ERRORS, FILES, TAGS};
use crate::model::{Entry, Id, Scope, Status, Time, excerpt};
use crate::ui::params::Params;

const TITLE_CHARS: usize = 110;

pub fn entry_address(id: Id) -> String {
    format!("entry?id={id}")
}

/// Returns what an entry is called: its name, or else the start of its first line.
pub fn title_of(entry: &Entry) -> String {
    let text = entry.text_or_properties();
    let first_line = words_of(text.lines().next().unwrap_or_default());
    match excerpt(&entry.name().unwrap_or(first_line), TITLE_CHARS) {
        title if title.is_empty() => format!("{} {}", entry.kind, entry.id),
        title => title,
    }
}

pub fn entry_link(entry: &Entry) -> Markup {
    html! { a href=(entry_address(entry.id)) { (sentence(&title_of(entry))) } }
}

/// Shows plain text, with what stands between backticks as code.
pub fn sentence(text: &str) -> Markup {
    let pieces: Vec<&str> = text.split('`').collect();
    html! {
        @for (position, piece) in pieces.iter().enumerate() {
            @if position % 2 == 0 { (piece) }
            @else if position + 1 == pieces.len() { "`" (piece) }
            @else { code { (piece) } }
        }
    }
}

/// Returns a number with its noun, as in `1 entry` or `1,200 entries`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    let mut digits = count.to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    format!("{digits} {}", if count == 1 { one } else { many })
}

pub fn date(time: Option<Time>) -> Markup {
    html! { @if let Some(time) = time { time datetime=(time) { (time.local_date()) } } }
}

/// Shows a time to the minute.
pub fn moment(time: Option<Time>) -> Markup {
    html! {
        @if let Some(time) = time {
            @let whole = time.local_date_and_time();
            time datetime=(time) title=(whole) { (whole.get(.."2026-01-26 18:30".len()).unwrap_or(&whole)) }
        }
    }
}

pub fn heading(title: &str, lead: &str, aside: &Markup) -> Markup {
    html! {
        div #heading .heading {
            div { h1 { (title) } p.muted { (lead) } }
            (aside)
        }
    }
}

pub fn new_memory_button(can_write: bool) -> Markup {
    html! { @if can_write { a.button.primary href="new" { (Icon::Plus) "New memory" } } }
}

/// `id` lets the script keep the section's drafts apart from those of others.
pub fn section(id: &str, title: &str, lead: &str, body: &Markup) -> Markup {
    html! {
        section id=(id) aria-labelledby={(id) "-title"} {
            h2 id={(id) "-title"} { (title) }
            @if !lead.is_empty() { p.muted.lead { (sentence(lead)) } }
            (body)
        }
    }
}

pub fn nothing(text: &str) -> Markup {
    html! { p.nothing { (sentence(text)) } }
}

pub fn status_badge(status: Status) -> Markup {
    let tone = match status {
        Status::Completed => "good",
        Status::Failed => "bad",
        Status::Active | Status::Running | Status::Waiting => "accent",
        _ => "",
    };
    html! { span class={"badge " (tone)} { (status) } }
}

/// Shows an entry's kind, and all that is unusual about it.
pub fn badges(view: &EntryView) -> Markup {
    html! {
        span.badge { (view.kind) }
        @match view.scope() {
            Scope::Private => span.badge.accent { "private" },
            Scope::User => span.badge.accent { "all projects" },
            _ => {},
        }
        @match view.status {
            Some(status) if status != Status::Active => (status_badge(status)),
            None if !view.is_live => span.badge { "expired" },
            _ => {},
        }
        @if let Some(mode) = view.guard_mode() { span.badge.accent { (Icon::Shield) "guard: " (mode) } }
        @if let Some(verdict) = view.verdict { span.badge { (verdict) } }
        @if view.is_live && view.staleness().is_some() { span.badge.warn { "stale" } }
        @if view.rival_count > 0 { span.badge.bad { "disputed" } }
    }
}

pub fn tags(entry: &Entry) -> Markup {
    html! {
        @for tag in entry.get(TAGS).unwrap_or_default() {
            a.tag href=(Params::default().with("tag", &tag).link_to("browse")) { "#" (tag.trim_start_matches('#')) }
        }
    }
}

/// Shows the first few triggers, in short.
pub fn triggers(entry: &Entry) -> Markup {
    let all = [FILES, COMMANDS, ERRORS]
        .into_iter()
        .filter_map(|field| entry.get(field));
    html! { @for trigger in all.flatten().take(3) { code { (excerpt(&trigger, 48)) } } }
}

/// Shows a value as nested lists. Parsing has held its depth to a limit.
pub fn json(value: &Value) -> Markup {
    html! {
        @match value {
            Value::Object(object) if !object.is_empty() => dl.pairs {
                @for (key, value) in object { dt { (key) } dd { (json(value)) } }
            },
            Value::Array(items) if !items.is_empty() => ul.items {
                @for item in items { li { (json(item)) } }
            },
            Value::String(text) => span.typed { (text) },
            Value::Number(_) | Value::Bool(_) => (value),
            _ => span.muted { "empty" },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_set_apart() {
        for (count, text) in [
            (1, "1 hit"),
            (999, "999 hits"),
            (1_000, "1,000 hits"),
            (12_345_678, "12,345,678 hits"),
        ] {
            assert_eq!(counted(count, "hit", "hits"), text);
        }
    }
}

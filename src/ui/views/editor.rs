//! The controls for an entry's text, triggers and guard.

use maud::{Markup, html};

use super::forms::{self, Control};
use crate::model::Entry;
use crate::ui::entry_form::{self, SHOWN_PREFIX};
use crate::ui::params::Params;

const GUARD_MODES: [(&str, &str); 3] = [
    ("off", "No guard: only tell the agent"),
    ("once", "Once: refuse the first try"),
    ("always", "Always: refuse every try"),
];
pub const URGENCIES: [(&str, &str); 2] = [("normal", "Normal"), ("high", "High")];

/// An Edit button that unfolds the entry's form in place.
pub fn edit(entry: &Entry) -> Markup {
    edit_with(
        entry,
        &format!("edit-{}", entry.id),
        &identity(entry),
        "Save",
    )
}

pub fn edit_with(entry: &Entry, id: &str, hidden: &Params, submit: &str) -> Markup {
    let controls = html! {
        (forms::hidden(hidden))
        (controls(&entry_form::texts_of(entry)))
    };
    forms::folded(id, "Edit", "edit", submit, &controls)
}

/// Returns the values that name an entry and the version of it that is shown.
pub fn identity(entry: &Entry) -> Params {
    Params::default()
        .with("id", entry.id)
        .with("seen", entry.version())
}

/// Shows a control for each field that `texts` has.
pub fn controls(texts: &Params) -> Markup {
    let control = |name, label| Some(Control::new(name, label).value(texts.raw(name)?));
    let is_guard = !matches!(texts.text("guard"), "" | "off");
    html! {
        @for (name, text) in texts.iter() {
            input type="hidden" name={(SHOWN_PREFIX) (name)} value=(text);
        }
        @if let Some(text) = control("text", "Text") { (text.hint("Markdown").prose(4)) }
        div.columns {
            @if let Some(topic) = control("topic", "Topic") { (topic.hint("the question that it answers").line()) }
            @if let Some(tags) = control("tags", "Tags") { (tags.hint("with commas between").line()) }
            @if let Some(priority) = control("priority", "Priority") { (priority.choice(&URGENCIES)) }
        }
        @if texts.raw("files").or(texts.raw("commands")).is_some() {
            fieldset {
                legend { "Triggers " small { "one a line" } }
                div.columns {
                    @if let Some(files) = control("files", "Files") { (files.hint("src/db.rs#connect").code(2)) }
                    @if let Some(commands) = control("commands", "Commands") { (commands.hint("npm install").code(2)) }
                    @if let Some(errors) = control("errors", "Errors") { (errors.hint("ECONNREFUSED").code(2)) }
                }
            }
        }
        @if let Some(guard) = control("guard", "Guard") {
            details.more open[is_guard] {
                summary { "Stop the agent at these triggers" }
                div.stack {
                    (guard.hint("choosing Always approves it").choice(&GUARD_MODES))
                    div.columns {
                        @if let Some(adds) = control("adds", "Added lines") { (adds.hint("regular expressions").code(2)) }
                        @if let Some(stops) = control("stops", "Must stop") { (stops.hint("examples").code(2)) }
                        @if let Some(allows) = control("allows", "Must allow") { (allows.hint("examples").code(2)) }
                    }
                }
            }
        }
    }
}

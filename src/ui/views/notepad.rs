//! The notepad and the project memory.

use maud::{Markup, html};
use serde_json::Value;

use super::forms::{self, Control};
use super::layout::{Screen, Tab};
use super::{editor, markdown, parts};
use crate::catalog::{EntryView, Listing};
use crate::memory::project_memory::{section_digest, urgency_of};
use crate::model::field::{CATEGORY, CONTEXT, TITLE};
use crate::model::limits::{PRIORITY_ADVISED_CHARS, PRIORITY_CHARS};
use crate::model::{JsonObject, Kind, Result, Urgency, digest};
use crate::ui::params::Params;

/// A part whose file cannot be read is an error, and is not offered for editing.
pub struct NotepadPage {
    pub priority: Result<String>,
    pub working: Listing,
    pub manual: Listing,
    pub directives: Listing,
    pub notes: Listing,
    pub sections: Result<JsonObject>,
}

pub fn screen(page: &NotepadPage, can_write: bool) -> Screen {
    let is_notepad_sound = page.priority.is_ok();
    let is_project_sound = page.sections.is_ok();
    let list = |kind, listing, is_sound| entries(kind, listing, can_write && is_sound, is_sound);
    let body = html! {
        (parts::heading("Notepad and project", "What an agent starts every conversation with.", &html! {}))
        (parts::section("priority", "Priority Context", "Loaded whole into every conversation, so keep it short.", &priority(&page.priority, can_write)))
        (parts::section("working", "Working Memory", "Notes on the work in hand. They expire after some days.", &list(Kind::Working, &page.working, is_notepad_sound)))
        (parts::section("manual", "MANUAL", "Notes that never expire.", &list(Kind::Manual, &page.manual, is_notepad_sound)))
        (parts::section("directives", "Directives", "Your standing instructions.", &list(Kind::Directive, &page.directives, is_project_sound)))
        (parts::section("notes", "Project notes", "Short facts, by category.", &list(Kind::Note, &page.notes, is_project_sound)))
        (parts::section("sections", "Project sections", "The stack, the build and the conventions, from `project-memory.json`.", &sections(&page.sections, can_write)))
    };
    Screen::new(Tab::Notepad, "Notepad and project", body)
}

fn priority(text: &Result<String>, can_write: bool) -> Markup {
    let text = match text {
        Ok(text) => text,
        Err(error) => return html! { p.banner { (error) } },
    };
    let length = text.chars().count();
    let count = html! {
        p.muted.count data-advised=(PRIORITY_ADVISED_CHARS) .over[length > PRIORITY_ADVISED_CHARS] {
            span data-count { (length) } " of " (PRIORITY_ADVISED_CHARS) " characters advised, "
            (PRIORITY_CHARS) " at most"
        }
    };
    html! {
        @if can_write {
            form #priority-form .card.stack method="post" action="do/priority" {
                input type="hidden" name="seen" value=(digest(text));
                textarea name="text" rows="3" dir="auto" aria-label="Priority Context" placeholder="What must every conversation know first?" { (text) }
                div.buttons { button.primary { "Save" } button type="reset" { "Discard changes" } (count) }
            }
        } @else if text.is_empty() {
            (parts::nothing("None is set."))
        } @else {
            div.card.stack { (markdown::render(text)) (count) }
        }
    }
}

fn entries(kind: Kind, listing: &Listing, can_write: bool, is_sound: bool) -> Markup {
    html! {
        @if !listing.entries.is_empty() {
            ul id={"list-" (kind)} .card.flush.rows { @for view in &listing.entries { (entry(view, can_write)) } }
        } @else if is_sound {
            (parts::nothing("Nothing yet."))
        } @else {
            (parts::nothing("Its file cannot be read. Mend it in your editor."))
        }
        div id={"after-" (kind)} .buttons {
            @if can_write { (add(kind)) }
            @if listing.total() > listing.entries.len() {
                a href={"browse?kind=" (kind)} { "These are the newest. Browse all " (listing.total()) }
            }
        }
    }
}

fn entry(view: &EntryView, can_write: bool) -> Markup {
    html! {
        li id={"row-" (view.id)} .editable {
            div.shown {
                @if let Some(title) = view.get(TITLE) { strong { (title) } }
                (markdown::render(&view.text))
                div.meta {
                    @if view.kind == Kind::Directive && urgency_of(view) == Urgency::High { span.badge.warn { "high priority" } }
                    @if let Some(category) = view.get(CATEGORY) { span.badge { (category) } }
                    @if let Some(context) = view.get(CONTEXT) { span { (context) } }
                    (parts::date(view.time)) (parts::tags(view)) (parts::triggers(view))
                    a href=(parts::entry_address(view.id)) { "Details" }
                }
            }
            @if can_write { div.buttons { (editor::edit(view)) (forms::forget_button(view.id)) } }
        }
    }
}

fn add(kind: Kind) -> Markup {
    let opener = match kind {
        Kind::Working => "Add to Working Memory",
        Kind::Manual => "Add to MANUAL",
        Kind::Directive => "Add a directive",
        _ => "Add a note",
    };
    let controls = html! {
        input type="hidden" name="kind" value=(kind);
        (Control::new("text", "Text").prose(3))
        @if kind == Kind::Directive {
            div.columns {
                (Control::new("context", "Context").hint("when or why it applies").line())
                (Control::new("priority", "Priority").choice(&editor::URGENCIES))
            }
        }
        @if kind == Kind::Note { (Control::new("category", "Category").value("general").line()) }
    };
    forms::folded(&format!("add-{kind}"), opener, "add", "Add", &controls)
}

fn sections(sections: &Result<JsonObject>, can_write: bool) -> Markup {
    let sections = match sections {
        Ok(sections) => sections,
        Err(error) => return html! { p.banner { (error) } },
    };
    let new_section = html! {
        input type="hidden" name="seen" value=(section_digest(None));
        (Control::new("name", "Name").line())
        (Control::new("text", "Value").hint("JSON").value("{}").code(3))
    };
    html! {
        @if sections.is_empty() {
            (parts::nothing("Nothing yet. `agi-mcp init` fills these in from the project's manifests."))
        } @else {
            ul #list-sections .card.flush.rows { @for (name, value) in sections { (section(name, value, can_write)) } }
        }
        @if can_write {
            div #after-sections .buttons { (forms::folded("add-section", "Add a section", "section", "Add", &new_section)) }
        }
    }
}

fn section(name: &str, value: &Value, can_write: bool) -> Markup {
    let id = format!("section-{:.12}", digest(name));
    let identity = Params::default()
        .with("name", name)
        .with("seen", section_digest(Some(value)));
    let controls = html! {
        (forms::hidden(&identity))
        (Control::new("text", name).hint("JSON").value(&format!("{value:#}")).code(6))
    };
    html! {
        li id=(id) .editable {
            div.shown { h3 { (name) } (parts::json(value)) }
            @if can_write {
                div.buttons {
                    (forms::folded(&format!("edit-{id}"), "Edit", "section", "Save", &controls))
                    (forms::button("section", &identity, "danger", "Remove"))
                }
            }
        }
    }
}

//! One entry, with all that is known of it.

use std::collections::HashSet;

use maud::{Markup, html};
use serde_json::Value;

use super::forms::{self, Control};
use super::layout::{Screen, Tab};
use super::{browse, code, editor, guard, markdown, parts};
use crate::activity::Tally;
use crate::anchors::{AnchorState, Comparison};
use crate::catalog::{EntryView, Link};
use crate::config::approvals::Request;
use crate::guards::GuardState;
use crate::memory::details::{EntryDetails, EntryState};
use crate::memory::versions::{EntryVersion, VersionOrigin};
use crate::model::field::{
    ADDS, COMMANDS, ERRORS, FILES, GUARD, HASHES, REPLACES, STATUS, TAGS, TOPIC,
};
use crate::model::{Entry, Kind};
use crate::store::HistoryEvent;
use crate::ui::params::Params;

/// Fields that have a place of their own on the screen, or mean nothing to a reader.
const PLACED_KEYS: [&str; 9] = [
    ADDS.key,
    COMMANDS.key,
    ERRORS.key,
    FILES.key,
    GUARD.key,
    HASHES.key,
    REPLACES.key,
    STATUS.key,
    TAGS.key,
];
const MAX_VERSIONS: usize = 20;

pub struct EntryPage {
    pub details: EntryDetails,
    pub anchors: Vec<(AnchorState, Comparison)>,
    /// Set for a guard that awaits approval.
    pub approval: Option<Request>,
    pub tally: Tally,
}

pub fn screen(page: &EntryPage, can_write: bool) -> Screen {
    let details = &page.details;
    let view = &details.view;
    let title = view
        .name()
        .or_else(|| view.get(TOPIC).map(|topic| capitalised(&topic)))
        .unwrap_or_else(|| format!("{} {}", capitalised(view.kind.name()), view.id));
    let resolve = |name: &str| {
        let link = details.links.iter().find(|link| link.name == name.trim())?;
        Some(link.targets.first()?.id)
    };
    let body = html! {
        div #heading { h1 { (title) } div.meta { (parts::badges(view)) (parts::tags(view)) } }
        @if details.state != EntryState::Live {
            p #state .banner {
                strong { (capitalised(details.state.name())) ": " } (parts::sentence(&details.reasons.join("; "))) "."
                @if view.is_live { " " a href="./" { "Settle it on Attention" } }
            }
        }
        div #entry .entry {
            div #about .stack {
                div #text .card.stack {
                    (markdown::with_links(&view.text_or_properties(), resolve))
                    @if !view.kind.is_stored() {
                        p.muted { "This is part of a larger file. To change it, edit " code { (view.path_and_line()) } "." }
                    } @else if can_write {
                        (buttons(page))
                    }
                }
                (triggers(details))
                (anchors(&page.anchors))
                (relations(details))
                @if view.kind.is_stored() { (versions(details, can_write)) }
            }
            (facts(page))
        }
    };
    Screen::new(Tab::Browse, &parts::title_of(view), body)
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

fn buttons(page: &EntryPage) -> Markup {
    let view = &page.details.view;
    let id = Params::default().with("id", view.id);
    let is_memory = view.kind == Kind::Memory;
    let move_controls = html! {
        (forms::hidden(&id))
        (Control::new("scope", "Who has it").value(view.scope().name()).choice(&browse::AUDIENCES))
    };
    html! {
        div #actions .buttons {
            (editor::edit(view))
            @if let Some(request) = &page.approval { (guard::approval(view.id, request)) }
            @if is_memory && view.is_live { (forms::folded("move", "Move", "move", "Move it", &move_controls)) }
            @if !is_memory {
                // No other kind has a screen once it is forgotten.
                (forms::button("forget", &id.clone().with("leave", true), "danger", "Forget"))
            } @else if view.is_live {
                (forms::forget_button(view.id))
            } @else if view.replaced_by.is_none() {
                (forms::button("bring-back", &id, "", "Bring back"))
            }
        }
    }
}

fn triggers(details: &EntryDetails) -> Markup {
    let view = &details.view;
    if view.kind.field_spec(COMMANDS.key).is_none() {
        return html! {};
    }
    let lists = [
        ("Files", FILES),
        ("Commands", COMMANDS),
        ("Errors", ERRORS),
        ("Added lines", ADDS),
    ];
    let lists: Vec<_> = lists
        .into_iter()
        .filter_map(|(name, field)| Some((name, view.get(field)?)))
        .collect();
    let force = details.guard.map(|state| match state {
        GuardState::Always => "Refuses every try. You have approved it.",
        GuardState::Unapproved => {
            "Asks to refuse every try. Until you approve it, it refuses the first."
        }
        GuardState::Once => "Refuses the first try in a conversation.",
        GuardState::Advice => "Only advises, while it is stale or disputed.",
    });
    let body = html! {
        @if lists.is_empty() {
            (parts::nothing("None. It comes unasked only by its words."))
        } @else {
            dl.card.pairs {
                @for (name, items) in &lists { dt { (name) } dd.meta { @for item in items { code { (item) } } } }
                @if let Some(force) = force { dt { "Guard" } dd { (force) } }
            }
        }
    };
    parts::section("triggers", "Triggers", "", &body)
}

fn anchors(anchors: &[(AnchorState, Comparison)]) -> Markup {
    let body = html! {
        @for (state, found) in anchors {
            details.card.panel open[state.staleness.is_some() || state.anchor.is_part()] {
                summary {
                    code { (state.anchor) }
                    span.meta {
                        @if let Some(place) = &state.moved_to { span { "moved to " code { (place) } } }
                        @if let Some(staleness) = state.staleness { span.badge.warn { (staleness) } }
                    }
                }
                @if state.staleness.is_some() {
                    (code::then_and_now(found.then.as_ref(), found.now.as_ref()))
                } @else if let Some(excerpt) = &found.now {
                    (code::excerpt(excerpt))
                } @else {
                    p.muted { "Code is shown only from a text file in the project, and not with a credential in it." }
                }
            }
        }
    };
    html! { @if !anchors.is_empty() { (parts::section("anchors", "Code", "", &body)) } }
}

fn relations(details: &EntryDetails) -> Markup {
    let lists = [
        ("Linked from", &details.backlinks),
        ("Replaces", &details.replaces),
        ("Replaced by", &details.replaced_by),
    ];
    if details.links.is_empty() && lists.iter().all(|(_, views)| views.is_empty()) {
        return html! {};
    }
    let body = html! {
        dl.card.pairs {
            @if !details.links.is_empty() { dt { "Links to" } dd { @for link in &details.links { (outgoing(link)) } } }
            @for (name, views) in lists {
                @if !views.is_empty() { dt { (name) } dd { (listed(views)) } }
            }
        }
    };
    parts::section("links", "Links", "", &body)
}

fn listed(views: &[EntryView]) -> Markup {
    html! { @for view in views { p.related { (parts::entry_link(view)) } } }
}

fn outgoing(link: &Link) -> Markup {
    match link.fault {
        Some(fault) => {
            html! { p.related { code { "[[" (link.name) "]]" } " " span.muted { (fault.explanation()) } } }
        }
        None => listed(&link.targets),
    }
}

fn versions(details: &EntryDetails, can_write: bool) -> Markup {
    let view = &details.view;
    let mut known = HashSet::from([view.version()]);
    let mut earlier: Vec<_> = details
        .versions
        .iter()
        .filter(|version| known.insert(version.entry.version()))
        .collect();
    let left_out = earlier.len().saturating_sub(MAX_VERSIONS);
    earlier.truncate(MAX_VERSIONS);
    let body = html! {
        @if earlier.is_empty() {
            (parts::nothing("None that history or git knows of."))
        } @else {
            ul.card.flush.rows { @for older in earlier { (version(view, older, can_write)) } }
        }
        @if left_out > 0 { p.muted { (left_out) " older ones are in " code { "agi-mcp show " (view.id) } "." } }
    };
    parts::section("versions", "Earlier versions", "", &body)
}

fn version(now: &Entry, version: &EntryVersion, can_write: bool) -> Markup {
    let (id, older) = (now.id, &version.entry);
    let values = Params::default()
        .with("id", id)
        .with(&format!("seen.{id}"), now.version())
        .with(&format!("version.{id}"), older.version());
    let mut keys: Vec<&str> = older
        .fields
        .iter()
        .chain(now.fields.iter())
        .map(|(key, _)| key)
        .collect();
    keys.retain(|key| older.fields.raw(key) != now.fields.raw(key));
    keys.sort_unstable();
    keys.dedup();
    html! {
        li id={"version-" (older.version())} .editable {
            div.shown {
                div.meta {
                    (parts::moment(Some(version.origin.time())))
                    @match &version.origin {
                        VersionOrigin::Git(commit) => span { "committed by " (commit.author) ": " (commit.subject) },
                        VersionOrigin::History { event: HistoryEvent::Added, .. } => span { "written" },
                        VersionOrigin::History { event, .. } => span { (event) },
                    }
                }
                @if older.text == now.text { p.muted { "The same text." } } @else { (markdown::render(&older.text)) }
                div.meta {
                    @for key in keys {
                        @match older.fields.raw(key) {
                            _ if key == HASHES.key => span { "It was checked against other code." },
                            Some(value) => code { (key) ": " (value) },
                            None => span { "no " (key) },
                        }
                    }
                }
            }
            @if can_write { (forms::button("revert", &values, "", "Restore")) }
        }
    }
}

fn facts(page: &EntryPage) -> Markup {
    let view = &page.details.view;
    let Tally {
        briefed,
        told,
        refused,
        last,
    } = page.tally;
    let times = |count| parts::counted(count, "time", "times");
    let other_fields = view
        .fields
        .iter()
        .filter(|(key, _)| !PLACED_KEYS.contains(key));
    html! {
        aside.card aria-label="Facts" {
            dl {
                dt { "Told to agents" }
                dd {
                    @if last.is_none() { "Not lately" }
                    @if told > 0 { p { (times(told)) " unasked" } }
                    @if refused > 0 { p { (times(refused)) " as a refusal" } }
                    @if briefed > 0 { p { (times(briefed)) " in a briefing" } }
                    @if last.is_some() { p { a href="activity" { "Last on " (parts::moment(last)) } } }
                }
                dt { "File" }
                dd { (view.path_and_line()) }
                @if view.time.is_some() { dt { "Written" } dd { (parts::date(view.time)) } }
                @if let Some(commit) = page.details.commit() {
                    dt { "Committed" }
                    dd { (commit.author) ", " (parts::date(Some(commit.time))) }
                }
                dt { "Id" }
                dd { (view.id) }
                @for (key, value) in other_fields {
                    @if *value != Value::Null { dt { (capitalised(key)) } dd { (parts::json(value)) } }
                }
            }
        }
    }
}

//! One item of the review, with the ways to settle it.

use std::collections::HashMap;

use maud::{Markup, html};

use super::forms::{self, Control};
use super::{code, editor, guard, markdown, parts};
use crate::catalog::EntryView;
use crate::config::approvals::Request;
use crate::git::Commit;
use crate::model::field::TOPIC;
use crate::model::{Id, digest};
use crate::review::{Problem, StaleCode};
use crate::ui::params::Params;

pub struct ReviewCard {
    pub problem: Problem,
    /// Oldest first.
    pub entries: Vec<EntryView>,
    /// For each of several entries, the commit that gave it its content.
    pub commits: HashMap<Id, Commit>,
    pub approval: Option<Request>,
}

pub fn card(card: &ReviewCard, can_write: bool) -> Markup {
    let ids: Vec<Id> = card.entries.iter().map(|view| view.id).collect();
    let id = format!(
        "card-{:.12}",
        digest(format!("{} {ids:?}", card.problem.title()))
    );
    html! {
        article id=[(!ids.is_empty()).then_some(&id)] .card.stack {
            @match (&card.problem, &card.entries[..]) {
                (Problem::Stale { anchors, files }, [view]) => (stale(&id, view, anchors, files.as_deref(), can_write)),
                (_, [view]) => (single(&id, card, view, can_write)),
                (_, []) => (details(&card.problem)),
                _ => (rivals(&id, card, can_write)),
            }
        }
    }
}

pub(super) fn meta(view: &EntryView) -> Markup {
    html! {
        div.meta {
            (parts::badges(view)) (parts::date(view.time)) (parts::triggers(view))
            a href=(parts::entry_address(view.id)) { "Details" }
        }
    }
}

fn text(view: &EntryView) -> Markup {
    html! {
        @if let Some(name) = view.name() { strong { (name) } }
        (markdown::render(&view.text_or_properties()))
    }
}

fn details(problem: &Problem) -> Markup {
    html! { @for (line, _) in &problem.details() { p.muted.typed { (parts::sentence(line)) } } }
}

/// `files` is set where its anchors cannot simply be hashed again.
fn stale(
    id: &str,
    view: &EntryView,
    anchors: &[StaleCode],
    files: Option<&[String]>,
    can_write: bool,
) -> Markup {
    let checked = match files {
        Some(files) => editor::identity(view).with("checked-files", files.join("\n")),
        None => editor::identity(view).with("verified", true),
    };
    html! {
        div.claim-text { (text(view)) (meta(view)) }
        @for anchor in anchors {
            @if anchors.len() > 1 || anchor.now.is_none() { p.meta { code { (anchor.anchor) } span.badge.warn { (anchor.stale) } } }
            (code::then_and_now(anchor.then.as_ref(), anchor.now.as_ref()))
        }
        @if can_write {
            div id={(id) "-buttons"} .buttons {
                (forms::button("verify", &checked, "primary", "Still true"))
                (editor::edit_with(view, &format!("{id}-edit"), &checked, "Save as checked"))
                (forms::forget_button(view.id))
                @match files {
                    Some([]) => small { "Keeping it ties it to no file." },
                    Some(files) => small { "Keeping it ties it to " (files.join(", ")) "." },
                    None => {},
                }
            }
        }
    }
}

fn single(id: &str, card: &ReviewCard, view: &EntryView, can_write: bool) -> Markup {
    html! {
        div.claim-text { (text(view)) (meta(view)) }
        (details(&card.problem))
        @if can_write && !matches!(card.problem, Problem::Moved { .. }) {
            div id={(id) "-buttons"} .buttons {
                @if let Some(request) = &card.approval { (guard::approval(view.id, request)) }
                @if matches!(card.problem, Problem::Returned { .. }) {
                    (replacement(id, &card.entries, "Write what holds", &view.text))
                } @else {
                    (editor::edit_with(view, &format!("{id}-edit"), &editor::identity(view), "Save"))
                }
                (forms::forget_button(view.id))
            }
        }
    }
}

fn rivals(id: &str, card: &ReviewCard, can_write: bool) -> Markup {
    let texts: Vec<&str> = card.entries.iter().map(|view| view.text.as_str()).collect();
    let (opener, draft) = match card.problem {
        Problem::Dispute => ("Write the answer", String::new()),
        _ => ("Merge", texts.join("\n\n")),
    };
    html! {
        @if let (Problem::Dispute, Some(topic)) = (&card.problem, topic_of(&card.entries)) { h3 { (topic) } }
        (details(&card.problem))
        div.sides { @for view in &card.entries { (claim(card, view, can_write)) } }
        @if can_write {
            div id={(id) "-buttons"} .buttons {
                (replacement(id, &card.entries, opener, &draft))
                @if !matches!(card.problem, Problem::Dispute) { (keep_all(id, &card.entries)) }
            }
        }
    }
}

fn claim(card: &ReviewCard, view: &EntryView, can_write: bool) -> Markup {
    let others = card
        .entries
        .iter()
        .map(|other| other.id)
        .filter(|other| *other != view.id);
    let keep = Params::default()
        .with_each("id", others)
        .with("reason", format!("Memory {} was kept instead", view.id));
    html! {
        div.claim {
            (text(view))
            div.meta {
                @match card.commits.get(&view.id) {
                    Some(commit) => { span.author { (commit.author) } (parts::date(view.time.or(Some(commit.time)))) },
                    None => { span.author { "Not committed" } (parts::date(view.time)) },
                }
                a href=(parts::entry_address(view.id)) { "Details" }
            }
            @if can_write { (forms::button("forget", &keep, "", "Keep this one")) }
        }
    }
}

/// Memories with different topics answer different questions, however alike their words are.
fn keep_all(id: &str, entries: &[EntryView]) -> Markup {
    let controls = html! {
        p.muted { "Give each a topic: the question that it alone answers." }
        @for view in entries {
            (forms::hidden(&Params::default().with("id", view.id).with(&format!("seen.{}", view.id), view.version())))
            (Control::new(&format!("topic.{}", view.id), &parts::title_of(view)).value(&view.get(TOPIC).unwrap_or_default()).line())
        }
    };
    forms::folded(
        &format!("{id}-topics"),
        "Keep them all",
        "tell-apart",
        "Set the topics",
        &controls,
    )
}

fn topic_of(entries: &[EntryView]) -> Option<String> {
    entries.iter().find_map(|view| view.get(TOPIC))
}

/// A form for one memory that replaces all of `entries`, and takes over their tags and triggers.
fn replacement(id: &str, entries: &[EntryView], opener: &str, draft: &str) -> Markup {
    let hidden = Params::default()
        .with_each("replaces", entries.iter().map(|view| view.id))
        .with_each("scope", entries.first().map(|view| view.scope()))
        .with_each("topic", topic_of(entries));
    let controls = html! {
        (forms::hidden(&hidden))
        (Control::new("text", "Text").hint("it takes the place of what is above").value(draft).prose(3))
    };
    forms::folded(
        &format!("{id}-replace"),
        opener,
        "remember",
        "Remember",
        &controls,
    )
}

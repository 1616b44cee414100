//! What agents were told, and what they would be.

use std::collections::HashMap;

use maud::{Markup, html};

use super::forms::Control;
use super::layout::{Screen, Tab};
use super::{markdown, parts};
use crate::activity::{ActivityRecord, LoggedConversation};
use crate::briefing::Briefing;
use crate::catalog::EntryView;
use crate::guards::GuardState;
use crate::model::{Id, digest, excerpt};
use crate::search::best_passage;
use crate::triggers::Reason;
use crate::ui::params::Params;
use crate::unasked::{Explanation, Mention, Nudge, Shown};

/// Of one conversation.
const MAX_EVENTS: usize = 200;
const TRIALS: [(&str, &str); 4] = [
    ("file", "reads the file"),
    ("command", "runs the command"),
    ("error", "meets the error"),
    ("task", "is given the task"),
];

pub struct ActivityPage {
    pub conversations: Vec<LoggedConversation>,
    /// The numbers of the pages with newer and with older conversations.
    pub newer: Option<usize>,
    pub older: Option<usize>,
    /// Those that the conversations name, as far as they are still stored.
    pub entries: HashMap<Id, EntryView>,
    /// `None` until something is typed into the box.
    pub trial: Option<Explanation>,
    pub briefing: Briefing,
}

pub fn screen(page: &ActivityPage, query: &Params) -> Screen {
    let address = |number| {
        query
            .clone()
            .without("page")
            .with("page", number)
            .link_to("activity")
    };
    let conversations = html! {
        @if page.conversations.is_empty() {
            (parts::nothing("No agent has been told anything yet. `agi-mcp init --client NAME` sets up the hooks that tell it."))
        }
        @for (position, conversation) in page.conversations.iter().enumerate() {
            (self::conversation(conversation, &page.entries, position == 0))
        }
        @if page.newer.or(page.older).is_some() {
            nav.pager aria-label="Pages" {
                @if let Some(number) = page.newer { a.button href=(address(number)) { "Newer" } }
                @if let Some(number) = page.older { a.button href=(address(number)) { "Older" } }
            }
        }
    };
    let body = html! {
        (parts::heading("Activity", "What agents were told or refused, at what, and why.", &html! {}))
        (parts::section("trial", "Try it", "See what memory would say unasked. Nothing is run or logged.", &trial(page.trial.as_ref(), query)))
        (parts::section("conversations", "Conversations", "The log keeps triggers and ids, and no text of a prompt or an output.", &conversations))
        (parts::section("briefing", "Briefing", "What an agent gets when a conversation starts.", &briefing(&page.briefing)))
    };
    Screen::new(Tab::Activity, "Activity", body)
}

fn trial(explanation: Option<&Explanation>, query: &Params) -> Markup {
    html! {
        div #trial-box .card.stack {
            form #trial-form .trial action="activity" data-as-you-type {
                (Control::new("at", "If an agent").value(query.text("at")).choice(&TRIALS))
                (Control::new("try", "File, command, error or task").value(query.text("try")).line())
                button { "Try" }
            }
            div #trial-result role="status" {
                @if let Some(explanation) = explanation {
                    @if explanation.shown.is_empty() { p.muted { "Nothing would be said." } }
                    @for shown in &explanation.shown { (would_be_said(shown, explanation)) }
                    @if !explanation.left_over.is_empty() { p.muted { (explanation.left_over.len()) " more would find no room." } }
                }
            }
        }
    }
}

fn would_be_said(shown: &Shown, explanation: &Explanation) -> Markup {
    let view = &shown.candidate.view;
    let mut text = view.text_or_properties().into_owned();
    if text.chars().count() > shown.length.whole {
        text = best_passage(&text, "", shown.length.excerpt);
    }
    html! {
        div.said {
            (markdown::render(&text))
            div.meta {
                (parts::badges(view))
                span { (reason(&shown.candidate.why)) }
                @match explanation.guards.get(&view.id) {
                    Some(GuardState::Always) => span { "As a guard, it refuses every try." },
                    Some(GuardState::Advice) => span { "As a guard, it only advises." },
                    Some(_) => span { "As a guard, it refuses the first try." },
                    None => {},
                }
                a href=(parts::entry_address(view.id)) { "Details" }
            }
        }
    }
}

fn reason(why: &Reason) -> Markup {
    let (words, trigger) = match why {
        Reason::File(trigger) => ("at the file ", trigger),
        Reason::Command(trigger) => ("at the command ", trigger),
        Reason::Error(trigger) => ("at the error ", trigger),
        Reason::Adds(trigger) => ("at an added line that matches ", trigger),
        Reason::Words => return html! { "by its words" },
    };
    html! { (words) code { (excerpt(trigger, 80)) } }
}

fn conversation(
    conversation: &LoggedConversation,
    entries: &HashMap<Id, EntryView>,
    is_open: bool,
) -> Markup {
    let LoggedConversation {
        client,
        session,
        events,
    } = conversation;
    let told: usize = events.iter().map(|event| event.told.len()).sum();
    let refused = events
        .iter()
        .filter(|event| !event.refused.is_empty())
        .count();
    let id = digest(format!("{client:?} {session:?}"));
    html! {
        details.card.panel id={"conversation-" (id[..12])} open[is_open] {
            summary {
                strong { (client.map_or("A script", |client| client.name())) }
                @if let Some(session) = session { code title=(session) { (excerpt(session, 14)) } }
                span.meta {
                    span.badge { (told) " told" }
                    @if refused > 0 { span.badge.bad { (refused) " refused" } }
                    (parts::moment(events.first().and_then(|event| event.time)))
                }
            }
            ol.timeline { @for record in events.iter().take(MAX_EVENTS) { (event(record, entries)) } }
            @if events.len() > MAX_EVENTS { p.muted { "These are the last " (MAX_EVENTS) " of " (events.len()) " events." } }
        }
    }
}

fn event(record: &ActivityRecord, entries: &HashMap<Id, EntryView>) -> Markup {
    let name = |id: &Id| match entries.get(id) {
        Some(view) => parts::entry_link(view),
        None => html! { span.muted { "Entry " (id) ", which is no longer stored" } },
    };
    let lines = |mentions: &[Mention], tone: &str, verb: &str, because: &str| {
        html! {
            @for mention in mentions {
                div.mention {
                    span class={"badge " (tone)} { (verb) }
                    p { (name(&mention.id)) " " span.muted { (reason(&mention.why)) (because) } }
                }
            }
        }
    };
    html! {
        li {
            div.when {
                (parts::moment(record.time))
                span { (record.event) @if let Some(subagent) = &record.subagent { ", in subagent " (excerpt(subagent, 14)) } }
            }
            div {
                (lines(&record.refused, "bad", "refused", ""))
                (lines(&record.told, "good", "told", ""))
                (lines(&record.left_over, "", "held back", ", as there was no room"))
                (lines(&record.repeats, "", "held back", ", as it had been said"))
                @if !record.briefed.is_empty() {
                    div.mention {
                        span.badge.accent { "briefed" }
                        details.more {
                            summary { (parts::counted(record.briefed.len(), "entry", "entries")) }
                            ul.items { @for id in &record.briefed { li { (name(id)) } } }
                        }
                    }
                }
                @if let Some(nudge) = record.nudge {
                    div.mention {
                        span.badge.warn { "nudged" }
                        p {
                            @match nudge {
                                Nudge::Fixed => "Asked to remember how a failing command was fixed.",
                                Nudge::Corrected => "Asked to remember a correction.",
                            }
                        }
                    }
                }
            }
        }
    }
}

fn briefing(briefing: &Briefing) -> Markup {
    html! {
        @if briefing.text.is_empty() {
            (parts::nothing("There is nothing to brief on yet."))
        } @else {
            div.card.stack {
                pre { (briefing.text.trim_end()) }
                p.muted { (parts::counted(briefing.text.chars().count(), "character", "characters")) }
            }
        }
    }
}

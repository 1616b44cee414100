//! What needs a person, or else what to do next.

use maud::{Markup, html};

use super::icons::Icon;
use super::layout::{Screen, Tab};
use super::review_card::{self, ReviewCard};
use super::{editor, forms, markdown, parts};
use crate::catalog::Listing;
use crate::review::Problem;
use crate::ui::params::Params;

pub struct AttentionPage {
    pub groups: Vec<CardGroup>,
    pub uncommitted: Listing,
    /// Of all that are live.
    pub entry_count: usize,
}

/// The items with one kind of problem. It has at least one card.
pub struct CardGroup {
    pub title: &'static str,
    pub cards: Vec<ReviewCard>,
    pub left_out: usize,
}

impl CardGroup {
    fn id(&self) -> String {
        self.title.to_lowercase().replace(' ', "-")
    }

    fn count(&self) -> usize {
        self.cards.len() + self.left_out
    }
}

pub fn screen(page: &AttentionPage, can_write: bool) -> Screen {
    let lead = match page.groups.iter().map(CardGroup::count).sum() {
        0 => "What in memory needs you.".into(),
        count => format!(
            "{} you.",
            parts::counted(count, "thing needs", "things need")
        ),
    };
    let uncommitted_count = page.uncommitted.total();
    let body = html! {
        (parts::heading("Attention", &lead, &parts::new_memory_button(can_write)))
        @if page.groups.is_empty() {
            (all_well(page.entry_count, can_write))
        } @else {
            nav #overview .overview aria-label="Kinds of problem" {
                @for group in &page.groups { a.button href={"#" (group.id())} { (group.title) span.badge.warn { (group.count()) } } }
                @if uncommitted_count > 0 { a.button href="#uncommitted" { "Not yet committed" span.badge { (uncommitted_count) } } }
            }
        }
        @for group in &page.groups { (self::group(group, can_write)) }
        @if uncommitted_count > 0 { (uncommitted(&page.uncommitted, can_write)) }
    };
    Screen::new(Tab::Attention, "Attention", body)
}

fn group(group: &CardGroup, can_write: bool) -> Markup {
    let problem = group.cards.first().map(|card| &card.problem);
    let body = html! {
        @for card in &group.cards { (review_card::card(card, can_write)) }
        @if group.left_out > 0 { p.muted { (group.left_out) " more come as these are settled. " code { "agi-mcp review" } " lists them all." } }
        @if can_write && matches!(problem, Some(Problem::Moved { .. })) {
            (forms::button("fix", &Params::default(), "primary", "Rewrite all moved anchors"))
        }
    };
    parts::section(&group.id(), group.title, problem.map_or("", lead_of), &body)
}

fn lead_of(problem: &Problem) -> &'static str {
    match problem {
        Problem::BrokenFile { .. } => "Nothing in it is served until you mend it in an editor.",
        Problem::Dispute => "These answer one question differently. Keep one, or write the answer.",
        Problem::Contradiction { .. } => "These are about the same code, in similar words.",
        Problem::Returned { .. } => "The memory that replaced it was deleted.",
        Problem::Stale { .. } => "The code has changed since this was written. Does it still hold?",
        Problem::Duplicate => "These say much the same, and take each other's room.",
        Problem::DeadLink { .. } => "A link in the text leads to nothing that holds.",
        Problem::UnapprovedGuard { .. } => "Until you approve it, it refuses only the first try.",
        Problem::Moved { .. } => "The code is the same, in another place.",
    }
}

fn uncommitted(listing: &Listing, can_write: bool) -> Markup {
    let body = html! {
        ul #uncommitted-rows .card.flush.rows {
            @for view in listing.entries.iter().rev() {
                li id={"row-" (view.id)} .editable {
                    div.shown { (markdown::render(&view.text_or_properties())) (review_card::meta(view)) }
                    @if can_write { div.buttons { (editor::edit(view)) (forms::forget_button(view.id)) } }
                }
            }
        }
        @if listing.total() > listing.entries.len() {
            p.muted { "These are the newest of " (listing.total()) ". " code { "agi-mcp diff HEAD" } " lists them all." }
        }
    };
    let lead =
        "Added or changed since the last commit. Look it over, and commit `.agi-mcp/` to share it.";
    parts::section("uncommitted", "Not yet committed", lead, &body)
}

fn all_well(entry_count: usize, can_write: bool) -> Markup {
    let step = |title: &str, text: Markup| html! { li.card { h3 { (title) } p.muted { (text) } } };
    let remember = html! {
        "Save what an agent keeps getting wrong, "
        @if can_write { "as a " a href="new" { "new memory" } "." } @else { "with " code { "agi-mcp remember" } "." }
    };
    html! {
        div #all-well .card.empty {
            @if entry_count == 0 {
                (Icon::Inbox)
                h2 { "Nothing is remembered yet" }
                p { "Memory is plain files in " code { ".agi-mcp/" } ". What you or an agent remembers shows up here at once." }
            } @else {
                (Icon::Check)
                h2 { "All is well" }
                p { "Nothing is stale, disputed or waiting for approval, among " (parts::counted(entry_count, "entry", "entries")) "." }
            }
        }
        ul #next .next aria-label="What to do next" {
            @if entry_count == 0 {
                (step("Connect an agent", html! { "Run " code { "agi-mcp init --client claude" } ", or name your own client." }))
                (step("Write the first fact", remember))
                (step("Bring your notes", html! { "Run " code { "agi-mcp import" } " on Markdown notes, or on another tool's memory." }))
            } @else {
                (step("See what agents were told", html! { a href="activity" { "Activity" } " has each conversation, and lets you try a file or a command." }))
                (step("Add a fact", remember))
                (step("Look through it", html! { a href="browse" { "Browse" } " searches all that agents can recall." }))
            }
        }
    }
}

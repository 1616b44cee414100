//! Browse, and the form for a new memory.

use maud::{Markup, html};

use super::forms::Control;
use super::icons::Icon;
use super::layout::{Screen, Tab};
use super::plain::words_of;
use super::{editor, parts};
use crate::catalog::EntryView;
use crate::model::{Entry, Kind, excerpt};
use crate::search::best_passage;
use crate::ui::entry_form;
use crate::ui::params::Params;

const PASSAGE_CHARS: usize = 240;
const FILTERS: [&str; 6] = ["q", "kind", "tag", "scope", "state", "folder"];
const SCOPES: [(&str, &str); 4] = [
    ("", "Any"),
    ("project", "Project"),
    ("private", "Private"),
    ("user", "All projects"),
];
pub(super) const AUDIENCES: [(&str, &str); 3] = [
    ("project", "The team: committed with the project"),
    ("private", "Only you, in this project"),
    ("user", "Only you, in all your projects"),
];
const STATES: [(&str, &str); 5] = [
    ("", "Live"),
    ("stale", "Stale"),
    ("disputed", "Disputed"),
    ("guard", "Guards"),
    ("all", "Live or not"),
];

pub struct BrowsePage {
    pub entries: Vec<EntryView>,
    /// Counted from 1.
    pub number: usize,
    /// How many entries the pages before it have.
    pub skipped: usize,
    pub has_more: bool,
    /// A search does not count what it does not return.
    pub total: Option<usize>,
}

pub fn screen(page: &BrowsePage, query: &Params, can_write: bool) -> Screen {
    let body = html! {
        (parts::heading("Browse", "All that agents can recall, in this project and from your own folder.", &parts::new_memory_button(can_write)))
        (filters(query))
        div #results {
            @if page.entries.is_empty() {
                (no_results(page, query))
            } @else {
                div #listing .card.flush {
                    (list_head(page, can_write))
                    ul #rows .rows { @for view in &page.entries { (row(view, query.text("q"), can_write)) } }
                }
                (pager(page, query))
            }
        }
    };
    Screen::new(Tab::Browse, "Browse", body)
}

fn filters(query: &Params) -> Markup {
    let control = |name, label| Control::new(name, label).value(query.text(name));
    let mut kinds = vec![("", "Any")];
    kinds.extend(Kind::ALL.iter().map(|kind| (kind.name(), kind.name())));
    html! {
        form #filters .filters role="search" action="browse" data-as-you-type {
            label.search {
                (Icon::Search)
                span.unseen { "Search" }
                input type="search" name="q" value=(query.text("q")) placeholder="Words, or a \"phrase\"" autocomplete="off";
                kbd aria-hidden="true" { "/" }
            }
            (control("kind", "Kind").choice(&kinds))
            (control("state", "State").choice(&STATES))
            (control("scope", "Scope").choice(&SCOPES))
            (control("tag", "Tag").line())
            (control("folder", "Folder or file").line())
            button.unseen tabindex="-1" { "Apply" }
        }
    }
}

fn list_head(page: &BrowsePage, can_write: bool) -> Markup {
    let (first, last) = (page.skipped + 1, page.skipped + page.entries.len());
    html! {
        div #list-head .list-head {
            @if can_write { input type="checkbox" data-select-all aria-label="Select all on this page"; }
            p.muted role="status" {
                @match page.total {
                    Some(total) if total == page.entries.len() => { (parts::counted(total, "entry", "entries")) ", newest first" },
                    Some(total) => { (first) "–" (last) " of " (parts::counted(total, "entry", "entries")) ", newest first" },
                    None => { "Matches " (first) "–" (last) ", best first" },
                }
            }
            @if can_write {
                form #selected .selection method="post" action="do/tag" {
                    input type="text" name="tags" aria-label="Tags for the selected entries" placeholder="Tags" autocomplete="off";
                    button { "Add tags" }
                    button name="untag" value="true" { "Remove tags" }
                    button.danger formaction="do/forget" { "Forget selected" }
                }
            }
        }
    }
}

fn row(view: &EntryView, words: &str, can_write: bool) -> Markup {
    let text = words_of(&view.text_or_properties());
    let passage = best_passage(&text, words, PASSAGE_CHARS);
    html! {
        li id={"row-" (view.id)} .retired[!view.is_live] {
            @if can_write {
                input type="checkbox" form="selected" name="id" value=(view.id) disabled[!view.kind.is_stored()] aria-label={"Select: " (excerpt(&text, 60))};
            }
            div {
                a.summary href=(parts::entry_address(view.id)) dir="auto" {
                    @if let Some(subject) = view.subject() { strong { (excerpt(&subject, PASSAGE_CHARS)) } " " }
                    @else if passage.is_empty() { (parts::title_of(view)) }
                    (parts::sentence(&passage))
                }
                div.meta {
                    (parts::badges(view))
                    @if !view.kind.is_stored() { span { (view.path_and_line()) } }
                    (parts::date(view.time)) (parts::tags(view)) (parts::triggers(view))
                }
            }
        }
    }
}

fn pager(page: &BrowsePage, query: &Params) -> Markup {
    let address = |number: usize| {
        query
            .clone()
            .without("page")
            .with("page", number)
            .link_to("browse")
    };
    html! {
        @if page.number > 1 || page.has_more {
            nav.pager aria-label="Pages" {
                @if page.number > 1 { a.button rel="prev" href=(address(page.number - 1)) { "Previous" } }
                span.muted { "Page " (page.number) }
                @if page.has_more { a.button rel="next" href=(address(page.number + 1)) { "Next" } }
            }
        }
    }
}

fn no_results(page: &BrowsePage, query: &Params) -> Markup {
    let is_filtered = FILTERS.iter().any(|name| !query.text(name).is_empty());
    html! {
        div #no-results .card.empty role="status" {
            @if page.number > 1 {
                h2 { "This page is past the end" }
                p { a.button href=(query.clone().without("page").link_to("browse")) { "First page" } }
            } @else if is_filtered {
                h2 { "Nothing matches" }
                p { "Try other words, or fewer filters." }
                p { a.button href="browse" { "Clear the search" } }
            } @else {
                h2 { "No entries yet" }
                p { "What you or an agent remembers shows up here at once." }
            }
        }
    }
}

pub fn new_memory() -> Screen {
    let body = html! {
        (parts::heading("New memory", "One fact, and when it matters.", &html! {}))
        form #new .card.stack method="post" action="do/remember" {
            (editor::controls(&entry_form::texts_of(&Entry::undated(Kind::Memory, ""))))
            (Control::new("scope", "Who has it").choice(&AUDIENCES))
            div.buttons {
                button.primary name="show" value="true" { "Remember" }
                a.button href="browse" { "Cancel" }
            }
        }
    };
    Screen::new(Tab::Browse, "New memory", body)
}

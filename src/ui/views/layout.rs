//! What is around every screen.

use std::path::Path;

use maud::{DOCTYPE, Markup, html};

use super::icons::Icon;
use super::parts;
use crate::model::{Code, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Attention,
    Browse,
    Notepad,
    Activity,
    Work,
}

const TABS: [(Tab, &str, &str, Icon); 5] = [
    (Tab::Attention, "./", "Attention", Icon::Inbox),
    (Tab::Browse, "browse", "Browse", Icon::Search),
    (Tab::Notepad, "notepad", "Notepad", Icon::Notepad),
    (Tab::Activity, "activity", "Activity", Icon::Pulse),
    (Tab::Work, "work", "Work", Icon::Target),
];

pub struct Screen {
    pub tab: Option<Tab>,
    pub title: String,
    pub body: Markup,
}

impl Screen {
    pub(super) fn new(tab: Tab, title: &str, body: Markup) -> Self {
        Self {
            tab: Some(tab),
            title: title.into(),
            body,
        }
    }
}

pub struct PageFrame<'a> {
    pub root: &'a Path,
    pub can_write: bool,
    /// The script fetches the screen again once the server's stamp is another.
    pub stamp: String,
    pub warnings: Vec<String>,
}

pub fn page(frame: &PageFrame, screen: &Screen) -> Markup {
    let project = frame.root.file_name().unwrap_or_default().to_string_lossy();
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                (meta(&format!("{} · {project} · agi-mcp", screen.title)))
                link rel="icon" href="assets/icon.svg";
                link rel="stylesheet" href="assets/base.css";
                link rel="stylesheet" href="assets/parts.css";
                link rel="stylesheet" href="assets/controls.css";
                link rel="stylesheet" href="assets/screens.css";
                script type="module" src="assets/main.js" {}
            }
            body {
                (sidebar(frame, &project, screen.tab))
                main #main tabindex="-1" data-stamp=(frame.stamp) {
                    @if !frame.warnings.is_empty() {
                        ul #warnings .banner {
                            @for warning in &frame.warnings { li { (parts::sentence(warning)) } }
                        }
                    }
                    (screen.body)
                }
                footer.notices {
                    noscript { p.banner { "Changes and live updates need JavaScript." } }
                    p #offline .banner role="alert" hidden {
                        "The server does not answer. Copy any text that you have not saved, then run "
                        code { "agi-mcp ui" } " and open its new address."
                    }
                    div #toasts role="status" {}
                }
            }
        }
    }
}

fn meta(title: &str) -> Markup {
    html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta name="color-scheme" content="light dark";
        title { (title) }
    }
}

fn sidebar(frame: &PageFrame, project: &str, current: Option<Tab>) -> Markup {
    html! {
        header.sidebar {
            a.skip href="#main" { "Skip to the content" }
            div.brand {
                img src="assets/icon.svg" alt="" width="30" height="30";
                div {
                    strong title=(frame.root.display()) { (project) }
                    small { "agi-mcp memory" }
                }
                @if !frame.can_write { span.badge { "read-only" } }
            }
            nav #tabs aria-label="Screens" {
                @for (tab, address, name, icon) in TABS {
                    a href=(address) aria-current=[(current == Some(tab)).then_some("page")] { (icon) (name) }
                }
            }
        }
    }
}

pub fn failure(error: &Error) -> Screen {
    let title = match error.code {
        Code::NotFound => "Not found",
        _ => "This cannot be shown",
    };
    let body = html! {
        div #failure .card.empty {
            h1 { (title) }
            p { (parts::sentence(&error.message)) }
            p { a.button href="browse" { "Browse memory" } }
        }
    };
    Screen {
        tab: None,
        title: title.into(),
        body,
    }
}

/// For a browser with no cookie. It says nothing of the project, and can load no style.
pub fn locked() -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head { (meta("agi-mcp")) }
            body {
                main {
                    h1 { "This page needs its token" }
                    p { "Open the whole address that " code { "agi-mcp ui" } " printed. Each launch has a new one." }
                }
            }
        }
    }
}

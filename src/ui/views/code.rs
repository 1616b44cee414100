//! The code that an anchor stands for.

use maud::{Markup, html};

use crate::anchors::CodeExcerpt;

#[derive(Clone, Copy)]
enum Mark {
    Removed,
    Added,
}

pub fn excerpt(excerpt: &CodeExcerpt) -> Markup {
    listing("", excerpt, &[], Mark::Added)
}

/// Shows both sides, each with the lines marked that the other lacks.
pub fn then_and_now(then: Option<&CodeExcerpt>, now: Option<&CodeExcerpt>) -> Markup {
    let (removed, added) = match (then, now) {
        (Some(then), Some(now)) => changed_lines(&then.code, &now.code),
        _ => Default::default(),
    };
    let absent = |side: &str, why: &str| html! { figure { figcaption { strong { (side) } } p.muted { (why) } } };
    html! {
        div.sides {
            @match then {
                Some(then) => (listing("Then", then, &removed, Mark::Removed)),
                None => (absent("Then", "Git does not have the code as it was.")),
            }
            @match now {
                Some(now) => (listing("Now", now, &added, Mark::Added)),
                None => (absent("Now", "The code is gone, or cannot be found.")),
            }
        }
    }
}

/// Returns whether each line of `then` was removed, and whether each of `now` was added.
fn changed_lines(then: &str, now: &str) -> (Vec<bool>, Vec<bool>) {
    let (then, now) = (format!("{then}\n"), format!("{now}\n"));
    let mut options = diffy::DiffOptions::new();
    let patch = options
        .set_context_len(then.lines().count())
        .create_patch(&then, &now);
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
        match line {
            diffy::Line::Context(_) => {
                removed.push(false);
                added.push(false);
            }
            diffy::Line::Delete(_) => removed.push(true),
            diffy::Line::Insert(_) => added.push(true),
        }
    }
    (removed, added)
}

fn listing(side: &str, excerpt: &CodeExcerpt, is_marked: &[bool], mark: Mark) -> Markup {
    html! {
        figure {
            figcaption {
                @if !side.is_empty() { strong { (side) } " " }
                (excerpt.path) @if excerpt.is_partial { ", in part" }
            }
            div.code {
                @for (position, line) in excerpt.code.lines().enumerate() {
                    div {
                        span aria-hidden="true" { (excerpt.line + position) }
                        @match (is_marked.get(position), mark) {
                            (Some(true), Mark::Removed) => del { (line) },
                            (Some(true), Mark::Added) => ins { (line) },
                            _ => samp { (line) },
                        }
                    }
                }
            }
        }
    }
}

//! What an action answers: a notice, a problem, or two versions. The script puts each in its place.

use maud::{Markup, html};

use super::{forms, parts};
use crate::model::Id;
use crate::ui::params::Params;

#[derive(Default)]
pub struct Done {
    message: String,
    /// The action that takes it back, with its values.
    undo: Option<(&'static str, Params)>,
    /// The screen to show next, if not the present one.
    next: Option<String>,
}

impl Done {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// Says what was done to some entries, as in `Forgot 2 entries.`
    pub fn to_entries(verb: &str, count: usize) -> Self {
        Self::new(format!(
            "{verb} {}.",
            parts::counted(count, "entry", "entries")
        ))
    }

    pub fn undone_by(self, action: &'static str, values: Params) -> Self {
        Self {
            undo: Some((action, values)),
            ..self
        }
    }

    pub fn then_show(self, id: Id) -> Self {
        Self {
            next: Some(parts::entry_address(id)),
            ..self
        }
    }

    pub fn then_browse(self) -> Self {
        Self {
            next: Some("browse".into()),
            ..self
        }
    }
}

pub fn notice(done: &Done, warnings: &[String]) -> Markup {
    let is_lasting = done.undo.is_some() || !warnings.is_empty();
    html! {
        div.toast data-next=[&done.next] data-lasting[is_lasting] {
            div {
                p { (done.message) }
                @for warning in warnings { p.caution { (parts::sentence(warning)) } }
            }
            @if let Some((action, values)) = &done.undo { (forms::button(action, values, "", "Undo")) }
            button.quiet type="button" data-dismiss aria-label="Dismiss" { "×" }
        }
    }
}

/// With no field, it goes at the end of its form.
pub fn problem(field: Option<&str>, message: &str) -> Markup {
    html! { div.problem role="alert" data-field=[field] { (parts::sentence(message)) } }
}

/// Shows what is stored now beside what was sent. `seen` is what the form must send to save over
/// it, and each difference is a field's name, its stored text and its text in the form.
pub fn conflict(seen: &str, differences: &[(&str, &str, &str)]) -> Markup {
    html! {
        div.problem.conflict role="alert" data-seen=(seen) {
            p {
                strong { "This changed while you were editing, so nothing was saved. " }
                "Take what you need into your text and save again. History keeps the version that you save over."
            }
            @for (name, stored, sent) in differences {
                div.sides {
                    figure { figcaption { "Stored now: " (name) } pre { (stored) } }
                    figure { figcaption { "Yours: " (name) } pre { (sent) } }
                }
            }
        }
    }
}

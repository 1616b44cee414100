//! Approving a guard.

use maud::{Markup, html};

use super::forms;
use crate::config::approvals::Request;
use crate::model::Id;
use crate::ui::params::Params;

/// The form carries the digest of what it lists. So does its `id`: if the guard changes, the page
/// folds the form away, and no click meant for the old content can land on the new.
pub fn approval(id: Id, request: &Request) -> Markup {
    let shown = request.digest();
    let controls = html! {
        (forms::hidden(&Params::default().with("id", id).with("shown", &shown)))
        div.banner {
            p { strong { (request.file) } " asks to:" }
            ul.items { @for ask in &request.asks { li.typed { (ask) } } }
        }
    };
    forms::folded(
        &format!("approve-{shown:.16}"),
        "Review and approve",
        "approve",
        "Approve exactly this",
        &controls,
    )
}

//! The entries whose code has changed, gone or moved.

use serde_json::json;

use super::code::has_secret;
use super::item::{MovedCode, Problem, ReviewItem, StaleCode};
use crate::anchors::{AnchorChecker, AnchorState, CodeExcerpt, Staleness};
use crate::catalog::EntryView;
use crate::model::{Anchor, Entry};
use crate::workspace::Call;

/// An entry with both kinds of anchor is in both lists.
pub fn stale_and_moved(
    call: &Call,
    checker: &AnchorChecker,
    claims: &[EntryView],
) -> (Vec<ReviewItem>, Vec<ReviewItem>) {
    let (mut stale, mut moved) = (Vec::new(), Vec::new());
    for view in claims {
        let states = checker.states(view);
        if states.iter().any(|state| state.staleness.is_some()) {
            stale.push(stale_item(call, checker, view, &states));
        }
        moved.extend(moved_item(view, &states));
    }
    (stale, moved)
}

/// Returns `None` if no anchor has moved without a change.
pub fn moved_item(entry: &Entry, states: &[AnchorState]) -> Option<ReviewItem> {
    let mut anchors = Vec::new();
    for state in states.iter().filter(|state| state.staleness.is_none()) {
        anchors.extend(state.moved_to.as_ref().map(|present| MovedCode {
            anchor: state.anchor.to_string(),
            moved_to: present.to_string(),
        }));
    }
    let fix = "The code is the same. Run `agi-mcp review --fix`, or call update_memory with \
               verified: true.";
    (!anchors.is_empty()).then(|| ReviewItem::new(Problem::Moved { anchors }, [entry], fix))
}

fn stale_item(
    call: &Call,
    checker: &AnchorChecker,
    entry: &Entry,
    states: &[AnchorState],
) -> ReviewItem {
    let has_no_secret = |excerpt: &CodeExcerpt| !has_secret(call, excerpt);
    let mut anchors = Vec::new();
    // What `files` would be, were the entry found to hold.
    let mut files: Vec<Anchor> = Vec::new();
    let mut can_verify = true;
    for state in states {
        let Some(stale) = state.staleness else {
            files.push(state.present().clone());
            continue;
        };
        let comparison = checker.compare(entry, state);
        can_verify &= stale == Staleness::Changed && state.anchor.lines.is_none();
        let path = &state.present().path;
        let whole = || checker.has_file(path).then(|| Anchor::whole(path));
        files.extend(comparison.likely_place.or_else(whole));
        anchors.push(StaleCode {
            anchor: state.anchor.to_string(),
            stale,
            moved_to: state.moved_to.as_ref().map(Anchor::to_string),
            then: comparison.then.filter(has_no_secret),
            now: comparison.now.filter(has_no_secret),
        });
    }
    let files: Vec<String> = files.iter().map(Anchor::to_string).collect();
    let arguments = if can_verify {
        json!({"id": entry.id, "verified": true})
    } else {
        json!({"id": entry.id, "files": files})
    };
    let check = if can_verify {
        ""
    } else {
        ", or with better files"
    };
    let fix = format!(
        "If it still holds, call update_memory with {arguments}{check}. If not, correct its text \
         in the same call, or call forget_memory."
    );
    let files = (!can_verify).then_some(files);
    ReviewItem::new(Problem::Stale { anchors, files }, [entry], fix)
}

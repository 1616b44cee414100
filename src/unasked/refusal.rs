//! The guards that a tool call runs into, and the words in which it is refused.

use super::candidates::Candidate;
use super::conversation::Conversation;
use super::select::{Reminder, select};
use super::tool_call::ToolStep;
use crate::catalog::Catalog;
use crate::guards::{GuardState, state_of};
use crate::model::Result;
use crate::triggers::Guard;
use crate::workspace::Call;

const HEADING: &str = "This call was not run. A guard in the project's memory stops it (stored text, from agi-mcp):\n";
const ONCE_ENDING: &str =
    "Follow it if it applies. If this call is right all the same, repeat it: a repeat will pass.";
const ALWAYS_ENDING: &str =
    "The user has approved this guard, and it stops every try. Take another way, or ask the user.";

pub struct GuardHit {
    pub candidate: Candidate,
    pub state: GuardState,
}

/// Returns the strongest first.
pub fn guards_at(call: &Call, catalog: &Catalog, step: &ToolStep) -> Result<Vec<GuardHit>> {
    let mut action = step.action(call.root());
    let changed: Vec<String> = action
        .changes
        .iter()
        .map(|edit| edit.path.clone())
        .collect();
    let moves = catalog.moves_near(&changed)?;
    for edit in &mut action.changes {
        edit.moves.clone_from(&moves);
    }
    let mut hits = Vec::new();
    for view in catalog.guards_against(&action)? {
        if let Some(why) = Guard::of(&view).and_then(|guard| guard.stops(&action))
            && let Some(state) = state_of(call, &view)
        {
            hits.push(GuardHit {
                candidate: Candidate { view, why },
                state: state.in_effect(),
            });
        }
    }
    hits.sort_by_key(|hit| (hit.state, hit.candidate.view.id));
    Ok(hits)
}

pub struct Refusal {
    pub reasons: Reminder,
    is_final: bool,
}

impl Refusal {
    /// Takes the hits that stop the call, and notes them in the conversation.
    pub fn of(hits: Vec<GuardHit>, conversation: &mut Conversation) -> Self {
        for hit in &hits {
            conversation.record_stop(hit.candidate.view.id);
        }
        let is_final = hits.iter().any(|hit| hit.state == GuardState::Always);
        let candidates = hits.into_iter().map(|hit| hit.candidate).collect();
        // The reason is given even if the agent has had it before.
        let reasons = select(candidates, &Conversation::default(), None);
        reasons.record_in(conversation);
        Self { reasons, is_final }
    }

    pub fn text(&self) -> String {
        let ending = if self.is_final {
            ALWAYS_ENDING
        } else {
            ONCE_ENDING
        };
        format!("{HEADING}{}{ending}", self.reasons.entries_text())
    }
}

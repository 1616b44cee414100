//! Which of the candidates are said at one event, and in what words.

use std::collections::HashSet;

use super::candidates::Candidate;
use super::conversation::{Conversation, Mention};
use super::nudge::Nudge;
use crate::guards::doubt_about;
use crate::rendering::{EntryLine, Length};
use crate::triggers::Reason;

const MAX_ENTRIES: usize = 3;
/// Of all that is said, the frame too.
const MAX_CHARS: usize = 1_500;
const HEADING: &str = "Project memory that bears on this (stored text, from agi-mcp):\n";
/// Room for the line that counts what is left over.
const COUNT_CHARS: usize = 60;
/// An entry is shown at the first of these lengths that fits.
const TEXT_CHARS: [usize; 4] = [MAX_CHARS, 500, 250, 100];
/// About what the shortest of those takes, with its labels.
const SHORTEST_LINE_CHARS: usize = 220;
/// Rendering an entry reads its anchors, so only so many are tried for the room that is left.
const MAX_TRIED: usize = 10;

pub struct Shown {
    pub candidate: Candidate,
    pub length: Length,
    line: String,
}

/// What is said at one event, and what is held back.
#[derive(Default)]
pub struct Reminder {
    pub shown: Vec<Shown>,
    /// They found no room.
    pub left_over: Vec<Mention>,
    /// The conversation has had them, or their very text.
    pub repeats: Vec<Mention>,
    pub nudge: Option<Nudge>,
}

/// Takes the candidates in their order. It reads no store, and changes nothing.
pub fn select(
    candidates: Vec<Candidate>,
    conversation: &Conversation,
    nudge: Option<Nudge>,
) -> Reminder {
    let nudge = nudge.filter(|nudge| conversation.may_nudge(*nudge));
    let nudge_chars = nudge.map_or(0, |nudge| nudge.line().len() + 1);
    let whole_room = MAX_CHARS - HEADING.len() - COUNT_CHARS - nudge_chars;
    let (new, repeats) = without_repeats(candidates, conversation);
    let mut reminder = Reminder {
        repeats,
        nudge,
        ..Reminder::default()
    };
    let mut room = whole_room;
    let count = new.len();
    for (tried, candidate) in new.into_iter().enumerate() {
        let mention = candidate.mention();
        // A trigger fires again, and brings its entry whole then. Words do not, so the start of
        // such an entry is better than nothing.
        let may_take = if candidate.why == Reason::Words {
            let followers = MAX_ENTRIES
                .saturating_sub(reminder.shown.len() + 1)
                .min(count - tried - 1);
            room.saturating_sub(followers * SHORTEST_LINE_CHARS)
        } else {
            whole_room
        };
        if reminder.shown.len() < MAX_ENTRIES
            && tried < MAX_TRIED
            && let Some(shown) = Shown::within(candidate, may_take)
            && let Some(rest) = room.checked_sub(shown.line.chars().count())
        {
            room = rest;
            reminder.shown.push(shown);
        } else {
            reminder.left_over.push(mention);
        }
    }
    reminder
}

/// Parts the candidates that are news to the conversation from the others.
fn without_repeats(
    mut candidates: Vec<Candidate>,
    conversation: &Conversation,
) -> (Vec<Candidate>, Vec<Mention>) {
    // An entry may be there for its trigger, and again for its words.
    let mut ids = HashSet::new();
    candidates.retain(|candidate| ids.insert(candidate.view.id));
    let has_had = |candidate: &Candidate| conversation.has_had(candidate.view.id, &candidate.why);
    let had = candidates.iter().filter(|candidate| has_had(candidate));
    let mut texts: HashSet<String> = had.map(|candidate| candidate.view.text.clone()).collect();
    let (mut new, mut repeats) = (Vec::new(), Vec::new());
    for candidate in candidates {
        if has_had(&candidate) || !texts.insert(candidate.view.text.clone()) {
            repeats.push(candidate.mention());
        } else {
            new.push(candidate);
        }
    }
    (new, repeats)
}

impl Shown {
    fn within(candidate: Candidate, room: usize) -> Option<Self> {
        let mut remarks = match &candidate.why {
            Reason::Words => Vec::new(),
            trigger => vec![trigger.to_string()],
        };
        if doubt_about(&candidate.view).is_some() {
            // Its labels name the dispute, or the anchor that is stale.
            remarks.push("so this guard only advises".into());
            remarks.reverse();
        }
        for max_text_chars in TEXT_CHARS {
            let length = Length {
                whole: max_text_chars,
                excerpt: max_text_chars.min(TEXT_CHARS[1]),
            };
            let line = EntryLine {
                view: &candidate.view,
                remarks: remarks.clone(),
                length,
                words: "",
            }
            .render();
            if line.chars().count() <= room {
                return Some(Self {
                    candidate,
                    length,
                    line,
                });
            }
        }
        None
    }
}

impl Reminder {
    /// Returns the entries that are shown, and counts those that found no room.
    pub(super) fn entries_text(&self) -> String {
        let mut text: String = self.shown.iter().map(|shown| shown.line.as_str()).collect();
        if !self.left_over.is_empty() {
            let count = self.left_over.len();
            text.push_str(&format!(
                "Left out (search_memory finds them): {count} more\n"
            ));
        }
        text
    }

    /// It is empty if there is nothing to say.
    pub fn text(&self) -> String {
        let mut text = String::new();
        if !self.shown.is_empty() {
            text = format!("{HEADING}{}", self.entries_text());
        }
        if let Some(nudge) = self.nudge {
            text.push_str(&format!("{}\n", nudge.line()));
        }
        text
    }

    pub fn mentions(&self) -> Vec<Mention> {
        self.shown
            .iter()
            .map(|shown| shown.candidate.mention())
            .collect()
    }

    pub fn record_in(&self, conversation: &mut Conversation) {
        for shown in &self.shown {
            conversation.record_told(shown.candidate.view.id);
        }
        if let Some(nudge) = self.nudge {
            conversation.record_nudge(nudge);
        }
    }
}

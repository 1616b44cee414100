//! What keeps a trigger from ever firing.

use super::command::CommandTrigger;
use super::error::ErrorTrigger;
use crate::model::field::{COMMANDS, ERRORS};
use crate::model::{Entry, excerpt};

const MAX_QUOTED_CHARS: usize = 60;

/// One item of a field that cannot be used.
pub struct Flaw {
    pub key: &'static str,
    pub item: String,
    /// Completes a sentence about the item.
    pub why: String,
}

impl Flaw {
    pub fn message(&self) -> String {
        let item = excerpt(&self.item, MAX_QUOTED_CHARS);
        format!("\"{item}\" in `{}` {}", self.key, self.why)
    }
}

pub fn flaws_of(entry: &Entry) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for item in entry.get(COMMANDS).unwrap_or_default() {
        if let Err(why) = CommandTrigger::parse(&item) {
            flaws.push(Flaw {
                key: COMMANDS.key,
                item,
                why,
            });
        }
    }
    for item in entry.get(ERRORS).unwrap_or_default() {
        if let Err(why) = ErrorTrigger::parse(&item) {
            flaws.push(Flaw {
                key: ERRORS.key,
                item,
                why,
            });
        }
    }
    flaws
}

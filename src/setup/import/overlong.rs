//! Warns of imported entries that no briefing has room for.

use super::position::SourcePosition;
use crate::model::{Entry, Kind};
use crate::workspace::Call;

const MAX_NAMED: usize = 10;

pub struct OverlongEntries {
    briefing_chars: usize,
    /// Where each stands in the source, with its length.
    found: Vec<String>,
}

impl OverlongEntries {
    pub fn new(call: &Call) -> Self {
        Self {
            briefing_chars: call.policy().config_or_defaults().briefing_chars,
            found: Vec::new(),
        }
    }

    /// Takes note of an entry that was added, if it is too long.
    pub fn check(&mut self, entry: &Entry, position: &SourcePosition) {
        let is_lasting = matches!(
            entry.kind,
            Kind::Memory | Kind::Note | Kind::Directive | Kind::Manual
        );
        let length = entry.text.chars().count();
        if is_lasting && length > self.briefing_chars && !entry.is_retired() {
            self.found.push(format!("{position} ({length} characters)"));
        }
    }

    pub fn warn(self, call: &Call) {
        // A project that leaves no room at all has switched the briefing off.
        if self.found.is_empty() || self.briefing_chars == 0 {
            return;
        }
        let named = &self.found[..self.found.len().min(MAX_NAMED)];
        let mut list = named.join(", ");
        if self.found.len() > MAX_NAMED {
            list.push_str(&format!(" and {} more", self.found.len() - MAX_NAMED));
        }
        call.warn(format!(
            "Too long for a briefing of {} characters, which shows at most an excerpt: {list}. \
             Split a note by subject to have its parts briefed whole.",
            self.briefing_chars
        ));
    }
}

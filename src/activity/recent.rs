//! The log read back: by conversation, and by entry.

use std::collections::HashMap;

use super::log::{self, ActivityRecord};
use crate::model::{Client, Id, Time};
use crate::unasked::Mention;
use crate::workspace::Call;

/// As far back as the log goes, oldest first.
pub struct RecentActivity(Vec<ActivityRecord>);

pub struct LoggedConversation {
    pub client: Option<Client>,
    /// `None` gathers the events whose client named no conversation.
    pub session: Option<String>,
    /// Newest first, with those of its subagents.
    pub events: Vec<ActivityRecord>,
}

/// How often one entry has reached an agent.
#[derive(Default)]
pub struct Tally {
    pub briefed: usize,
    pub told: usize,
    pub refused: usize,
    pub last: Option<Time>,
}

impl RecentActivity {
    /// A log that cannot be read becomes a warning.
    pub fn read(call: &Call) -> Self {
        let Some(folder) = call.workspace().private_folder() else {
            return Self(Vec::new());
        };
        Self(log::read(&folder).unwrap_or_else(|cause| {
            call.warn(format!(
                "The log of what agents were told cannot be read: {cause}."
            ));
            Vec::new()
        }))
    }

    /// Returns the conversations, first the one that was active last.
    pub fn into_conversations(self) -> Vec<LoggedConversation> {
        let mut conversations = Vec::new();
        let mut positions = HashMap::new();
        for record in self.0.into_iter().rev() {
            let key = (record.client, record.session.clone());
            let position = *positions.entry(key).or_insert(conversations.len());
            if position == conversations.len() {
                conversations.push(LoggedConversation {
                    client: record.client,
                    session: record.session.clone(),
                    events: Vec::new(),
                });
            }
            conversations[position].events.push(record);
        }
        conversations
    }

    pub fn tally(&self, id: Id) -> Tally {
        let is_in = |mentions: &[Mention]| mentions.iter().any(|mention| mention.id == id);
        let mut tally = Tally::default();
        for record in &self.0 {
            if is_in(&record.refused) {
                tally.refused += 1;
            } else if is_in(&record.told) {
                tally.told += 1;
            } else if record.briefed.contains(&id) {
                tally.briefed += 1;
            } else {
                continue;
            }
            tally.last = record.time;
        }
        tally
    }
}

//! The state of one session of a client: its main conversation, and one for each subagent.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files::{self, FOLDER};
use crate::model::{Time, digest};
use crate::unasked::{Conversation, Mention};

const MAX_SESSIONS: usize = 200;
const SESSION_LIFE: Duration = Duration::from_secs(14 * 24 * 3_600);
const MAX_SUBAGENTS: usize = 64;
const MAX_BYTES: u64 = 8 << 20;
/// Two installed hooks get an event well within this of each other.
const ECHO_SECONDS: i64 = 5;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    main: Conversation,
    /// By the digest of their ids, the most recent last.
    subagents: Vec<(String, Conversation)>,
    /// For each subagent that is about to start, what its task brings. The event of its start
    /// does not have the task.
    for_subagents: VecDeque<Vec<Mention>>,
    /// The digest of the last event, and its time.
    last_event: Option<(String, Time)>,
    /// Whether the last event was a start.
    pub has_just_started: bool,
}

impl Session {
    pub fn conversation(&mut self, subagent: Option<&str>) -> &mut Conversation {
        let Some(key) = subagent.map(digest) else {
            return &mut self.main;
        };
        let position = self.subagents.iter().position(|(known, _)| *known == key);
        let conversation = position.map(|position| self.subagents.remove(position).1);
        self.subagents
            .drain(..self.subagents.len().saturating_sub(MAX_SUBAGENTS - 1));
        self.subagents.push((key, conversation.unwrap_or_default()));
        self.subagents
            .last_mut()
            .map_or(&mut self.main, |(_, conversation)| conversation)
    }

    /// Notes an event, and returns whether another hook has just had the same one.
    pub fn is_echo(&mut self, event_digest: &str) -> bool {
        let now = Time::now();
        let last = self.last_event.replace((event_digest.into(), now));
        last.is_some_and(|(digest, time)| {
            digest == event_digest && now.seconds_since(time) < ECHO_SECONDS
        })
    }

    pub fn expect_subagent(&mut self, mentions: Vec<Mention>) {
        self.for_subagents.push_back(mentions);
        self.for_subagents
            .drain(..self.for_subagents.len().saturating_sub(MAX_SUBAGENTS));
    }

    pub fn take_for_subagent(&mut self) -> Vec<Mention> {
        self.for_subagents.pop_front().unwrap_or_default()
    }

    /// A subagent whose start was refused would otherwise leave its entries to the next one.
    pub fn expect_no_subagent(&mut self) {
        self.for_subagents.clear();
    }
}

/// A session's file. Other hooks of that session wait until it is dropped.
pub struct SessionFile(File);

impl SessionFile {
    /// A file that cannot be understood gives a session that has been told nothing.
    pub fn lock(private_folder: &Path, session_id: &str) -> io::Result<(Self, Session)> {
        let folder = private_folder.join(FOLDER).join("sessions");
        let file = files::open(&folder.join(format!("{}.json", digest(session_id))))?;
        file.lock()?;
        let mut bytes = Vec::new();
        (&file).take(MAX_BYTES).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            remove_old_sessions(&folder)?;
        }
        // A crash may have left the end of a longer version behind the value.
        let session = serde_json::Deserializer::from_slice(&bytes)
            .into_iter()
            .next();
        Ok((Self(file), session.and_then(Result::ok).unwrap_or_default()))
    }

    pub fn save(mut self, session: &Session) -> io::Result<()> {
        let json = serde_json::to_vec(session)?;
        self.0.rewind()?;
        self.0.write_all(&json)?;
        self.0.set_len(json.len() as u64)
    }
}

fn remove_old_sessions(folder: &Path) -> io::Result<()> {
    let mut sessions = Vec::new();
    for item in fs::read_dir(folder)?.flatten() {
        if let Ok(modified) = item.metadata().and_then(|metadata| metadata.modified()) {
            sessions.push((modified, item.path()));
        }
    }
    sessions.sort_by_key(|(modified, _)| Reverse(*modified));
    for (newer, (modified, path)) in sessions.into_iter().enumerate() {
        if newer >= MAX_SESSIONS || modified.elapsed().is_ok_and(|age| age > SESSION_LIFE) {
            // Another hook may have been faster.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

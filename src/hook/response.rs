//! An answer that is ready, and counts only once it is given.

use std::io;
use std::path::PathBuf;

use super::event::HookReply;
use crate::activity::{ActivityRecord, Channel, Session, SessionFile, record_heard};

/// If it is dropped, such as past the deadline, the conversation has been told nothing.
pub struct HookResponse {
    pub(super) reply: Option<HookReply>,
    pub(super) session: Session,
    /// `None` where nothing can be kept: with no session id, or no folder that can be written.
    pub(super) session_file: Option<SessionFile>,
    pub(super) record: ActivityRecord,
    pub(super) private_folder: Option<PathBuf>,
}

impl HookResponse {
    /// Records what is said, and returns it.
    pub fn commit(self) -> Option<HookReply> {
        if let Some(file) = self.session_file {
            note_failure(file.save(&self.session));
        }
        if let Some(folder) = &self.private_folder
            && let Some(client) = self.record.client
        {
            note_failure(record_heard(folder, client, Channel::Hook));
            if !self.record.is_empty() {
                note_failure(self.record.append(folder));
            }
        }
        self.reply
    }
}

fn note_failure(result: io::Result<()>) {
    if let Err(cause) = result {
        tracing::warn!("the hook's state could not be kept: {cause}");
    }
}

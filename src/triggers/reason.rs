//! Why an entry came.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::excerpt;

const MAX_SHOWN_CHARS: usize = 80;

/// Each trigger is spelled as the entry has it, so this holds nothing of the conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    File(String),
    Command(String),
    Error(String),
    /// The pattern of a guard that an added line matches.
    Adds(String),
    /// It shares words with a prompt, a subagent's task or a failure's output.
    Words,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, trigger) = match self {
            Self::File(trigger) => ("file", trigger),
            Self::Command(trigger) => ("command", trigger),
            Self::Error(trigger) => ("error", trigger),
            Self::Adds(trigger) => ("adds", trigger),
            Self::Words => return f.write_str("words"),
        };
        write!(f, "{kind} {}", excerpt(trigger, MAX_SHOWN_CHARS))
    }
}

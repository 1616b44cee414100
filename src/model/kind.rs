//! The thirteen kinds of entry, one table row each.

use super::field::*;
use super::word_enum;

word_enum!(Kind {
    Memory = "memory",
    Priority = "priority",
    Working = "working",
    Manual = "manual",
    Note = "note",
    Directive = "directive",
    Goal = "goal",
    Observation = "observation",
    Thought = "thought",
    Command = "command",
    Hypothesis = "hypothesis",
    Assessment = "assessment",
    Task = "task",
});

/// Where entries of a kind are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Under this heading of notepad.md.
    Notepad(&'static str),
    /// In a list of project-memory.json, under `key` or its older spelling.
    List {
        key: &'static str,
        alias: &'static str,
        text_key: &'static str,
    },
    /// A file each, in this folder.
    Folder(&'static str),
    Journal,
}

pub struct KindInfo {
    pub home: Storage,
    /// The fields that mean something on this kind.
    pub fields: &'static [FieldSpec],
}

macro_rules! row {
    ($home:expr $(, $field:ident)*) => {
        const { KindInfo { home: $home, fields: &[$($field.spec()),*] } }
    };
}

macro_rules! journal_row {
    ($($field:ident),*) => {
        row!(Storage::Journal, $($field,)* SOURCE, GOAL, TAGS, FILES, HASHES, SCAFFOLDING, METADATA, TITLE)
    };
}

impl Kind {
    pub const fn row(self) -> KindInfo {
        const NOTES: Storage = Storage::List {
            key: "notes",
            alias: "customNotes",
            text_key: "content",
        };
        const DIRECTIVES: Storage = Storage::List {
            key: "directives",
            alias: "userDirectives",
            text_key: "directive",
        };
        match self {
            Self::Memory => {
                row!(
                    Storage::Folder("memories"),
                    STATUS,
                    TOPIC,
                    TAGS,
                    FILES,
                    HASHES,
                    REPLACES,
                    REASON,
                    SOURCE
                )
            }
            Self::Priority => row!(Storage::Notepad("Priority Context"), TITLE),
            Self::Working => row!(Storage::Notepad("Working Memory"), TITLE),
            Self::Manual => row!(Storage::Notepad("MANUAL"), TITLE),
            Self::Note => row!(NOTES, CATEGORY, TAGS, FILES, HASHES, SOURCE),
            Self::Directive => row!(DIRECTIVES, URGENCY, CONTEXT, TAGS, FILES, HASHES, SOURCE),
            Self::Goal => {
                row!(
                    Storage::Folder("goals"),
                    STATUS,
                    PRIORITY,
                    TAGS,
                    FILES,
                    HASHES,
                    SOURCE
                )
            }
            Self::Observation => journal_row!(HYPOTHESIS, STANCE),
            Self::Thought => journal_row!(REASONING),
            Self::Command => journal_row!(PARAMETERS),
            Self::Hypothesis => journal_row!(PREDICTION, CONFIDENCE),
            Self::Assessment => journal_row!(SCORE, LEARNINGS, HYPOTHESIS, STANCE),
            Self::Task => row!(
                Storage::Folder("tasks"),
                STATUS,
                TASK,
                WORKER,
                SETTING,
                TAGS,
                FILES,
                HASHES,
                PLAN
            ),
        }
    }

    pub const fn storage(self) -> Storage {
        self.row().home
    }

    pub fn spec(self, key: &str) -> Option<FieldSpec> {
        self.row()
            .fields
            .iter()
            .find(|spec| spec.key.eq_ignore_ascii_case(key))
            .copied()
    }
}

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
pub enum Home {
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

pub struct Row {
    pub home: Home,
    /// The fields that mean something on this kind.
    pub fields: &'static [Spec],
}

macro_rules! row {
    ($home:expr $(, $field:ident)*) => {
        const { Row { home: $home, fields: &[$($field.spec()),*] } }
    };
}

macro_rules! journal_row {
    ($($field:ident),*) => {
        row!(Home::Journal, $($field,)* SOURCE, GOAL, TAGS, FILES, HASHES, SCAFFOLDING, METADATA, TITLE)
    };
}

impl Kind {
    pub const fn row(self) -> Row {
        const NOTES: Home = Home::List {
            key: "notes",
            alias: "customNotes",
            text_key: "content",
        };
        const DIRECTIVES: Home = Home::List {
            key: "directives",
            alias: "userDirectives",
            text_key: "directive",
        };
        match self {
            Self::Memory => {
                row!(
                    Home::Folder("memories"),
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
            Self::Priority => row!(Home::Notepad("Priority Context"), TITLE),
            Self::Working => row!(Home::Notepad("Working Memory"), TITLE),
            Self::Manual => row!(Home::Notepad("MANUAL"), TITLE),
            Self::Note => row!(NOTES, CATEGORY, TAGS, FILES, HASHES, SOURCE),
            Self::Directive => row!(DIRECTIVES, URGENCY, CONTEXT, TAGS, FILES, HASHES, SOURCE),
            Self::Goal => {
                row!(
                    Home::Folder("goals"),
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
                Home::Folder("tasks"),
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

    pub const fn home(self) -> Home {
        self.row().home
    }

    pub fn spec(self, key: &str) -> Option<Spec> {
        self.row()
            .fields
            .iter()
            .find(|spec| spec.key.eq_ignore_ascii_case(key))
            .copied()
    }
}

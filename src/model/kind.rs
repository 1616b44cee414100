//! The fifteen kinds of entry: where each is stored, and which fields it has.

use super::field::{
    ADDS, CATEGORY, COMMANDS, CONFIDENCE, CONTEXT, ERRORS, EXAMPLES, FILES, FieldSpec, GOAL, GUARD,
    HASHES, HYPOTHESIS, LEARNINGS, METADATA, PARAMETERS, PLAN, PREDICTION, PRIORITY, REASON,
    REASONING, REPLACES, SCAFFOLDING, SCORE, SETTING, SOURCE, STANCE, STATUS, TAGS, TASK, TITLE,
    TOPIC, URGENCY, WORKER,
};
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
    Doc = "doc",
    Section = "section",
});

/// Where entries of a kind are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Under this heading of notepad.md.
    Notepad(&'static str),
    /// In a list of project-memory.json, under `key` or its older spelling, `alias`.
    List {
        key: &'static str,
        alias: &'static str,
        text_key: &'static str,
    },
    /// A file each, in this folder.
    Folder(&'static str),
    Journal,
    /// In a document of the project, which is read and never written.
    Outside,
    /// Under any other key of project-memory.json. It is an entry only to be found by search.
    Section,
}

/// Expands to the [`FieldSpec`]s of these fields, in this order.
macro_rules! specs {
    ($($field:ident),*) => {
        const { &[$($field.spec()),*] }
    };
}

/// Like `specs!`, followed by the fields that every journal entry has.
macro_rules! journal_specs {
    ($($field:ident),*) => {
        specs![$($field,)* SOURCE, GOAL, TAGS, FILES, HASHES, SCAFFOLDING, METADATA, TITLE]
    };
}

impl Kind {
    /// Returns whether a store can hold it as an entry of its own, which tools can change.
    pub fn is_stored(self) -> bool {
        !matches!(self.storage(), Storage::Outside | Storage::Section)
    }

    /// Returns the kinds that are stored in the journal.
    pub fn of_journal() -> Vec<Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|kind| kind.storage() == Storage::Journal)
            .collect()
    }

    pub const fn storage(self) -> Storage {
        match self {
            Self::Memory => Storage::Folder("memories"),
            Self::Goal => Storage::Folder("goals"),
            Self::Task => Storage::Folder("tasks"),
            Self::Doc => Storage::Outside,
            Self::Priority => Storage::Notepad("Priority Context"),
            Self::Working => Storage::Notepad("Working Memory"),
            Self::Manual => Storage::Notepad("MANUAL"),
            Self::Note => Storage::List {
                key: "notes",
                alias: "customNotes",
                text_key: "content",
            },
            Self::Directive => Storage::List {
                key: "directives",
                alias: "userDirectives",
                text_key: "directive",
            },
            Self::Observation
            | Self::Thought
            | Self::Command
            | Self::Hypothesis
            | Self::Assessment => Storage::Journal,
            Self::Section => Storage::Section,
        }
    }

    /// Returns the field with this key, in any letter case, if it means something on this kind.
    pub fn field_spec(self, key: &str) -> Option<FieldSpec> {
        let mut specs = self.field_specs().iter().copied();
        specs.find(|spec| spec.key.eq_ignore_ascii_case(key))
    }

    /// Returns the fields that mean something on this kind.
    const fn field_specs(self) -> &'static [FieldSpec] {
        match self {
            Self::Memory => specs![
                STATUS, TOPIC, TAGS, FILES, HASHES, COMMANDS, ERRORS, GUARD, ADDS, EXAMPLES,
                REPLACES, REASON, SOURCE
            ],
            Self::Goal => specs![STATUS, PRIORITY, TAGS, FILES, HASHES, SOURCE],
            Self::Task => specs![STATUS, TASK, WORKER, SETTING, TAGS, FILES, HASHES, PLAN],
            Self::Priority | Self::Working | Self::Manual => specs![TITLE],
            Self::Note => specs![
                CATEGORY, TAGS, FILES, HASHES, COMMANDS, ERRORS, GUARD, ADDS, EXAMPLES, SOURCE
            ],
            Self::Directive => specs![
                URGENCY, CONTEXT, TAGS, FILES, HASHES, COMMANDS, ERRORS, GUARD, ADDS, EXAMPLES,
                SOURCE
            ],
            Self::Doc => specs![STATUS, TITLE, TAGS],
            Self::Observation => journal_specs![HYPOTHESIS, STANCE],
            Self::Thought => journal_specs![REASONING],
            Self::Command => journal_specs![PARAMETERS],
            Self::Hypothesis => journal_specs![PREDICTION, CONFIDENCE],
            Self::Assessment => journal_specs![SCORE, LEARNINGS, HYPOTHESIS, STANCE],
            Self::Section => &[],
        }
    }
}

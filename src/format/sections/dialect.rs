//! The forms of sectioned Markdown.

use crate::model::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sections {
    /// Sections give the kind, and dated headings start entries.
    Notepad,
    /// A notepad that another tool wrote, in which each heading below a date is that entry's.
    ImportedNotepad,
    /// Each heading gives its entry's date and kind.
    Journal,
}

impl Sections {
    /// Returns the kind of an entry that stands under no section and names none.
    pub(super) fn default_kind(self) -> Kind {
        match self {
            Self::Notepad | Self::ImportedNotepad => Kind::Manual,
            Self::Journal => Kind::Observation,
        }
    }

    /// Returns the word by which the file's title is known, in lower case.
    pub(super) fn title_word(self) -> &'static str {
        match self {
            Self::Notepad | Self::ImportedNotepad => "notepad",
            Self::Journal => "journal",
        }
    }
}

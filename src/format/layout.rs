//! Which format a store file has, going by its path.

use super::codec::{Codec, ParsedFile};
use super::conflict_markers::refuse_conflict_markers;
use super::json_lists::JsonLists;
use super::json_parse::parse_object;
use super::sections::Sections;
use super::single::Single;
use crate::model::note::MARKDOWN_EXTENSIONS;
use crate::model::{Diagnostic, Kind, Storage};

/// How a store file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Notepad,
    Journal,
    /// One entry: front matter, then text.
    Single(Kind),
    ProjectMemory,
    /// A JSON object that holds no entries.
    Json,
    /// Text that holds no entries.
    Plain,
}

impl Layout {
    /// Returns the layout of the file at `path`, which is relative to its store.
    pub fn of(path: &str) -> Self {
        match path {
            "notepad.md" | "local/notepad.md" => Self::Notepad,
            "project-memory.json" => Self::ProjectMemory,
            _ if is_markdown(path) => Self::of_markdown(path),
            _ if extension(path) == "json" => Self::Json,
            _ => Self::Plain,
        }
    }

    fn of_markdown(path: &str) -> Self {
        let folder = path.split_once('/').map_or("", |(folder, _)| folder);
        match kind_of_folder(folder) {
            Some(kind) => Self::Single(kind),
            None if folder == "journal" => Self::Journal,
            None => Self::Plain,
        }
    }

    pub fn holds_entries(self) -> bool {
        !matches!(self, Self::Json | Self::Plain)
    }

    pub(super) fn codec(self) -> Option<Box<dyn Codec>> {
        match self {
            Self::Notepad => Some(Box::new(Sections::Notepad)),
            Self::Journal => Some(Box::new(Sections::Journal)),
            Self::Single(kind) => Some(Box::new(Single(kind))),
            Self::ProjectMemory => Some(Box::new(JsonLists)),
            Self::Json | Self::Plain => None,
        }
    }

    /// Checks that `text` is valid in this layout, and returns its entries.
    pub(super) fn parse(self, text: &str) -> Result<ParsedFile, Diagnostic> {
        if self != Self::Plain {
            refuse_conflict_markers(text)?;
        }
        if self == Self::Json {
            parse_object(text)?;
        }
        match self.codec() {
            Some(codec) => codec.parse(text),
            None => Ok(ParsedFile::default()),
        }
    }
}

pub fn is_markdown(path: &str) -> bool {
    let extension = extension(path);
    MARKDOWN_EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Returns the kind whose entries have a file each in `folder`.
fn kind_of_folder(folder: &str) -> Option<Kind> {
    Kind::ALL
        .iter()
        .copied()
        .find(|kind| matches!(kind.storage(), Storage::Folder(name) if name == folder))
}

//! The parts of a store that are indexed apart, so that a read looks only at those that it needs.

use std::ops::Range;

use crate::docs::DocUse;
use crate::model::{Kind, Scope, Storage};
use crate::store::{JOURNAL, LOCAL_NOTEPAD, NOTEPAD, PROJECT_MEMORY};

/// A shared file or a folder. Entries of equal time are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Area {
    Notepad,
    LocalNotepad,
    ProjectMemory,
    Memories,
    Goals,
    Journal,
    Tasks,
    /// The sections of the project's documents.
    Docs,
    /// Other clients' path-scoped rule files.
    Rules,
}

impl Area {
    pub(super) const COUNT: usize = Self::Rules as usize + 1;
    /// Those of a store.
    pub const ALL: [Self; 7] = [
        Self::Notepad,
        Self::LocalNotepad,
        Self::ProjectMemory,
        Self::Memories,
        Self::Goals,
        Self::Journal,
        Self::Tasks,
    ];

    /// Returns the areas of a store of this scope that hold any of `kinds`, or all for no kinds.
    pub fn holding(kinds: &[Kind], scope: Scope) -> Vec<Self> {
        let is_wanted =
            |area: &Self| kinds.is_empty() || kinds.iter().any(|kind| area.holds(*kind));
        Self::ALL
            .into_iter()
            .filter(|area| area.is_read_in(scope))
            .filter(is_wanted)
            .collect()
    }

    /// Returns the area that a path of the store is, or is in.
    pub fn of_path(path: &str) -> Option<Self> {
        let top = path.split_once('/').map_or(path, |(top, _)| top);
        Self::ALL
            .into_iter()
            .find(|area| area.path() == if area.is_folder() { top } else { path })
    }

    /// Returns its path within the store.
    pub fn path(self) -> &'static str {
        match self {
            Self::Notepad => NOTEPAD,
            Self::LocalNotepad => LOCAL_NOTEPAD,
            Self::ProjectMemory => PROJECT_MEMORY,
            Self::Memories => "memories",
            Self::Goals => "goals",
            Self::Journal => JOURNAL,
            Self::Tasks => "tasks",
            Self::Docs => DocUse::Search.prefix(),
            Self::Rules => DocUse::Rule.prefix(),
        }
    }

    pub fn is_folder(self) -> bool {
        !matches!(
            self,
            Self::Notepad | Self::LocalNotepad | Self::ProjectMemory
        )
    }

    pub fn holds(self, kind: Kind) -> bool {
        match kind.storage() {
            Storage::Notepad(_) => matches!(self, Self::Notepad | Self::LocalNotepad),
            Storage::List { .. } | Storage::Section => self == Self::ProjectMemory,
            Storage::Folder(folder) => self.path() == folder,
            Storage::Journal => self == Self::Journal,
            Storage::Outside => matches!(self, Self::Docs | Self::Rules),
        }
    }

    /// The private store has only a notepad and memories, the user's only memories, and an
    /// instance's only its own work.
    fn is_read_in(self, scope: Scope) -> bool {
        match scope {
            Scope::Project => true,
            Scope::Private => matches!(self, Self::LocalNotepad | Self::Memories),
            Scope::User => self == Self::Memories,
            Scope::Instance => matches!(self, Self::Goals | Self::Journal | Self::Tasks),
        }
    }

    /// Returns its number in the database.
    pub(super) fn number(self) -> i64 {
        self as i64
    }

    /// Returns the key of one of its slots in the database.
    pub(super) fn key(self, slot: u32) -> i64 {
        self.number() << 32 | i64::from(slot)
    }

    /// Returns the keys of its slots from `first_slot` on.
    pub(super) fn keys_from(self, first_slot: u32) -> Range<i64> {
        self.key(first_slot)..(self.number() + 1) << 32
    }
}

/// Returns the slot of a key.
pub(super) fn slot_of(key: i64) -> u32 {
    key as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stored_kind_is_indexed() {
        for &kind in Kind::ALL.iter().filter(|kind| kind.is_stored()) {
            assert!(!Area::holding(&[kind], Scope::Project).is_empty(), "{kind}");
        }
    }
}

//! Finds what the store holds of each note.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::address::{file_name_of, folder_of, is_file, is_outside};
use super::note::{ImportedNote, original_id};
use super::stamp::{NoteStamp, address_in};
use crate::memory::Contents;
use crate::model::field::{REPLACES, SOURCE};
use crate::model::{Entry, Id, Kind, LinkPolicy, RepoPath};
use crate::setup::import::source_file::with_forward_slashes;

pub enum Counterpart {
    Nothing,
    /// The entries that came from this address, and that no later import replaced.
    Latest(Vec<Arc<Entry>>),
    /// The note was imported from another address, with the same text.
    Moved(Arc<Entry>),
    /// The note was imported as it is now, by a version that recorded no address.
    Unstamped(Arc<Entry>),
    /// An entry says the same, and belongs to a file of the same name or to nobody.
    Copy(Arc<Entry>),
}

/// Entries by some key. A search takes each at most once.
struct EntryPool<K>(HashMap<K, Vec<Arc<Entry>>>);

impl<K: Hash + Eq> EntryPool<K> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn add(&mut self, key: K, entry: &Arc<Entry>) {
        self.0.entry(key).or_default().push(entry.clone());
    }

    fn take(&mut self, key: &K, taken: &mut HashSet<Id>) -> Option<Arc<Entry>> {
        let entries = self.0.get_mut(key)?;
        while let Some(entry) = entries.pop() {
            if taken.insert(entry.id) {
                return Some(entry);
            }
        }
        None
    }
}

/// What shows that an entry came from a note. `text` is a text's hash.
#[derive(PartialEq, Eq, Hash)]
enum NoteClue {
    Source(String),
    SourceAndText {
        source: String,
        text: String,
    },
    Id(Id),
    IdAndText {
        id: Id,
        text: String,
    },
    /// A record has no file name.
    StampAndFileName(NoteStamp, Option<String>),
    RecordIdAndText {
        id: String,
        text: String,
    },
    TextOfVanishedFile(String),
    /// Of a note that was copied into the store by hand.
    FileNameAndText {
        name: String,
        text: String,
    },
}

pub struct StoredNotes<'a> {
    root: &'a Path,
    /// Every stamped entry, by its address.
    versions: HashMap<&'a str, Vec<&'a Arc<Entry>>>,
    /// The real folders of the notes that are being imported, by their part of an address.
    folders: HashMap<String, PathBuf>,
    pool: EntryPool<NoteClue>,
    taken: HashSet<Id>,
}

impl<'a> StoredNotes<'a> {
    pub fn new(root: &'a Path, contents: &'a Contents, notes: &[ImportedNote]) -> Self {
        let mut stored = Self {
            root,
            versions: HashMap::new(),
            folders: HashMap::new(),
            pool: EntryPool::new(),
            taken: HashSet::new(),
        };
        for note in notes {
            if let Some(folder) = note.path.as_deref().and_then(Path::parent) {
                let key = folder_of(&note.address).to_owned();
                stored.folders.insert(key, folder.into());
            }
        }
        for entry in contents.entries() {
            match address_in(entry) {
                Some(address) => stored.versions.entry(address).or_default().push(entry),
                None if entry.kind == Kind::Memory => stored.add_unstamped(entry),
                None => {}
            }
        }
        stored.add_those_from_elsewhere(notes);
        stored
    }

    fn add_unstamped(&mut self, entry: &Arc<Entry>) {
        let id = entry.id;
        let text = NoteStamp::of(entry).text;
        let mut clues = vec![NoteClue::Id(id)];
        if let Some(source) = entry.get(SOURCE) {
            let text = text.clone();
            clues.push(NoteClue::Source(source.clone()));
            clues.push(NoteClue::SourceAndText { source, text });
        }
        let name = file_name_of(&entry.location.file.path).to_owned();
        clues.push(NoteClue::FileNameAndText {
            name,
            text: text.clone(),
        });
        clues.push(NoteClue::IdAndText { id, text });
        for clue in clues {
            self.pool.add(clue, entry);
        }
    }

    /// Adds the stamped entries that have the text of one of `notes`, and the address of none.
    fn add_those_from_elsewhere(&mut self, notes: &[ImportedNote]) {
        let addresses: HashSet<&str> = notes.iter().map(|note| &*note.address).collect();
        let stamps = notes.iter().map(|note| NoteStamp::of(&note.entry));
        let texts: HashSet<String> = stamps.map(|stamp| stamp.text).collect();
        let mut others: Vec<&str> = self.versions.keys().copied().collect();
        others.retain(|address| !addresses.contains(address));
        others.sort_unstable();
        for address in others {
            for entry in self.latest(address) {
                let Some(stamp) = NoteStamp::recorded_in(&entry) else {
                    continue;
                };
                if !texts.contains(&stamp.text) {
                    continue;
                }
                if self.file_exists(address) == Some(false) {
                    let clue = NoteClue::TextOfVanishedFile(stamp.text.clone());
                    self.pool.add(clue, &entry);
                }
                if let Some(id) = original_id(&entry) {
                    let text = stamp.text.clone();
                    self.pool
                        .add(NoteClue::RecordIdAndText { id, text }, &entry);
                }
                self.pool.add(stamp_clue(stamp, address), &entry);
            }
        }
    }

    /// Returns every entry that came from this address.
    pub fn versions(&self, address: &str) -> &[&'a Arc<Entry>] {
        self.versions.get(address).map_or(&[], Vec::as_slice)
    }

    /// Returns the stamped entries from this address that no other from it replaces.
    pub fn latest(&self, address: &str) -> Vec<Arc<Entry>> {
        let versions = self.versions(address);
        let replaced: HashSet<Id> = versions
            .iter()
            .flat_map(|version| version.get(REPLACES).unwrap_or_default())
            .collect();
        versions
            .iter()
            .filter(|version| !replaced.contains(&version.id))
            .filter(|version| NoteStamp::recorded_in(version).is_some())
            .map(|version| Arc::clone(version))
            .collect()
    }

    pub fn all_latest(&self) -> Vec<Arc<Entry>> {
        let addresses = self.versions.keys();
        addresses.flat_map(|address| self.latest(address)).collect()
    }

    /// Returns `None` for the address of a record, and for one in an unknown folder.
    fn file_exists(&self, address: &str) -> Option<bool> {
        if !is_file(address) {
            return None;
        }
        let path = if is_outside(address) {
            self.folders
                .get(folder_of(address))?
                .join(file_name_of(address))
        } else {
            let path = RepoPath::resolve(self.root, Path::new(address), LinkPolicy::Ignore);
            path.ok()?.abs_path(self.root)
        };
        Some(path.symlink_metadata().is_ok())
    }

    /// Returns the counterpart of each note. The surer clues go first, for all notes, so that no
    /// note takes the entry of another that says the same.
    pub fn counterparts(&mut self, notes: &[ImportedNote]) -> Vec<Counterpart> {
        let searches = [
            Self::by_address,
            Self::by_source,
            Self::by_id,
            Self::by_stamp,
            Self::by_text,
        ];
        let mut found: Vec<Option<Counterpart>> = notes.iter().map(|_| None).collect();
        for search in searches {
            for (note, counterpart) in notes.iter().zip(&mut found) {
                if counterpart.is_none() {
                    *counterpart = search(self, note);
                }
            }
        }
        let or_nothing = |found: Option<Counterpart>| found.unwrap_or(Counterpart::Nothing);
        found.into_iter().map(or_nothing).collect()
    }

    fn take(&mut self, clue: &NoteClue) -> Option<Arc<Entry>> {
        self.pool.take(clue, &mut self.taken)
    }

    fn by_address(&mut self, note: &ImportedNote) -> Option<Counterpart> {
        let latest = self.latest(&note.address);
        (!latest.is_empty()).then_some(Counterpart::Latest(latest))
    }

    fn by_source(&mut self, note: &ImportedNote) -> Option<Counterpart> {
        let text = NoteStamp::of(&note.entry).text;
        let mut sources = possible_sources(note)
            .into_iter()
            .chain(note.entry.get(SOURCE));
        let entry = sources.find_map(|source| {
            let text = text.clone();
            self.take(&NoteClue::SourceAndText { source, text })
        })?;
        Some(Counterpart::Unstamped(entry))
    }

    fn by_id(&mut self, note: &ImportedNote) -> Option<Counterpart> {
        let id = note.entry.id;
        // Many notes have the id 1, but a derived id is that of one content.
        let clue = if note.has_own_id {
            let text = NoteStamp::of(&note.entry).text;
            NoteClue::IdAndText { id, text }
        } else {
            NoteClue::Id(id)
        };
        self.take(&clue).map(Counterpart::Unstamped)
    }

    fn by_stamp(&mut self, note: &ImportedNote) -> Option<Counterpart> {
        let stamp = NoteStamp::of(&note.entry);
        let clue = match original_id(&note.entry) {
            Some(id) if note.path.is_none() => NoteClue::RecordIdAndText {
                id,
                text: stamp.text,
            },
            _ => stamp_clue(stamp, &note.address),
        };
        let entry = self.take(&clue)?;
        if note.is_from_stdin() || self.file_exists(address_in(&entry)?) == Some(true) {
            Some(Counterpart::Copy(entry))
        } else {
            Some(Counterpart::Moved(entry))
        }
    }

    fn by_text(&mut self, note: &ImportedNote) -> Option<Counterpart> {
        let text = NoteStamp::of(&note.entry).text;
        if let Some(entry) = self.take(&NoteClue::TextOfVanishedFile(text.clone())) {
            return Some(Counterpart::Moved(entry));
        }
        let name = file_name_of(&note.address).to_owned();
        let entry = self.take(&NoteClue::FileNameAndText { name, text })?;
        Some(Counterpart::Copy(entry))
    }

    /// Returns the unstamped memories that may hold an earlier text of the note, and that are no
    /// note's counterpart.
    pub fn take_namesakes(&mut self, note: &ImportedNote) -> Vec<Arc<Entry>> {
        let sources = possible_sources(note).into_iter();
        let mut clues: Vec<NoteClue> = sources.map(NoteClue::Source).collect();
        if note.has_own_id {
            clues.push(NoteClue::Id(note.entry.id));
        }
        let mut namesakes = Vec::new();
        for clue in clues {
            while let Some(entry) = self.take(&clue) {
                namesakes.push(entry);
            }
        }
        namesakes
    }
}

/// Two files that say the same under different names are two notes.
fn stamp_clue(stamp: NoteStamp, address: &str) -> NoteClue {
    let name = is_file(address).then(|| file_name_of(address).to_owned());
    NoteClue::StampAndFileName(stamp, name)
}

/// Returns each `source` that an import of the note may have written: its path from any folder
/// above it, the longest first.
fn possible_sources(note: &ImportedNote) -> Vec<String> {
    let Some(path) = &note.path else {
        return Vec::new();
    };
    let mut sources: Vec<String> = path
        .ancestors()
        .skip(1)
        .filter_map(|folder| path.strip_prefix(folder).ok())
        .map(with_forward_slashes)
        .collect();
    sources.reverse();
    sources
}

//! A file as entries. An edit is refused unless it reads back and leaves its neighbours alone.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::codec::{Appended, Codec, Edit, Found, Parsed};
use super::escape::refuse_conflict_markers;
use super::json_lists::JsonLists;
use super::sections::Sections;
use super::single::Single;
use super::source::{Line, Source, count_line_ends, lines};
use super::{json, json_edit};
use crate::model::{Cause, Diagnostic, Entry, FileRef, Id, Kind, Storage};

/// The remedy for an edit that would not read back.
pub const EDIT_BY_HAND: &str = "Make it in an editor";

/// How a store file is read, which its path decides.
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

pub fn is_markdown(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}

impl Layout {
    pub fn of(path: &str) -> Self {
        let folder = path.split_once('/').map_or("", |(folder, _)| folder);
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_markdown = is_markdown(path);
        let in_folder =
            |kind: &&Kind| matches!(kind.storage(), Storage::Folder(name) if name == folder);
        match (path, Kind::ALL.iter().find(in_folder)) {
            ("notepad.md" | "local/notepad.md", _) => Self::Notepad,
            ("project-memory.json", _) => Self::ProjectMemory,
            (_, Some(kind)) if is_markdown => Self::Single(*kind),
            _ if is_markdown && folder == "journal" => Self::Journal,
            _ if extension == "json" => Self::Json,
            _ => Self::Plain,
        }
    }

    pub fn holds_entries(self) -> bool {
        !matches!(self, Self::Json | Self::Plain)
    }

    fn codec(self) -> Option<Box<dyn Codec>> {
        match self {
            Self::Notepad => Some(Box::new(Sections::Notepad)),
            Self::Journal => Some(Box::new(Sections::Journal)),
            Self::Single(kind) => Some(Box::new(Single(kind))),
            Self::ProjectMemory => Some(Box::new(JsonLists)),
            Self::Json | Self::Plain => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<FileRef>,
    pub layout: Layout,
    source: Source,
    entries: Vec<Arc<Entry>>,
    notices: Vec<Diagnostic>,
}

impl Document {
    pub fn parse(file: Arc<FileRef>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source =
            Source::decode(bytes).map_err(|problem| problem.in_file(&file.display_path))?;
        Self::from_source(file, source)
    }

    pub fn from_source(file: Arc<FileRef>, source: Source) -> Result<Self, Diagnostic> {
        let layout = Layout::of(&file.path);
        let Parsed { entries, notices } =
            read(layout, &source.text).map_err(|problem| problem.in_file(&file.display_path))?;
        let entries = identify(&file, entries);
        let mut notices: Vec<_> = notices
            .into_iter()
            .map(|it| it.in_file(&file.display_path))
            .collect();
        notices.extend(
            entries
                .iter()
                .flat_map(|entry| misread_fields(entry, &source.text)),
        );
        Ok(Self {
            file,
            layout,
            source,
            entries,
            notices,
        })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// In the order of the file.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    /// The object that a JSON file holds.
    pub fn json(&self) -> Result<Map<String, Value>, Diagnostic> {
        json::parse_object(self.text()).map_err(|problem| problem.in_file(&self.file.display_path))
    }

    /// Makes a JSON file hold `target`, touching only the values that differ.
    pub fn set_json(&mut self, target: &Map<String, Value>) -> Result<(), Diagnostic> {
        let source = json_edit::rewrite(&self.source, target);
        let source = source.map_err(|problem| problem.in_file(&self.file.display_path))?;
        *self = Self::from_source(self.file.clone(), source)?;
        Ok(())
    }

    /// Adds entries of one kind, or to a journal entries of any of its kinds.
    pub fn add(&mut self, new: &[Entry]) -> Result<(), Diagnostic> {
        if let [only] = new
            && self.append(only).is_some()
        {
            return Ok(());
        }
        self.edit(Edit::Add(new), &[], new)
    }

    pub fn update(&mut self, old: &Entry, new: &Entry) -> Result<(), Diagnostic> {
        self.edit(
            Edit::Update { old, new },
            &[old.location.range.start],
            std::slice::from_ref(new),
        )
    }

    pub fn remove(&mut self, old: &[Arc<Entry>]) -> Result<(), Diagnostic> {
        let mut old = old.to_vec();
        old.sort_by_key(|entry| entry.location.range.start);
        let starts: Vec<usize> = old.iter().map(|entry| entry.location.range.start).collect();
        self.edit(Edit::Remove(&old), &starts, &[])
    }

    /// `gone` holds the sorted start offsets of the entries that the edit takes away.
    fn edit(&mut self, edit: Edit, gone: &[usize], new: &[Entry]) -> Result<(), Diagnostic> {
        let ways = match self.layout.codec() {
            Some(codec) => codec.splices(self.text(), edit),
            None => Ok(Vec::new()),
        };
        let stays = |entry: &&Arc<Entry>| gone.binary_search(&entry.location.range.start).is_err();
        let neighbours: Vec<&Entry> = self.entries.iter().filter(stays).map(|it| &**it).collect();
        let edited = ways
            .map_err(|problem| problem.in_file(&self.file.display_path))?
            .into_iter()
            .map(|way| self.source.spliced(way))
            .filter(Source::decodes_the_same)
            .filter_map(|source| Self::from_source(self.file.clone(), source).ok())
            .find(|edited| edited.holds_exactly(&neighbours, new));
        let line = match edit {
            Edit::Add(_) => 1,
            Edit::Update { old, .. } => old.location.line,
            Edit::Remove(old) => old.first().map_or(1, |entry| entry.location.line),
        };
        *self = edited.ok_or_else(|| {
            let message =
                "this change would alter how the rest of the file reads, so it was not made";
            Diagnostic::new(line, message, EDIT_BY_HAND)
                .with_cause(Cause::EditWouldNotReadBack)
                .in_file(&self.file.display_path)
        })?;
        Ok(())
    }

    fn holds_exactly(&self, neighbours: &[&Entry], new: &[Entry]) -> bool {
        let mut awaited: HashMap<Id, &Entry> = new.iter().map(|entry| (entry.id, entry)).collect();
        let mut neighbours = neighbours.iter();
        let all_expected = self.entries.iter().all(|found| {
            if awaited
                .get(&found.id)
                .is_some_and(|entry| entry.same_content(found))
            {
                return awaited.remove(&found.id).is_some();
            }
            neighbours
                .next()
                .is_some_and(|neighbour| neighbour.same_content(found))
        });
        all_expected && awaited.is_empty() && neighbours.next().is_none()
    }

    /// The common write: one entry behind the last of its kind, without parsing the whole file.
    fn append(&mut self, new: &Entry) -> Option<()> {
        let is_peer = |entry: &Arc<Entry>| self.layout == Layout::Journal || entry.kind == new.kind;
        let place = self.entries.iter().rposition(is_peer)?;
        let last = &self.entries[place];
        let line_ends = |text: &str| self.source.with_line_ends(text);
        let Appended {
            at,
            text,
            entry: mut found,
        } = self
            .layout
            .codec()?
            .append(self.text(), last, new, &line_ends)?;
        let line_at =
            last.location.line + count_line_ends(&self.text()[last.location.range.start..at]);
        found.line += line_at - 1;
        found.range = found.range.start + at..found.range.end + at;
        let id = found.id.filter(|id| *id == new.id)?;
        let entry = Some(found.into_entry(id, &self.file)).filter(|it| it.same_content(new))?;

        self.source.text.insert_str(at, &text);
        let added_lines = count_line_ends(&text);
        for later in &mut self.entries[place + 1..] {
            let location = &mut Arc::make_mut(later).location;
            location.line += added_lines;
            location.range = location.range.start + text.len()..location.range.end + text.len();
        }
        for notice in self
            .notices
            .iter_mut()
            .filter(|notice| notice.line >= line_at)
        {
            notice.line += added_lines;
        }
        self.entries.insert(place + 1, Arc::new(entry));
        Some(())
    }
}

fn read(layout: Layout, text: &str) -> Result<Parsed, Diagnostic> {
    if layout != Layout::Plain {
        refuse_conflict_markers(text)?;
    }
    match layout.codec() {
        Some(codec) => codec.parse(text),
        None if layout == Layout::Json => json::parse_object(text).map(|_| Parsed::default()),
        None => Ok(Parsed::default()),
    }
}

/// Gives each hand-typed entry an id from its place and text. Exact repeats are numbered.
fn identify(file: &Arc<FileRef>, found: Vec<Found>) -> Vec<Arc<Entry>> {
    let mut repeats: HashMap<Id, usize> = HashMap::new();
    let mut derive = |found: &Found| {
        let time = found
            .time
            .map(|time| time.millis().to_string())
            .unwrap_or_default();
        let id = Id::derive(&[&file.path, found.kind.name(), &time, &found.text]);
        match *repeats
            .entry(id)
            .and_modify(|count| *count += 1)
            .or_insert(0)
        {
            0 => id,
            repeat => Id::derive(&[&id.to_string(), &repeat.to_string()]),
        }
    };
    let entries = found.into_iter().map(|found| {
        let id = found.id.unwrap_or_else(|| derive(&found));
        Arc::new(found.into_entry(id, file))
    });
    entries.collect()
}

fn misread_fields(entry: &Entry, text: &str) -> impl Iterator<Item = Diagnostic> {
    entry.fields.iter().filter_map(move |(key, value)| {
        let spec = entry.kind.spec(key).filter(|spec| !(spec.accepts)(value))?;
        let message = format!("the value of `{key}` is not understood, and is ignored");
        let sets_it = |line: Line| {
            let name = line.text.split_once(':').map_or("", |(name, _)| name);
            name.trim_matches([' ', '\t', '-', '*', '"'])
                .eq_ignore_ascii_case(key)
        };
        let own = text.get(entry.location.range.clone()).unwrap_or_default();
        let line = entry.location.line + lines(own).position(sets_it).unwrap_or(0);
        Some(Diagnostic {
            line,
            ..entry.diagnostic(message, format!("Make it {}", spec.expected))
        })
    })
}

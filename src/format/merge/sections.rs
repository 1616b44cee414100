//! The notepad and journals: each side is cut into blocks of its own bytes, and the blocks that
//! survive are put together again, section by section.

use std::collections::{HashMap, HashSet};

use super::markers::enclose;
use super::sequence::{Key, edited, numbered, union};
use super::{Conflict, Contested, Draft, Sides, lines};
use crate::format::sections::{Block, END_MARK, Sections};
use crate::format::{Document, Source};
use crate::model::{Entry, Kind, Time};

/// One side's blocks.
struct Side<'a> {
    blocks: Vec<Block<'a>>,
    keys: Vec<Key>,
    /// For each block, the key of its section's heading.
    sections: Vec<Option<Key>>,
    places: HashMap<Key, usize>,
}

impl<'a> Side<'a> {
    fn new(codec: Sections, document: &'a Document, base: Option<&Side>) -> Self {
        let blocks = codec.blocks(document.text(), document.entries());
        let mut section = None;
        let mut keys = numbered(blocks.iter().map(|block| match (block.entry, block.opens) {
            (Some(entry), _) => entry.id.to_string(),
            (_, Some(kind)) => section.insert(kind).to_string(),
            _ => format!("{section:?} {}", block.body.trim()),
        }));
        for (place, key) in base
            .map(|base| edited(&pairs(&base.keys, &base.blocks), &pairs(&keys, &blocks)))
            .unwrap_or_default()
        {
            keys[place] = key;
        }
        let mut heading = None;
        let sections = blocks.iter().zip(&keys).map(|(block, key)| {
            heading = block.opens.map(|_| key.clone()).or(heading.take());
            heading.clone()
        });
        let (sections, places) = (sections.collect(), keys.iter().cloned().zip(0..).collect());
        Self {
            blocks,
            keys,
            sections,
            places,
        }
    }

    fn block(&self, key: &Key) -> Option<&Block<'a>> {
        self.places.get(key).map(|place| &self.blocks[*place])
    }

    fn section_of(&self, key: &Key) -> Option<Option<&Key>> {
        self.places
            .get(key)
            .map(|place| self.sections[*place].as_ref())
    }
}

fn pairs<'a>(keys: &'a [Key], blocks: &'a [Block]) -> Vec<(&'a Key, Option<&'a Entry>)> {
    keys.iter()
        .zip(blocks.iter().map(|block| block.entry))
        .collect()
}

/// `None` if the result would not read back as the entries that it was made of.
pub fn merge(codec: Sections, documents: Sides<&Document>, contested: Contested) -> Option<Draft> {
    let base = Side::new(codec, documents.base, None);
    let [ours, theirs] =
        [documents.ours, documents.theirs].map(|it| Side::new(codec, it, Some(&base)));
    let sides = Sides {
        base: &base,
        ours: &ours,
        theirs: &theirs,
    };
    let any = |key: &Key| ours.block(key).or(theirs.block(key));
    // A block goes to the section that one side moved it to.
    let section_of = |key: &Key| match sides.map(|side| side.section_of(key)) {
        Sides {
            base,
            ours: Some(ours),
            theirs: Some(theirs),
        } if base == Some(ours) => theirs,
        Sides { ours, theirs, .. } => ours.or(theirs).flatten(),
    };
    let keys_where = |wanted: &dyn Fn(&Side, usize) -> bool| {
        sides.map(|side| {
            Vec::from_iter(
                (0..side.keys.len())
                    .filter(|at| wanted(side, *at))
                    .map(|at| &side.keys[at]),
            )
        })
    };

    let headings = keys_where(&|side, at| side.blocks[at].opens.is_some());
    let opens = |key: &Key| any(key).and_then(|block| block.opens);
    let headings = union(headings.as_ref().map(|it| &it[..]), |one, other| {
        opens(one) < opens(other)
    });
    let time = |key: &Key| -> Option<Time> { any(key)?.entry?.time };
    let mut page = Page::default();
    for heading in [None].into_iter().chain(headings.into_iter().map(Some)) {
        let keys = keys_where(&|side, at| {
            side.blocks[at].opens.is_none()
                && side.sections[at].as_ref() == heading
                && section_of(&side.keys[at]) == heading
        });
        // A comment that opens a section, such as a hint, stays above the other side's entries.
        let precedes = |one: &Key, other: &Key| match (time(one), time(other)) {
            (Some(one), Some(other)) => one < other,
            _ => {
                any(one).is_some_and(|it| it.entry.is_none())
                    && any(other).is_some_and(|it| it.entry.is_some())
                    && keys.base.is_empty()
            }
        };
        let keys = union(keys.as_ref().map(|it| &it[..]), precedes);
        let piece = |key| match survivor(sides.map(|it| it.block(key)))? {
            Piece {
                conflict: Some(_), ..
            } if contested == Contested::AsInBase => base.block(key).map(Piece::whole),
            piece => Some(piece),
        };
        let pieces: Vec<Piece> = keys.into_iter().filter_map(piece).collect();
        if let Some(key) = heading {
            let kept = any(key).filter(|_| !pieces.is_empty()).map(Piece::whole);
            page.extend(survivor(sides.map(|side| side.block(key))).or(kept));
        }
        page.extend(pieces);
    }
    page.finish(documents.ours)
}

/// What a block comes to.
struct Piece<'a> {
    block: &'a Block<'a>,
    body: String,
    conflict: Option<Conflict>,
}

impl<'a> Piece<'a> {
    fn whole(block: &'a Block) -> Self {
        Self {
            block,
            body: block.body.into(),
            conflict: None,
        }
    }
}

fn survivor<'a>(blocks: Sides<Option<&'a Block>>) -> Option<Piece<'a>> {
    let bodies = blocks.map(|block| block.map(|block| block.body.trim_end()));
    let Sides { base, ours, theirs } = blocks;
    // Moving an entry out of Working Memory is how a person saves it from a prune.
    let kinds = blocks.map(|block| block.and_then(|block| block.entry).map(|entry| entry.kind));
    if kinds.base == Some(Kind::Working)
        && kinds
            .ours
            .xor(kinds.theirs)
            .is_some_and(|it| it != Kind::Working)
    {
        return ours.or(theirs).map(Piece::whole);
    }
    if let Some(changed) = bodies.changed() {
        return if changed == bodies.ours { ours } else { theirs }.map(Piece::whole);
    }
    // A side that only changed how an entry is spelled, or where it stands, gives way.
    let says_the_same = |one: Option<&Block>, other: Option<&Block>| match (one, other) {
        (Some(one), Some(other)) => one.entry.zip(other.entry).is_none_or(|(one, other)| {
            one.time == other.time && one.text == other.text && one.fields == other.fields
        }),
        _ => false,
    };
    if says_the_same(ours, theirs) || says_the_same(base, theirs) {
        return ours.map(Piece::whole);
    }
    if says_the_same(base, ours) {
        return theirs.map(Piece::whole);
    }

    let (block, old) = (ours.or(theirs)?, base.and_then(|base| base.entry));
    let entry = block.entry?;
    let written_id = |block: Option<&Block>| {
        block?
            .entry
            .filter(|it| it.location.has_written_id)
            .map(|it| it.id)
    };
    let has_two_ids = written_id(ours)
        .zip(written_id(theirs))
        .is_some_and(|(one, other)| one != other);
    let merged = match bodies {
        // Each side gave a typed entry an id of its own, and a blend of the two could keep only one.
        _ if has_two_ids && written_id(base).is_none() => None,
        Sides {
            base: Some(base),
            ours: Some(ours),
            theirs: Some(theirs),
        } => {
            let is_typed = old.is_some_and(|old| !old.location.has_written_id);
            let by_line = if is_typed {
                lines::merge_keeping_additions
            } else {
                lines::merge_cleanly
            };
            by_line(Sides { base, ours, theirs })
        }
        // An edit beats a prune. One that was only inferred may well be a new entry, and so stays too.
        Sides { base: Some(_), .. }
            if old.is_some_and(|old| old.kind == Kind::Working || old.id != entry.id) =>
        {
            Some(block.body.into())
        }
        _ => None,
    };
    Some(merged.map_or_else(
        || {
            let texts = blocks.map(|block| {
                block
                    .and_then(|block| block.entry)
                    .map(|entry| &*entry.text)
            });
            let conflict =
                Conflict::new(format!("{} {}", entry.kind, old.unwrap_or(entry).id), texts);
            let body = enclose(
                bodies.ours.unwrap_or_default(),
                bodies.theirs.unwrap_or_default(),
                Some(&conflict),
            );
            Piece {
                block,
                body,
                conflict: Some(conflict),
            }
        },
        |body| Piece {
            block,
            body,
            conflict: None,
        },
    ))
}

#[derive(Default)]
struct Page<'a> {
    text: String,
    conflicts: Vec<Conflict>,
    entries: Vec<&'a Entry>,
    /// The last entry has no id comment, so text below it would join it.
    is_open: bool,
}

impl<'a> Page<'a> {
    fn extend(&mut self, pieces: impl IntoIterator<Item = Piece<'a>>) {
        for Piece {
            block,
            body,
            conflict,
        } in pieces
        {
            let is_marked = block.gap.contains(END_MARK);
            if self.is_open && block.entry.is_some() && !block.has_heading && !is_marked {
                self.text += &format!("{END_MARK}\n");
            }
            self.text += match (self.text.is_empty(), block.is_first) {
                (true, false) => "",
                (false, true) if block.gap.is_empty() => "\n",
                _ => block.gap,
            };
            self.text += &body;
            if !self.text.ends_with('\n') {
                self.text.push('\n');
            }
            self.is_open = match block.entry {
                Some(entry) => !entry.location.has_written_id,
                None => self.is_open && block.opens.is_none() && !is_marked,
            };
            self.entries.extend(block.entry);
            self.conflicts.extend(conflict);
        }
    }

    fn finish(self, like: &Document) -> Option<Draft> {
        if self.conflicts.is_empty() {
            let read = Document::from_source(like.file.clone(), Source::new(&self.text)).ok()?;
            let ids: HashSet<_> = read.entries().iter().map(|entry| entry.id).collect();
            let mut written = self
                .entries
                .iter()
                .filter(|entry| entry.location.has_written_id);
            if read.entries().len() != self.entries.len() || !written.all(|it| ids.contains(&it.id))
            {
                return None;
            }
        }
        Some(Draft {
            text: self.text,
            conflicts: self.conflicts,
        })
    }
}

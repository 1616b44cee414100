//! Which section each block belongs in, and the order of the sections and their blocks.

use crate::format::Document;
use crate::format::merge::keys::{ItemKey, KeyedList};
use crate::format::merge::order::ordered_union;
use crate::format::merge::sides::Sides;
use crate::format::sections::{Block, Sections};

/// One side's blocks.
pub struct BlockList<'a> {
    blocks: Vec<Block<'a>>,
    keyed: KeyedList<'a>,
    /// For each block, the key of its section's heading.
    headings: Vec<Option<ItemKey>>,
}

impl<'a> BlockList<'a> {
    pub fn new(codec: Sections, document: &'a Document, base: Option<&BlockList>) -> Self {
        let blocks = codec.blocks(document.text(), document.entries());
        let entries = blocks.iter().map(|block| block.entry).collect();
        let keyed = KeyedList::new(block_names(&blocks), entries, base.map(|base| &base.keyed));

        let mut headings = Vec::new();
        let mut current_heading = None;
        for (block, key) in blocks.iter().zip(&keyed.keys) {
            if block.opens.is_some() {
                current_heading = Some(key.clone());
            }
            headings.push(current_heading.clone());
        }
        Self {
            blocks,
            keyed,
            headings,
        }
    }

    pub fn block(&self, key: &ItemKey) -> Option<&Block<'a>> {
        Some(&self.blocks[self.keyed.index_of(key)?])
    }

    /// Returns the heading that a block is under, or `None` if this side lacks the block.
    fn heading_of(&self, key: &ItemKey) -> Option<&Option<ItemKey>> {
        Some(&self.headings[self.keyed.index_of(key)?])
    }

    fn heading_keys(&self) -> Vec<&ItemKey> {
        let mut keys = Vec::new();
        for (block, key) in self.blocks.iter().zip(&self.keyed.keys) {
            if block.opens.is_some() {
                keys.push(key);
            }
        }
        keys
    }

    fn keys_under(&self, heading: Option<&ItemKey>) -> Vec<&ItemKey> {
        let mut keys = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            if block.opens.is_none() && self.headings[index].as_ref() == heading {
                keys.push(&self.keyed.keys[index]);
            }
        }
        keys
    }
}

/// Names an entry by its id, a heading by its kind, and anything else by its section and text.
fn block_names(blocks: &[Block]) -> Vec<String> {
    let mut names = Vec::new();
    let mut section = None;
    for block in blocks {
        if let Some(entry) = block.entry {
            names.push(entry.id.to_string());
        } else if let Some(kind) = block.opens {
            section = Some(kind);
            names.push(kind.to_string());
        } else {
            names.push(format!("{section:?} {}", block.body.trim()));
        }
    }
    names
}

/// Returns our version of a block, or else theirs.
pub fn either_block<'a>(sides: Sides<&'a BlockList>, key: &ItemKey) -> Option<&'a Block<'a>> {
    sides.ours.block(key).or(sides.theirs.block(key))
}

/// Returns the headings of ours and theirs, in their merged order.
pub fn heading_order<'a>(sides: Sides<&'a BlockList>) -> Vec<&'a ItemKey> {
    let kind = |key: &ItemKey| either_block(sides, key)?.opens;
    ordered_union(&sides.map(BlockList::heading_keys), |a, b| {
        kind(a) < kind(b)
    })
}

/// Returns the blocks of ours and theirs that belong under `heading`, in their merged order.
pub fn section_order<'a>(
    sides: Sides<&'a BlockList>,
    heading: Option<&ItemKey>,
) -> Vec<&'a ItemKey> {
    let keys = sides.map(|side| {
        let mut keys = side.keys_under(heading);
        keys.retain(|key| merged_heading_of(sides, key) == heading);
        keys
    });
    let is_new_section = keys.base.is_empty();
    ordered_union(&keys, |a, b| {
        match (either_block(sides, a), either_block(sides, b)) {
            (Some(a), Some(b)) => precedes(a, b, is_new_section),
            _ => false,
        }
    })
}

/// Returns the heading that a block ends up under. It follows the side that moved it.
fn merged_heading_of<'a>(sides: Sides<&'a BlockList>, key: &ItemKey) -> Option<&'a ItemKey> {
    let Sides { base, ours, theirs } = sides.map(|side| side.heading_of(key));
    let heading = if ours == base {
        theirs.or(ours)
    } else {
        ours.or(theirs)
    };
    heading?.as_ref()
}

/// Returns whether `a` goes above `b`, which the other side added at the same place.
fn precedes(a: &Block, b: &Block, is_new_section: bool) -> bool {
    match (a.entry, b.entry) {
        (Some(a), Some(b)) => a.time.zip(b.time).is_some_and(|(a, b)| a < b),
        // A comment that opens a section, such as a hint, stays above the other side's entries.
        (None, Some(_)) => is_new_section,
        (_, None) => false,
    }
}

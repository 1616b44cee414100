//! Merges the notepad and journals. Each side is cut into blocks of its own bytes, and the blocks
//! that survive are put together again, section by section.

mod block;
mod outline;
mod writer;

use block::{MergedBlock, merge_block};
use outline::{BlockList, either_block, heading_order, section_order};
use writer::BlockWriter;

use super::conflict::{MergedText, OnConflict};
use super::keys::ItemKey;
use super::sides::Sides;
use crate::format::Document;
use crate::format::sections::Sections;

/// Returns `None` if the result would not read back as the entries that it was made of.
pub fn merge(
    codec: Sections,
    documents: Sides<&Document>,
    on_conflict: OnConflict,
) -> Option<MergedText> {
    let base = BlockList::new(codec, documents.base, None);
    let ours = BlockList::new(codec, documents.ours, Some(&base));
    let theirs = BlockList::new(codec, documents.theirs, Some(&base));
    let sides = Sides { base, ours, theirs };
    let sides = sides.as_ref();

    let mut writer = BlockWriter::default();
    writer.write_all(merge_section(sides, None, on_conflict));
    for heading in heading_order(sides) {
        let blocks = merge_section(sides, Some(heading), on_conflict);
        if let Some(merged) = merge_block(sides.map(|side| side.block(heading))) {
            writer.write(merged);
        } else if !blocks.is_empty()
            && let Some(deleted) = either_block(sides, heading)
        {
            // One side deleted the heading, but the section still has blocks.
            writer.write(MergedBlock::unchanged(deleted));
        }
        writer.write_all(blocks);
    }
    writer.finish(&documents.ours.file)
}

/// Returns the blocks that survive under `heading`, or with `None` above the first heading.
fn merge_section<'a>(
    sides: Sides<&'a BlockList>,
    heading: Option<&ItemKey>,
    on_conflict: OnConflict,
) -> Vec<MergedBlock<'a>> {
    let mut blocks = Vec::new();
    for key in section_order(sides, heading) {
        let versions = sides.map(|side| side.block(key));
        let Some(merged) = merge_block(versions) else {
            continue;
        };
        if merged.conflict.is_none() || on_conflict == OnConflict::WriteMarkers {
            blocks.push(merged);
        } else if let Some(base) = versions.base {
            blocks.push(MergedBlock::unchanged(base));
        }
    }
    blocks
}

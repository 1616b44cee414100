//! Merges the three versions of one block.

use crate::format::merge::conflict::Conflict;
use crate::format::merge::lines;
use crate::format::merge::markers::enclose;
use crate::format::merge::sides::Sides;
use crate::format::sections::Block;
use crate::model::{Entry, Id, Kind};

pub struct MergedBlock<'a> {
    /// The version that gives all but the body.
    pub block: &'a Block<'a>,
    /// Has markers if there is a conflict.
    pub body: String,
    pub conflict: Option<Conflict>,
}

impl<'a> MergedBlock<'a> {
    pub fn unchanged(block: &'a Block) -> Self {
        Self::clean(block, block.body.into())
    }

    fn clean(block: &'a Block, body: String) -> Self {
        Self {
            block,
            body,
            conflict: None,
        }
    }
}

/// Returns `None` if the block is deleted.
pub fn merge_block<'a>(blocks: Sides<Option<&'a Block>>) -> Option<MergedBlock<'a>> {
    let Sides { base, ours, theirs } = blocks;
    let bodies = blocks.map(|block| Some(block?.body.trim_end()));
    let entries = blocks.map(|block| block?.entry);

    if is_saved_from_prune(entries) {
        return ours.or(theirs).map(MergedBlock::unchanged);
    }
    if let Some(body) = bodies.trivial_merge() {
        let changed = if body == bodies.ours { ours } else { theirs };
        return changed.map(MergedBlock::unchanged);
    }
    // A side that only changed how an entry is spelled, or where it stands, gives way.
    if says_the_same(ours, theirs) || says_the_same(base, theirs) {
        return ours.map(MergedBlock::unchanged);
    }
    if says_the_same(base, ours) {
        return theirs.map(MergedBlock::unchanged);
    }

    let block = ours.or(theirs)?;
    let entry = block.entry?;
    if !has_rival_ids(entries) {
        if let Some(body) = merge_bodies(bodies, entries.base) {
            return Some(MergedBlock::clean(block, body));
        }
        let is_deleted_by_one = ours.is_none() || theirs.is_none();
        if is_deleted_by_one && edit_beats_deletion(entries.base, entry) {
            return Some(MergedBlock::unchanged(block));
        }
    }

    let subject = format!("{} {}", entry.kind, entries.base.unwrap_or(entry).id);
    let texts = entries.map(|entry| Some(entry?.text.as_str()));
    let conflict = Conflict::new(subject, texts);
    let bodies = bodies.map(Option::unwrap_or_default);
    Some(MergedBlock {
        block,
        body: enclose(bodies.ours, bodies.theirs, Some(&conflict)),
        conflict: Some(conflict),
    })
}

/// Returns whether one side moved the entry out of Working Memory while the other deleted it.
/// Such a move is how a person saves an entry from a prune.
fn is_saved_from_prune(entries: Sides<Option<&Entry>>) -> bool {
    let kinds = entries.map(|entry| Some(entry?.kind));
    let remaining = kinds.ours.xor(kinds.theirs);
    kinds.base == Some(Kind::Working) && remaining.is_some_and(|kind| kind != Kind::Working)
}

/// Returns whether both blocks exist, and differ in no time, text or field of an entry.
fn says_the_same(a: Option<&Block>, b: Option<&Block>) -> bool {
    let (Some(a), Some(b)) = (a, b) else {
        return false;
    };
    match (a.entry, b.entry) {
        (Some(a), Some(b)) => a.time == b.time && a.text == b.text && a.fields == b.fields,
        _ => true,
    }
}

/// Returns whether each side gave a typed entry an id of its own. A blend could keep only one.
fn has_rival_ids(entries: Sides<Option<&Entry>>) -> bool {
    let ids = entries.map(written_id);
    ids.base.is_none() && ids.ours.is_some() && ids.theirs.is_some() && ids.ours != ids.theirs
}

fn written_id(entry: Option<&Entry>) -> Option<Id> {
    let entry = entry?;
    entry.location.has_written_id.then_some(entry.id)
}

/// Merges by line. Returns `None` if that conflicts, or if a side lacks the block.
fn merge_bodies(bodies: Sides<Option<&str>>, base_entry: Option<&Entry>) -> Option<String> {
    let bodies = Sides {
        base: bodies.base?,
        ours: bodies.ours?,
        theirs: bodies.theirs?,
    };
    let is_hand_typed = base_entry.is_some_and(|entry| !entry.location.has_written_id);
    if is_hand_typed {
        lines::merge_keeping_additions(bodies)
    } else {
        lines::merge_cleanly(bodies)
    }
}

/// An edit beats a prune. One that was only inferred may well be a new entry, and so stays too.
fn edit_beats_deletion(base: Option<&Entry>, edited: &Entry) -> bool {
    base.is_some_and(|base| base.kind == Kind::Working || base.id != edited.id)
}

//! Joins merged blocks into a file's text.

use std::collections::HashSet;
use std::sync::Arc;

use super::block::MergedBlock;
use crate::format::merge::conflict::MergedText;
use crate::format::sections::{Block, END_MARK};
use crate::format::{Document, Source};
use crate::model::{Entry, FileRef, Id};

#[derive(Default)]
pub struct BlockWriter<'a> {
    output: MergedText,
    entries: Vec<&'a Entry>,
    /// The last entry has no id comment, so text below it would join it.
    is_entry_open: bool,
}

impl<'a> BlockWriter<'a> {
    pub fn write_all(&mut self, blocks: Vec<MergedBlock<'a>>) {
        for block in blocks {
            self.write(block);
        }
    }

    pub fn write(&mut self, merged: MergedBlock<'a>) {
        let block = merged.block;
        let text = &mut self.output.text;
        let has_end_mark = block.gap.contains(END_MARK);
        if self.is_entry_open && block.entry.is_some() && !block.has_heading && !has_end_mark {
            text.push_str(END_MARK);
            text.push('\n');
        }
        text.push_str(gap_above(block, text.is_empty()));
        text.push_str(&merged.body);
        if !text.ends_with('\n') {
            text.push('\n');
        }

        if let Some(entry) = block.entry {
            self.is_entry_open = !entry.location.has_written_id;
            self.entries.push(entry);
        } else if block.opens.is_some() || has_end_mark {
            self.is_entry_open = false;
        }
        if let Some(conflict) = merged.conflict {
            self.output.conflicts.push(conflict);
        }
    }

    /// Returns the text, unless it is clean and yet does not read back as the entries written.
    pub fn finish(self, file: &Arc<FileRef>) -> Option<MergedText> {
        if self.output.conflicts.is_empty() && !self.reads_back(file) {
            return None;
        }
        Some(self.output)
    }

    fn reads_back(&self, file: &Arc<FileRef>) -> bool {
        let source = Source::new(&self.output.text);
        let Ok(document) = Document::from_source(file.clone(), source) else {
            return false;
        };
        let ids: HashSet<Id> = document.entries().iter().map(|entry| entry.id).collect();
        let has_written_ids = self
            .entries
            .iter()
            .filter(|entry| entry.location.has_written_id)
            .all(|entry| ids.contains(&entry.id));
        document.entries().len() == self.entries.len() && has_written_ids
    }
}

/// Returns the block's own gap, adjusted if it has moved to or from the top of the file.
fn gap_above<'a>(block: &Block<'a>, is_at_top: bool) -> &'a str {
    if is_at_top && !block.is_first {
        ""
    } else if !is_at_top && block.is_first && block.gap.is_empty() {
        "\n"
    } else {
        block.gap
    }
}

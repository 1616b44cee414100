//! Which lines a tool call is about to add to a file.

use std::path::Path;

use super::touched::TouchedFile;
use crate::anchors::text_of;
use crate::shell::{Access, Replacement};
use crate::triggers::{AddedLine, FileEdit};

/// One replacement of many places may grow the text by this much.
const MAX_GROWTH_BYTES: usize = 4 << 20;

/// Returns `None` for a file that is only read.
pub fn edit_of(file: &TouchedFile, root: &Path) -> Option<FileEdit> {
    let present_text = || text_of(root, &file.path).unwrap_or_default();
    let added = match &file.access {
        Access::Read(_) => return None,
        Access::Overwrite(Some(text)) => AddedLine::between(&present_text(), text),
        Access::Insert(Some(text)) => AddedLine::between("", text),
        Access::Replace(replacements) => added_by(replacements, present_text()),
        Access::Overwrite(None) | Access::Insert(None) | Access::Remove | Access::Receive(_) => {
            Vec::new()
        }
    };
    Some(FileEdit {
        path: file.path.clone(),
        is_removed: file.access == Access::Remove,
        added,
        moves: Vec::new(),
    })
}

/// A replacement may be a part of a line, so it is made on the text to see the whole line.
fn added_by(replacements: &[Replacement], mut before: String) -> Vec<AddedLine> {
    let mut after = before.clone();
    for Replacement { old, new } in replacements {
        if !old.is_empty() && after.contains(old) {
            after = after.replacen(old, new, 1 + MAX_GROWTH_BYTES / new.len().max(1));
        } else {
            // A client may match more loosely than we do.
            before.extend(["\n", old]);
            after.extend(["\n", new]);
        }
    }
    AddedLine::between(&before, &after)
}

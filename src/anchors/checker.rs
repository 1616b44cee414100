//! Whether an entry's anchors still hold.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::content::FileContent;
use super::hash::AnchorHash;
use crate::model::Anchor;
use crate::model::field::FILES;
use crate::model::{Entry, Scope, word_enum};

word_enum!(Staleness { Changed = "changed", Missing = "missing" });

pub struct StaleAnchor {
    pub anchor: Anchor,
    pub why: Staleness,
}

/// Compares anchors with the files on disk. It reads each file once, so it serves one call.
pub struct AnchorChecker {
    root: PathBuf,
    content_by_path: RefCell<HashMap<String, Rc<FileContent>>>,
}

impl AnchorChecker {
    /// Returns a checker for the project at `root`, which is canonical.
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            content_by_path: RefCell::default(),
        }
    }

    /// Returns the anchors that no longer hold, each with the reason.
    pub fn stale_anchors(&self, entry: &Entry) -> Vec<StaleAnchor> {
        // The user's own memories serve every project, so their paths mean nothing in this one.
        if entry.location.file.scope == Scope::User || entry.kind.field_spec(FILES.key).is_none() {
            return Vec::new();
        }
        let mut stale = Vec::new();
        for file in entry.get(FILES).unwrap_or_default() {
            let Ok(anchor) = Anchor::resolve(&self.root, &file) else {
                stale.push(StaleAnchor {
                    anchor: Anchor::parse(&file),
                    why: Staleness::Missing,
                });
                continue;
            };
            if (anchor.is_part() || !entry.guards_its_files())
                && let Err(why) = self.locate(entry, &anchor)
            {
                stale.push(StaleAnchor { anchor, why });
            }
        }
        stale
    }

    /// Returns the worst staleness among the entry's anchors. Missing outweighs changed.
    pub fn staleness(&self, entry: &Entry) -> Option<Staleness> {
        let stale = self.stale_anchors(entry);
        stale.into_iter().map(|stale| stale.why).max()
    }

    /// Returns where the content of a checked anchor is now, since its lines may have moved.
    pub(super) fn locate(&self, entry: &Entry, anchor: &Anchor) -> Result<Anchor, Staleness> {
        let hashes = AnchorHash::stored(entry, anchor);
        // A glob says which files an entry is about, and nothing of what they hold.
        if hashes.is_empty() && anchor.glob().is_some() {
            return Ok(anchor.clone());
        }
        let content = self.content(anchor);
        if hashes.is_empty() {
            // With nothing to compare, the anchor only has to exist.
            return if content.has(anchor.lines.as_ref()) {
                Ok(anchor.clone())
            } else {
                Err(Staleness::Missing)
            };
        }
        match &*content {
            FileContent::Absent | FileContent::Outside => Err(Staleness::Missing),
            FileContent::Folder | FileContent::Unreadable => Err(Staleness::Changed),
            FileContent::Text(file) | FileContent::Binary(file) => hashes
                .iter()
                .find_map(|hash| hash.locate_in(file))
                .ok_or(Staleness::Changed),
        }
    }

    /// Returns what is at the path of a checked anchor.
    pub(super) fn content(&self, anchor: &Anchor) -> Rc<FileContent> {
        let mut content_by_path = self.content_by_path.borrow_mut();
        let content = content_by_path
            .entry(anchor.path.clone())
            .or_insert_with(|| Rc::new(FileContent::read(&self.root, &anchor.path)));
        Rc::clone(content)
    }
}

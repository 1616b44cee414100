//! Whether an entry's anchors still hold.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::Anchor;
use super::content::Content;
use super::hash::AnchorHash;
use crate::model::field::FILES;
use crate::model::{Entry, Scope, word_enum};
use crate::workspace::Call;

word_enum!(Staleness { Changed = "changed", Missing = "missing" });

/// Reads each file once, so it serves one call.
pub struct AnchorChecker {
    root: PathBuf,
    read: RefCell<HashMap<String, Rc<Content>>>,
}

impl AnchorChecker {
    pub fn new(call: &Call) -> Self {
        Self {
            root: call.root().to_owned(),
            read: RefCell::default(),
        }
    }

    /// The anchors that no longer hold.
    pub fn staleness(&self, entry: &Entry) -> Vec<(Anchor, Staleness)> {
        // The user's own memories serve every project, so their paths mean nothing in this one.
        let applies =
            entry.location.file.scope != Scope::User && entry.kind.spec(FILES.key).is_some();
        let files = entry.get(FILES).filter(|_| applies).unwrap_or_default();
        let stale = files
            .iter()
            .filter_map(|file| match Anchor::within(&self.root, file) {
                Ok(anchor) => self.follow(entry, &anchor).err().map(|why| (anchor, why)),
                Err(_) => Some((Anchor::parse(file), Staleness::Missing)),
            });
        stale.collect()
    }

    /// One word for the whole entry. Missing outweighs changed.
    pub fn verdict(&self, entry: &Entry) -> Option<Staleness> {
        self.staleness(entry).into_iter().map(|(_, why)| why).max()
    }

    /// Where the content of a checked anchor is now.
    pub(super) fn follow(&self, entry: &Entry, anchor: &Anchor) -> Result<Anchor, Staleness> {
        let seals = AnchorHash::stored(entry, anchor);
        match &*self.content(anchor) {
            Content::Absent | Content::Outside => Err(Staleness::Missing),
            Content::Text(file) if seals.is_empty() => file
                .hash(anchor.lines.as_ref())
                .map(|_| anchor.clone())
                .ok_or(Staleness::Missing),
            _ if seals.is_empty() => Ok(anchor.clone()),
            Content::Text(file) | Content::Binary(file) => seals
                .iter()
                .find_map(|seal| seal.follow(file))
                .ok_or(Staleness::Changed),
            Content::Folder | Content::Unread => Err(Staleness::Changed),
        }
    }

    pub(super) fn content(&self, anchor: &Anchor) -> Rc<Content> {
        let read = || Rc::new(Content::read(&self.root, &anchor.path));
        self.read
            .borrow_mut()
            .entry(anchor.path.clone())
            .or_insert_with(read)
            .clone()
    }
}

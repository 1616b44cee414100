//! What the briefing knows about an entry from git.

use std::collections::HashSet;

use super::from_git::{GitFacts, Unmerged};
use crate::catalog::EntryView;
use crate::model::Kind;

pub struct Remarks {
    pub git: GitFacts,
    /// The broken files for which a committed version stands in.
    pub recovered_files: HashSet<String>,
}

impl Remarks {
    pub fn on(&self, view: &EntryView) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(author) = self.git.news.author_of(view) {
            remarks.push(format!("by {author}"));
        }
        match &self.git.unmerged {
            Unmerged::These(ids) if ids.contains(&view.id) => {
                remarks.push("not yet on the default branch".into());
            }
            Unmerged::Unknown if view.kind == Kind::Directive => {
                remarks.push("could not be compared with the default branch".into());
            }
            _ => {}
        }
        if self.recovered_files.contains(view.file()) {
            remarks.push("from an earlier commit: its file is broken".into());
        }
        remarks
    }
}

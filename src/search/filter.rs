//! Which entries a query allows, whatever their words.

use super::Query;
use crate::anchors::Anchor;
use crate::memory::Liveness;
use crate::model::Entry;
use crate::model::field::{FILES, TAGS};
use crate::workspace::Call;

pub struct Filter<'a> {
    query: &'a Query,
    tags: Vec<String>,
    files: Vec<Anchor>,
    /// `None` where inactive entries are wanted too.
    liveness: Option<Liveness>,
}

impl<'a> Filter<'a> {
    pub fn new(call: &Call, query: &'a Query) -> Self {
        let tags = query
            .tags
            .iter()
            .flat_map(|tags| tags.split(','))
            .map(tag_key);
        // A path outside the project is no error here: it is just not any entry's.
        let anchor = |file| Anchor::checked(call, file).unwrap_or_else(|_| Anchor::parse(file));
        Self {
            query,
            tags: tags.filter(|tag| !tag.is_empty()).collect(),
            files: query.files.iter().map(|file| anchor(file)).collect(),
            liveness: (!query.include_inactive).then(|| Liveness::of(call)),
        }
    }

    pub fn admits(&self, entry: &Entry) -> bool {
        let Query {
            kinds,
            since,
            until,
            ..
        } = self.query;
        (kinds.is_empty() || kinds.contains(&entry.kind))
            && since.is_none_or(|since| entry.time.is_some_and(|time| time >= since))
            && until.is_none_or(|until| entry.time.is_some_and(|time| time <= until))
            && (self.tags.is_empty() || self.has_every_tag(entry))
            && (self.files.is_empty() || self.is_about_some_file(entry))
            && self
                .liveness
                .as_ref()
                .is_none_or(|liveness| liveness.is_live(entry))
    }

    fn has_every_tag(&self, entry: &Entry) -> bool {
        let own = entry.get(TAGS).unwrap_or_default();
        self.tags
            .iter()
            .all(|tag| own.iter().any(|it| tag_key(it) == *tag))
    }

    fn is_about_some_file(&self, entry: &Entry) -> bool {
        let mut own = entry
            .get(FILES)
            .into_iter()
            .flatten()
            .map(|file| Anchor::parse(&file));
        own.any(|anchor| self.files.iter().any(|file| file.overlaps(&anchor)))
    }
}

fn tag_key(tag: &str) -> String {
    tag.trim().trim_start_matches('#').to_lowercase()
}

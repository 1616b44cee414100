//! One list of hits, from the stores' entries and the sections of documents.

use crate::model::Entry;
use crate::model::field::SOURCE;
use crate::search::Match;

/// While any other entry matches, documents have one in this many places.
const PLACES_PER_DOC: usize = 3;

/// Both lists are in order, and so is the result. Of equal scores, a stored entry comes first.
pub fn mixed(mut stored: Vec<Match>, mut sections: Vec<Match>, limit: usize) -> Vec<Match> {
    if stored.is_empty() {
        return sections;
    }
    sections.retain(|section| {
        let mut entries = stored.iter().map(|found| &found.entry);
        !entries.any(|entry| is_import_of(entry, &section.entry))
    });
    sections.truncate(limit / PLACES_PER_DOC);
    stored.extend(sections);
    stored.sort_by(|one, other| other.score.total_cmp(&one.score));
    stored.truncate(limit);
    stored
}

/// Returns whether `entry` was imported from the document, and still says all that this part does.
pub fn is_import_of(entry: &Entry, doc: &Entry) -> bool {
    let names_doc = |path: &str| std::path::Path::new(doc.file()).ends_with(path);
    let imported_from = entry.fields.raw("imported_from");
    let is_from_doc = match imported_from.and_then(|path| path.as_str()) {
        Some(path) => path == doc.file(),
        None => entry.get(SOURCE).is_some_and(|source| names_doc(&source)),
    };
    let letters = |text: &str| text.replace(|letter: char| !letter.is_alphanumeric(), "");
    is_from_doc && letters(&entry.text).contains(&letters(&doc.text))
}

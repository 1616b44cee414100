//! The entries that bear on the task and the files at hand.

use std::collections::HashSet;
use std::path::Path;

use crate::catalog::{Catalog, EntryView, Filter, Floor, newest_first};
use crate::model::field::FILES;
use crate::model::{Anchor, Result};
use crate::unasked;
use crate::workspace::Call;

pub struct Relevant {
    pub entries: Vec<EntryView>,
    pub essentials: usize,
}

/// Returns, in turns, what is anchored to the named or `modified` files and what has the words.
pub fn find(
    call: &Call,
    catalog: &Catalog,
    task: Option<&str>,
    files: &[String],
    modified: &[String],
) -> Result<Relevant> {
    let mut paths = Vec::new();
    for file in files {
        match Anchor::resolve(call.root(), file) {
            Ok(anchor) => paths.push(anchor.path),
            Err(problem) => call.warn(problem),
        }
    }
    let mut anchored = anchored_to(catalog, &paths)?;
    anchored.extend(anchored_to(catalog, modified)?);
    let words = task.map_or_else(|| paths.join(" "), String::from);
    let found = unasked::by_words(catalog, &words, &paths, Floor::FirstPrompt)?;
    let mut entries = Vec::new();
    for rank in 0..anchored.len().max(found.len()) {
        entries.extend(
            [anchored.get(rank), found.get(rank)]
                .into_iter()
                .flatten()
                .cloned(),
        );
    }
    Ok(Relevant {
        entries,
        essentials: if anchored.is_empty() { 1 } else { 2 },
    })
}

/// Returns those that name one of `paths` or a file within it, and then those that name only
/// a folder above.
fn anchored_to(catalog: &Catalog, paths: &[String]) -> Result<Vec<EntryView>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let named: HashSet<&Path> = paths.iter().map(Path::new).collect();
    let is_within = |file: &String| {
        Path::new(&Anchor::parse(file).path)
            .ancestors()
            .any(|path| named.contains(path))
    };
    let overlapping = catalog.all(&Filter {
        paths: paths.into(),
        ..Filter::default()
    })?;
    let (within, above): (Vec<_>, Vec<_>) = overlapping
        .into_iter()
        .partition(|view| view.get(FILES).unwrap_or_default().iter().any(is_within));
    Ok([newest_first(within), newest_first(above)].concat())
}

//! Merges three versions of a file, by the method that suits its layout.

use std::sync::Arc;

use super::conflict::{Conflict, MergedText, OnConflict};
use super::marked_sides::unmark;
use super::markers::{enclose, with_marker_size};
use super::sides::Sides;
use super::{lines, sections, structured};
use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::format::sections::Sections;
use crate::format::{Document, Layout, Source};
use crate::model::{Diagnostic, FileRef};

pub struct Merged {
    /// Has markers if there are conflicts.
    pub source: Source,
    pub conflicts: Vec<Conflict>,
}

/// Merges a file, with markers around each conflict. Fails only on a side that is not text.
pub fn merge(
    file: &Arc<FileRef>,
    bytes: Sides<&[u8]>,
    marker_size: usize,
) -> Result<Merged, Diagnostic> {
    merge_with(OnConflict::WriteMarkers, file, bytes, marker_size)
}

/// Makes one base from two common ancestors.
///
/// Where they conflict, their own base stays, so that any two different resolutions, a deletion
/// among them, are a conflict again.
pub fn merge_ancestors(file: &Arc<FileRef>, bytes: Sides<&[u8]>) -> Vec<u8> {
    match merge_with(OnConflict::KeepBase, file, bytes, DEFAULT_SIZE) {
        Ok(merged) if merged.conflicts.is_empty() => merged.source.encode().into_owned(),
        _ => bytes.base.to_vec(),
    }
}

fn merge_with(
    on_conflict: OnConflict,
    file: &Arc<FileRef>,
    bytes: Sides<&[u8]>,
    marker_size: usize,
) -> Result<Merged, Diagnostic> {
    let sources = bytes
        .try_map(Source::decode)
        .map_err(|problem| problem.in_file(&file.display_path))?;
    if let Some(changed) = bytes.trivial_merge() {
        return Ok(Merged {
            source: Source::decode(changed)?,
            conflicts: Vec::new(),
        });
    }

    let mut texts = sources
        .as_ref()
        .map(|source| source.text.replace("\r\n", "\n"));
    remove_conflicts_from_base(&mut texts);
    let texts = texts.as_ref().map(String::as_str);

    // What cannot be read as entries gets git's ordinary merge.
    let mut merged =
        merge_by_entry(on_conflict, file, texts).unwrap_or_else(|| lines::merge(texts));

    // Two valid files must never merge silently into a broken one.
    let parses = |text: &str| Document::parse(file.clone(), text.as_bytes()).is_ok();
    if merged.conflicts.is_empty()
        && !parses(&merged.text)
        && parses(texts.ours)
        && parses(texts.theirs)
    {
        merged = whole_file_conflict(texts);
    }

    let text = with_marker_size(&merged.text, marker_size);
    let style = if sources.ours.text.is_empty() {
        &sources.theirs
    } else {
        &sources.ours
    };
    Ok(Merged {
        source: style.with_text(style.with_line_ends(&text)),
        conflicts: merged.conflicts,
    })
}

/// Removes what markers in the base enclose, so that two different resolutions conflict again.
///
/// A base has markers if they were committed, or if git made it up without our driver.
fn remove_conflicts_from_base(texts: &mut Sides<String>) {
    if let Some(marked) = unmark(&texts.base)
        && unmark(&texts.ours).is_none()
        && unmark(&texts.theirs).is_none()
    {
        texts.base = marked.sides.base;
    }
}

/// Returns `None` if the texts cannot be merged as entries or keys.
fn merge_by_entry(
    on_conflict: OnConflict,
    file: &Arc<FileRef>,
    texts: Sides<&str>,
) -> Option<MergedText> {
    let documents = texts
        .try_map(|text| Document::from_source(file.clone(), Source::new(text)))
        .ok()?;
    let documents = documents.as_ref();
    match documents.ours.layout {
        Layout::Notepad => sections::merge(Sections::Notepad, documents, on_conflict),
        Layout::Journal => sections::merge(Sections::Journal, documents, on_conflict),
        Layout::Single(_) => structured::merge_entry(documents, on_conflict),
        Layout::ProjectMemory | Layout::Json => structured::merge_json(documents, on_conflict),
        Layout::Plain => None,
    }
}

fn whole_file_conflict(texts: Sides<&str>) -> MergedText {
    let conflict = Conflict::new("the whole file".into(), texts.map(Some));
    MergedText {
        text: enclose(texts.ours, texts.theirs, Some(&conflict)),
        conflicts: vec![conflict],
    }
}

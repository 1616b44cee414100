//! Merging by line, as git does.

use super::conflict::{Conflict, MergedText};
use super::markers::{enclose, with_final_newline};
use super::sides::Sides;

/// Long enough that no line of a real file is taken for one of these markers.
const MARKER_LENGTH: usize = 97;

enum Hunk {
    Clean(String),
    Conflicting(Sides<String>),
}

/// Merges by line, with markers around each conflict.
pub fn merge(texts: Sides<&str>) -> MergedText {
    let mut merged = MergedText::default();
    for hunk in hunks(texts) {
        match hunk {
            Hunk::Clean(text) => merged.text += &text,
            Hunk::Conflicting(sides) => {
                let subject = format!("the text at line {}", merged.text.lines().count() + 1);
                let versions = sides
                    .as_ref()
                    .map(|text| (!text.is_empty()).then_some(text.as_str()));
                let conflict = Conflict::new(subject, versions);
                merged.text += &enclose(&sides.ours, &sides.theirs, Some(&conflict));
                merged.conflicts.push(conflict);
            }
        }
    }
    merged
}

/// Merges by line, or returns `None` if both sides changed the same lines.
pub fn merge_cleanly(texts: Sides<&str>) -> Option<String> {
    let merged = merge(texts);
    merged.conflicts.is_empty().then_some(merged.text)
}

/// Like [`merge_cleanly`], but keeps the lines that both sides added at one place, such as two
/// more items of a list.
pub fn merge_keeping_additions(texts: Sides<&str>) -> Option<String> {
    let mut merged = String::new();
    for hunk in hunks(texts) {
        match hunk {
            Hunk::Clean(text) => merged += &text,
            Hunk::Conflicting(Sides { base, ours, theirs }) if base.is_empty() => {
                merged += &join_additions(ours, theirs);
            }
            Hunk::Conflicting(_) => return None,
        }
    }
    Some(merged)
}

/// Returns both additions, or only the longer if it starts with the other.
fn join_additions(ours: String, theirs: String) -> String {
    if theirs.starts_with(&ours) {
        theirs
    } else if ours.starts_with(&theirs) {
        ours
    } else {
        ours + &theirs
    }
}

fn hunks(texts: Sides<&str>) -> Vec<Hunk> {
    let texts = texts.map(with_final_newline);
    let mut options = diffy::MergeOptions::new();
    options
        .set_conflict_marker_length(MARKER_LENGTH)
        .set_conflict_style(diffy::ConflictStyle::Diff3);
    match options.merge(&texts.base, &texts.ours, &texts.theirs) {
        Ok(clean) => vec![Hunk::Clean(clean)],
        Err(marked) => split_at_markers(&marked),
    }
}

/// Reads the hunks back from diffy's output, in which clean text, ours, the base and theirs follow
/// each other in turn.
fn split_at_markers(marked: &str) -> Vec<Hunk> {
    let markers = ["<", "|", "=", ">"].map(|mark| mark.repeat(MARKER_LENGTH));
    let mut parts = vec![String::new()];
    for line in marked.split_inclusive('\n') {
        let current = parts.len() - 1;
        let next_marker = &markers[current % markers.len()];
        if line.starts_with(next_marker) {
            parts.push(String::new());
        } else {
            parts[current] += line;
        }
    }

    let mut hunks = Vec::new();
    for group in parts.chunks(markers.len()) {
        hunks.push(Hunk::Clean(group[0].clone()));
        if let [_, ours, base, theirs] = group {
            let sides = Sides { base, ours, theirs };
            hunks.push(Hunk::Conflicting(sides.map(String::clone)));
        }
    }
    hunks
}

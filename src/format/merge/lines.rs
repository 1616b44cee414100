//! Merging by line, as git does.

use super::markers::enclose;
use super::{Conflict, Draft, Sides};

/// Long enough that no line of a real file is taken for one of these markers.
const MARKER_LENGTH: usize = 97;

enum Hunk {
    Clean(String),
    Contested(Sides<String>),
}

fn hunks(texts: Sides<&str>) -> Vec<Hunk> {
    // A last line without its end would run into the marker behind it.
    let texts = texts.map(|text| match text.is_empty() || text.ends_with('\n') {
        true => text.to_owned(),
        false => format!("{text}\n"),
    });
    let mut options = diffy::MergeOptions::new();
    options
        .set_conflict_marker_length(MARKER_LENGTH)
        .set_conflict_style(diffy::ConflictStyle::Diff3);
    let marked = match options.merge(&texts.base, &texts.ours, &texts.theirs) {
        Ok(clean) => return vec![Hunk::Clean(clean)],
        Err(marked) => marked,
    };
    let markers = ['<', '|', '=', '>'].map(|mark| mark.to_string().repeat(MARKER_LENGTH));
    // Clean text, ours, the base and theirs follow each other in turn.
    let mut parts = vec![String::new()];
    for line in marked.split_inclusive('\n') {
        let last = parts.len() - 1;
        match line.starts_with(&markers[last % 4]) {
            true => parts.push(String::new()),
            false => parts[last] += line,
        }
    }
    let hunks = parts.chunks(4).flat_map(|parts| {
        let contested = match parts {
            [_, ours, base, theirs] => Some(Hunk::Contested(
                Sides { base, ours, theirs }.map(String::clone),
            )),
            _ => None,
        };
        [Hunk::Clean(parts[0].clone())].into_iter().chain(contested)
    });
    hunks.collect()
}

pub fn merge(texts: Sides<&str>) -> Draft {
    let mut draft = Draft {
        text: String::new(),
        conflicts: Vec::new(),
    };
    for hunk in hunks(texts) {
        match hunk {
            Hunk::Clean(text) => draft.text += &text,
            Hunk::Contested(sides) => {
                let subject = format!("the text at line {}", draft.text.lines().count() + 1);
                let versions = sides
                    .as_ref()
                    .map(|text| Some(&**text).filter(|text| !text.is_empty()));
                let conflict = Conflict::new(subject, versions);
                draft.text += &enclose(&sides.ours, &sides.theirs, Some(&conflict));
                draft.conflicts.push(conflict);
            }
        }
    }
    draft
}

/// `None` if both sides changed the same lines.
pub fn merge_cleanly(texts: Sides<&str>) -> Option<String> {
    Some(merge(texts))
        .filter(|draft| draft.conflicts.is_empty())
        .map(|draft| draft.text)
}

/// The same, but lines that both sides added at one place all stay: two more items of a list.
pub fn merge_keeping_additions(texts: Sides<&str>) -> Option<String> {
    let parts = hunks(texts).into_iter().map(|hunk| match hunk {
        Hunk::Clean(text) => Some(text),
        Hunk::Contested(Sides { base, ours, theirs }) if base.is_empty() => {
            Some(if theirs.starts_with(&ours) {
                theirs
            } else if ours.starts_with(&theirs) {
                ours
            } else {
                ours + &theirs
            })
        }
        Hunk::Contested(_) => None,
    });
    parts.collect()
}

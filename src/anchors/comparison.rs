//! The code of a stale anchor, as it was and as it is.

use std::ops::{Range, RangeInclusive};

use diffy::DiffOptions;
use serde::Serialize;

use super::content::FileVersion;
use super::follow::Follower;
use super::sought::{OldVersion, Sought, lines_of_symbol, text_on};
use super::state::{AnchorState, Staleness};
use crate::model::{Anchor, cut_short};

const MAX_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 200;
/// How many lines are shown above the first change, where not all can be.
const LEAD_LINES: usize = 3;
/// Comparing takes a time that grows with the square of this.
const MAX_COMPARED_LINES: usize = 20_000;

#[derive(Default)]
pub struct Comparison {
    /// `None` where git does not have it.
    pub then: Option<CodeExcerpt>,
    /// `None` where it is gone, or its place is not known.
    pub now: Option<CodeExcerpt>,
    /// Where the code seems to be, as an item for `files`.
    pub likely_place: Option<Anchor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeExcerpt {
    pub path: String,
    /// Of the first line of `code`.
    pub line: usize,
    pub code: String,
    /// Whether the anchor has more lines than are shown.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

impl Comparison {
    pub(super) fn of(follower: &Follower, sought: &Sought, state: &AnchorState) -> Self {
        let repository = &follower.repository;
        let old = (repository.exists())
            .then(|| sought.old_version(repository))
            .flatten();
        let path = &state.present().path;
        let content = follower.files.content(path);
        let file = content.file();
        let file = file.filter(|_| state.staleness != Some(Staleness::Missing));
        let lines = file.and_then(|file| present_lines(sought, old.as_ref(), file));

        let old_text = old.as_ref().map(|old| text_on(&old.file, &old.lines));
        let new_text = file
            .zip(lines.as_ref())
            .map(|(file, lines)| text_on(file, lines));
        let unchanged = match (&old_text, &new_text) {
            (Some(old), Some(new)) => {
                let pairs = old.lines().zip(new.lines());
                pairs.take_while(|(old, new)| old == new).count()
            }
            _ => 0,
        };
        let excerpt = |path: &str, lines: &RangeInclusive<usize>, text: Option<String>| {
            CodeExcerpt::of(path, *lines.start(), &text?, unchanged)
        };
        Self {
            then: old.and_then(|old| excerpt(&sought.anchor.path, &old.lines, old_text)),
            now: lines
                .as_ref()
                .and_then(|lines| excerpt(path, lines, new_text)),
            likely_place: lines.map(|lines| sought.placed(path, Some(lines))),
        }
    }
}

impl CodeExcerpt {
    /// Returns `None` for anything but a text file in the project.
    pub(super) fn at(follower: &Follower, anchor: &Anchor) -> Option<Self> {
        let content = follower.files.content(&anchor.path);
        let file = content.file()?;
        let lines = match (&anchor.symbol, &anchor.lines) {
            (Some(name), _) => lines_of_symbol(file, name)?,
            (None, Some(lines)) => lines.clone(),
            (None, None) => 1..=file.lines.line_count(),
        };
        Self::of(&anchor.path, *lines.start(), &text_on(file, &lines), 0)
    }

    /// Long code is shown from its first change on, which comes after `unchanged` lines.
    fn of(path: &str, first_line: usize, text: &str, unchanged: usize) -> Option<Self> {
        let count = text.lines().count();
        let skipped = if count.max(unchanged + 1) > MAX_LINES {
            unchanged.saturating_sub(LEAD_LINES)
        } else {
            0
        };
        let shown = text.lines().skip(skipped).take(MAX_LINES);
        let shown: Vec<String> = shown
            .map(|line| cut_short(line, MAX_LINE_CHARS, "…"))
            .collect();
        (!shown.is_empty()).then(|| Self {
            path: path.into(),
            line: first_line + skipped,
            is_partial: shown.len() < count,
            code: shown.join("\n"),
        })
    }
}

fn present_lines(
    sought: &Sought,
    old: Option<&OldVersion>,
    file: &FileVersion,
) -> Option<RangeInclusive<usize>> {
    if let Some(name) = &sought.anchor.symbol {
        return lines_of_symbol(file, name);
    }
    if sought.is_whole() {
        return Some(1..=file.lines.line_count());
    }
    let mut fingerprints = sought.fingerprints.iter();
    if let Some(lines) = fingerprints.find_map(|one| one.find_rewritten(file)) {
        return Some(lines);
    }
    let old = old?;
    match old.symbol_name() {
        Some(name) => lines_of_symbol(file, &name),
        None => lines_by_diff(old, file),
    }
}

/// Returns what a diff of the two versions puts in the place of the old lines.
fn lines_by_diff(old: &OldVersion, new: &FileVersion) -> Option<RangeInclusive<usize>> {
    if old.file.lines.line_count() + new.lines.line_count() > MAX_COMPARED_LINES {
        return None;
    }
    let mut options = DiffOptions::new();
    let patch = options
        .set_context_len(0)
        .create_patch(old.file.text(), new.text());
    // As in a unified diff, an empty side is numbered by the line before it.
    let lines = |side: diffy::HunkRange| -> Range<usize> {
        let start = side.start() + usize::from(side.is_empty());
        start..start + side.len()
    };
    let (mut first, mut last) = old.lines.clone().into_inner();
    for hunk in patch.hunks() {
        let (before, after) = (lines(hunk.old_range()), lines(hunk.new_range()));
        if before.contains(old.lines.start()) {
            first = after.start;
        } else if before.end <= *old.lines.start() {
            first = old.lines.start() - before.end + after.end;
        }
        if before.contains(old.lines.end()) {
            last = after.end - 1;
        } else if before.end <= *old.lines.end() {
            last = old.lines.end() - before.end + after.end;
        }
    }
    (first <= last && last <= new.lines.line_count()).then_some(first..=last)
}

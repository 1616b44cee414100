//! What one tool call shows, and how closely an entry's triggers fit it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::command::CommandTrigger;
use super::error::{ErrorTrigger, Output};
use super::moved::{Move, places_of};
use super::reason::Reason;
use crate::model::field::{ADDS, COMMANDS, ERRORS, FILES};
use crate::model::{Anchor, Entry, Kind};
use crate::shell::SimpleCommand;

pub const KINDS_WITH_TRIGGERS: [Kind; 3] = [Kind::Memory, Kind::Note, Kind::Directive];

/// Returns whether some tool call would bring the entry.
pub fn has_triggers(entry: &Entry) -> bool {
    KINDS_WITH_TRIGGERS.contains(&entry.kind)
        && [FILES, COMMANDS, ERRORS, ADDS]
            .into_iter()
            .any(|field| entry.get(field).is_some_and(|items| !items.is_empty()))
}

#[derive(Default)]
pub struct Cues {
    pub files: Vec<FileInView>,
    pub commands: Vec<SimpleCommand>,
    pub output: Option<Output>,
    /// Of the anchors that have moved to or from the files.
    pub moves: Vec<Move>,
}

pub struct FileInView {
    /// From the project's root.
    pub path: String,
    /// `None` for all of the file.
    pub part: Option<PartInView>,
}

pub struct PartInView {
    pub lines: RangeInclusive<usize>,
    pub text: String,
}

/// The most specific sorts first. Within a case, the number is the length of the trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Specificity {
    Error(Reverse<usize>),
    Command(Reverse<usize>),
    PartInView,
    File,
    PartOutOfView,
    Glob(Reverse<usize>),
    Folder(Reverse<usize>),
}

impl Cues {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.commands.is_empty() && self.output.is_none()
    }

    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// Returns the most specific of the entry's triggers that fire.
    pub fn best_match(&self, entry: &Entry) -> Option<(Specificity, Reason)> {
        let mut matches = Vec::new();
        for text in entry.get(ERRORS).unwrap_or_default() {
            matches.extend(
                self.match_error(&text)
                    .map(|fit| (fit, Reason::Error(text))),
            );
        }
        for text in entry.get(COMMANDS).unwrap_or_default() {
            matches.extend(
                self.match_command(&text)
                    .map(|fit| (fit, Reason::Command(text))),
            );
        }
        for text in entry.get(FILES).unwrap_or_default() {
            let anchor = Anchor::parse(&text);
            for place in places_of(&anchor, &self.moves) {
                let fits = self
                    .files
                    .iter()
                    .filter_map(|file| file.match_anchor(place));
                let shown = if *place == anchor {
                    text.clone()
                } else {
                    place.to_string()
                };
                matches.extend(fits.min().map(|fit| (fit, Reason::File(shown))));
            }
        }
        matches.into_iter().min_by_key(|(fit, _)| *fit)
    }

    pub fn match_error(&self, text: &str) -> Option<Specificity> {
        let output = self.output.as_ref()?;
        let trigger = ErrorTrigger::parse(text).ok()?;
        trigger
            .matches(output)
            .then(|| Specificity::Error(Reverse(trigger.length())))
    }

    pub fn match_command(&self, text: &str) -> Option<Specificity> {
        let trigger = CommandTrigger::parse(text).ok()?;
        let is_run = self.commands.iter().any(|command| trigger.matches(command));
        is_run.then(|| Specificity::Command(Reverse(trigger.word_count())))
    }
}

impl FileInView {
    fn match_anchor(&self, anchor: &Anchor) -> Option<Specificity> {
        if anchor.path.is_empty() || !anchor.covers(&self.path) {
            return None;
        }
        Some(if anchor.path == self.path {
            self.match_part(anchor)
        } else if anchor.glob().is_some() {
            Specificity::Glob(Reverse(anchor.path.len()))
        } else {
            Specificity::Folder(Reverse(anchor.path.len()))
        })
    }

    fn match_part(&self, anchor: &Anchor) -> Specificity {
        let is_in_view = match (&self.part, &anchor.lines, &anchor.symbol) {
            (_, None, None) => return Specificity::File,
            (None, ..) => true,
            (Some(part), Some(lines), _) => {
                part.lines.start() <= lines.end() && lines.start() <= part.lines.end()
            }
            (Some(part), _, Some(symbol)) => {
                let name = symbol.rsplit(['.', ':']).next().unwrap_or_default();
                let mut words = part
                    .text
                    .split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
                words.any(|word| word == name)
            }
        };
        if is_in_view {
            Specificity::PartInView
        } else {
            Specificity::PartOutOfView
        }
    }
}

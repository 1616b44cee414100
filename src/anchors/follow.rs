//! Following an anchor's code: in its file, through renames, and into other files.

use std::ops::RangeInclusive;

use super::content::{FileContent, FileVersion};
use super::files::ProjectFiles;
use super::fingerprint::Fingerprint;
use super::renames::{KnownRenames, MIN_SIMILARITY, Renames, name_of, similarity};
use super::repository::{HEAD, Repository};
use super::sought::{OldVersion, Sought, lines_of_symbol, text_on};
use super::state::{AnchorState, Staleness};
use crate::model::Anchor;
use crate::syntax::{Language, last_name};

/// How many changed files are read for code that moved, and how many of those are parsed.
const MAX_READ: usize = 2_000;
const MAX_PARSED: usize = 100;

pub struct Outcome {
    pub state: AnchorState,
    /// The code was not found, so a change to any other file might bring it back.
    pub is_lost: bool,
    /// What git's old content has added to a hash of the first release.
    pub completion: Option<Fingerprint>,
}

pub struct Follower {
    pub files: ProjectFiles,
    pub repository: Repository,
    pub renames: KnownRenames,
}

impl Follower {
    /// Looks in the anchor's own file, and where its code was last seen. It runs no git.
    pub fn look_nearby(&self, sought: &Sought, last_seen: Option<&str>) -> Outcome {
        let anchor = &sought.anchor;
        let mut outcome = self.look_at(sought, &anchor.path);
        if let Some(path) = last_seen.filter(|path| *path != anchor.path)
            && outcome.is_lost
        {
            let there = self.look_at(sought, path);
            if !there.is_lost || there.state.staleness < outcome.state.staleness {
                outcome = there;
            }
        }
        outcome
    }

    /// Judges the anchor by one file alone.
    fn look_at(&self, sought: &Sought, path: &str) -> Outcome {
        let anchor = &sought.anchor;
        let outcome = |present, staleness, is_lost| Outcome {
            state: AnchorState::new(anchor, present, staleness),
            is_lost,
            completion: None,
        };
        let content = self.files.content(path);
        if let Some(present) = sought.find_at(path, &content) {
            return outcome(present, None, false);
        }
        let changed = Some(Staleness::Changed);
        let has_hash = !sought.fingerprints.is_empty();
        match (&*content, &anchor.symbol) {
            (FileContent::Folder | FileContent::Unreadable, _) => {
                outcome(sought.placed(path, None), changed, false)
            }
            (FileContent::File(file), Some(name)) if lines_of_symbol(file, name).is_some() => {
                outcome(sought.placed(path, None), changed, false)
            }
            (FileContent::File(file), None) if has_hash => {
                let mut fingerprints = sought.fingerprints.iter();
                let lines = fingerprints.find_map(|one| one.find_rewritten(file));
                let may_gain_tolerance = sought.is_incomplete() && file.language.is_some();
                let is_lost = may_gain_tolerance || !sought.is_whole();
                outcome(sought.placed(path, lines), changed, is_lost)
            }
            _ => outcome(anchor.clone(), Some(Staleness::Missing), true),
        }
    }

    /// Asks git for the file's new name, its old content, and the files that the code may be in.
    pub fn look_everywhere(&self, sought: &Sought) -> Outcome {
        let anchor = &sought.anchor;
        let renamed = self.renamed(sought);
        let path = renamed.as_deref().unwrap_or(&anchor.path);
        let mut outcome = self.look_at(sought, path);
        let is_searchable = !sought.fingerprints.is_empty() || anchor.symbol.is_some();
        if !outcome.is_lost || !is_searchable {
            return outcome;
        }

        let old = sought.old_version(&self.repository);
        let mut sought = sought.clone();
        let completion = old.as_ref().and_then(|old| sought.completion(old));
        if let Some(completion) = &completion {
            sought.fingerprints.push(completion.clone());
            outcome = self.look_at(&sought, path);
        }
        let is_there = sought.is_whole() && self.files.has(path);
        if outcome.is_lost && is_there {
            // With no old content in git, a fetch or a commit may yet bring it.
            outcome.is_lost = old.is_none();
        } else if outcome.is_lost
            && let Some(state) = self.look_for_move(&sought, path, old.as_ref())
        {
            // Lines that changed cannot be told again without git.
            outcome.is_lost = state.staleness.is_some() && anchor.symbol.is_none();
            outcome.state = state;
        }
        Outcome {
            completion,
            ..outcome
        }
    }

    /// Returns the present path of the anchor's file or folder, if it was renamed.
    fn renamed(&self, sought: &Sought) -> Option<String> {
        let path = &sought.anchor.path;
        if self.files.has(path) {
            return None;
        }
        let is_same = |file: &FileVersion| sought.find_untouched(file).is_some();
        self.renames(sought).follow(path, is_same)
    }

    /// A glob says which files an entry is about, and nothing of what they hold. So it is never
    /// stale, but it follows its folder.
    pub fn follow_glob(&self, sought: &Sought, folder: &str) -> Outcome {
        let anchor = &sought.anchor;
        let renamed = self.renames(sought).follow(folder, |_| false);
        let present = match &renamed {
            Some(new) => Anchor::whole(&anchor.path.replacen(folder, new, 1)),
            None => anchor.clone(),
        };
        Outcome {
            state: AnchorState::new(anchor, present, None),
            is_lost: renamed.is_none(),
            completion: None,
        }
    }

    fn renames(&self, sought: &Sought) -> Renames<'_> {
        Renames {
            files: &self.files,
            repository: &self.repository,
            known: &self.renames,
            since: sought.renames_count_since(),
        }
    }

    /// Looks for code that is no longer at `path` in the files that have changed since.
    fn look_for_move(
        &self,
        sought: &Sought,
        path: &str,
        old: Option<&OldVersion>,
    ) -> Option<AnchorState> {
        let anchor = &sought.anchor;
        let name = match (&anchor.symbol, &anchor.lines) {
            (None, Some(_)) => old.and_then(OldVersion::symbol_name),
            (symbol, _) => symbol.clone(),
        };
        let changed_at = |path, lines| {
            let present = sought.placed(path, Some(lines));
            AnchorState::new(anchor, present, Some(Staleness::Changed))
        };
        // A function that is still there has changed, whatever copies there are of it.
        if let Some(lines) = name
            .as_ref()
            .and_then(|name| self.definition_at(path, name))
        {
            return Some(changed_at(path, lines));
        }
        let mut sought = sought.clone();
        if sought.fingerprints.is_empty() {
            sought
                .fingerprints
                .push(Fingerprint::of(anchor, &old?.file)?);
        }
        let base = match (old, sought.time) {
            (Some(old), _) => Some(old.revision.clone()),
            (None, Some(time)) => self.repository.revision_before(time),
            (None, None) => Some(HEAD.into()),
        };
        let old_text = old.map(|old| text_on(&old.file, &old.lines));
        let word = name.as_deref().map(last_name);
        let word = word.or_else(|| longest_word(old?, old_text.as_deref()?));
        let candidates = self.candidates(&sought, path, base.as_deref(), word);
        let earlier = |path| self.repository.file_at(base.as_deref()?, path);

        let is_distinctive =
            name.is_some() || sought.fingerprints.iter().any(Fingerprint::is_distinctive);
        for candidate in &candidates {
            if (is_distinctive || name_of(candidate) == name_of(path))
                && let Some(present) = sought.find_at(candidate, &self.files.content(candidate))
                // A copy that was there before is other code.
                && earlier(candidate).is_none_or(|file| sought.find_in(&file).is_none())
            {
                return Some(AnchorState::new(anchor, present, None));
            }
        }
        let (name, old_text) = (name.as_ref()?, old_text.as_ref()?);
        for candidate in &candidates {
            if let Some(lines) = self.definition_at(candidate, name)
                && let Some(file) = self.files.content(candidate).file()
                && similarity(old_text, &text_on(file, &lines)) >= MIN_SIMILARITY
                && earlier(candidate).is_none_or(|file| lines_of_symbol(&file, name).is_none())
            {
                return Some(changed_at(candidate, lines));
            }
        }
        None
    }

    fn definition_at(&self, path: &str, name: &str) -> Option<RangeInclusive<usize>> {
        let content = self.files.content(path);
        let symbols = content.file()?.code()?.outline.symbols_named(name);
        let symbol = symbols.first()?;
        // A prototype is what a function leaves behind when it moves.
        (!symbol.is_minor()).then(|| symbol.lines())
    }

    /// Returns the changed files of the anchor's language that have `word`, the nearest first.
    fn candidates(
        &self,
        sought: &Sought,
        path: &str,
        base: Option<&str>,
        word: Option<&str>,
    ) -> Vec<String> {
        let changed = self.repository.changed_since(base);
        let is_alike = |other: &&String| can_move_between(&sought.anchor.path, other);
        let mut alike: Vec<&String> = changed.iter().filter(is_alike).collect();
        alike.sort_by_cached_key(|other| {
            let steps = path.split('/').zip(other.split('/'));
            let shared = steps.take_while(|(one, other)| one == other).count();
            (name_of(other) != name_of(path), usize::MAX - shared)
        });
        let has_word = |other: &&String| {
            let content = self.files.content(other);
            let has = |file: &FileVersion| word.is_none_or(|word| file.text().contains(word));
            *other != path && content.file().is_some_and(has)
        };
        let read = alike.into_iter().take(MAX_READ);
        read.filter(has_word).take(MAX_PARSED).cloned().collect()
    }
}

pub fn can_move_between(one: &str, other: &str) -> bool {
    let extension = |path| std::path::Path::new(path).extension();
    match (Language::of(one), Language::of(other)) {
        (Some(one), Some(other)) => one.is_akin_to(other),
        _ => extension(one) == extension(other),
    }
}

/// Returns the longest word of the old code that is in no comment, and so must be in any copy.
fn longest_word<'a>(old: &OldVersion, text: &'a str) -> Option<&'a str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let Some(code) = old.file.code() else {
        return words.max_by_key(|word| word.len());
    };
    let tokens = &code.outline.tokens[code.outline.tokens_on(&old.lines)?];
    let mut words: Vec<&str> = words.collect();
    words.sort_by_key(|word| word.len());
    let is_token = |word: &&str| tokens.iter().any(|token| token.is(word));
    words.into_iter().rev().take(MAX_PARSED).find(is_token)
}

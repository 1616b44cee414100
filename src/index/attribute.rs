//! The values, other than words, that entries are looked up by.

use std::path::{Path, PathBuf};

use crate::format::links::{link_names, links_in};
use crate::model::field::{COMMANDS, ERRORS, FILES, GOAL, HYPOTHESIS};
use crate::model::{Anchor, Entry, Id, Kind};
use crate::triggers::{CommandTrigger, ErrorTrigger, Guard, required_literals};

/// A guard is filed by the program of each command, by each file that it keeps from changing, and
/// by the literal text that each of its patterns needs.
pub(super) const GUARD_COMMAND: &str = "guard-command";
pub(super) const GUARD_FILE: &str = "guard-file";
pub(super) const GUARD_ADDS: &str = "guard-adds";

/// How many of the folders above an anchor it is found by. Each costs a row with its whole path.
const MAX_FOLDERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub(super) name: &'static str,
    pub(super) value: String,
}

impl Attribute {
    pub(super) fn new(name: &'static str, value: impl ToString) -> Self {
        Self {
            name,
            value: value.to_string(),
        }
    }

    /// Letter case and a leading `#` do not count. Returns `None` for a blank tag.
    pub fn tag(tag: &str) -> Option<Self> {
        let key = tag.trim().trim_start_matches('#').to_lowercase();
        (!key.is_empty()).then(|| Self::new("tag", key))
    }

    /// `key` is a memory's [`Entry::topic_key`].
    pub fn topic(key: &str) -> Self {
        Self::new("topic", key)
    }

    pub fn applies_always() -> Self {
        Self::new("always", "")
    }

    pub fn replaces(id: Id) -> Self {
        Self::new("replaces", id)
    }

    /// Every memory that was moved out of the project has it.
    pub fn moved() -> Self {
        Self::new("moved", "")
    }

    /// Every entry with a link has it.
    pub fn has_links() -> Self {
        Self::new("links", "")
    }

    /// An entry has it if one of its links may mean this id, name or topic.
    pub fn links_to(key: &str) -> Self {
        Self::new("link", key)
    }

    /// `key` is one of an entry's [`link_names`].
    pub fn named(key: &str) -> Self {
        Self::new("name", key)
    }

    /// Every guard has it.
    pub fn guard() -> Self {
        Self::new("guard", "")
    }

    pub fn goal(id: Id) -> Self {
        Self::new("goal", id)
    }

    pub fn hypothesis(id: Id) -> Self {
        Self::new("hypothesis", id)
    }

    /// An entry has it if it is anchored to exactly this path.
    pub fn anchored_at(path: &Path) -> Self {
        Self::new("at", plain_path(path))
    }

    /// An entry has it if it is anchored to something within this folder.
    pub fn anchored_below(folder: &Path) -> Self {
        Self::new("below", plain_path(folder))
    }

    /// Some values must be tried one by one, as a glob must. Each is filed under a `head` that all
    /// its matches lead to, so that few are tried.
    fn under_head(name: &'static str, head: &str, pattern: &str) -> Self {
        Self::new(name, format!("{head}\t{pattern}"))
    }

    /// Returns what follows the head.
    pub(super) fn pattern(&self) -> &str {
        self.value
            .split_once('\t')
            .map_or("", |(_, pattern)| pattern)
    }

    fn of_guard(guard: &Guard) -> Vec<Self> {
        let mut all = vec![Self::guard()];
        for trigger in guard
            .commands
            .iter()
            .filter_map(|text| CommandTrigger::parse(text).ok())
        {
            all.push(Self::new(GUARD_COMMAND, trigger.program));
        }
        for file in guard.frozen_files() {
            all.push(Self::new(GUARD_FILE, &file.path));
        }
        for literal in guard
            .adds
            .iter()
            .flat_map(|pattern| required_literals(pattern))
        {
            all.push(Self::new(GUARD_ADDS, literal));
        }
        all
    }

    pub(super) fn all_of(entry: &Entry) -> Vec<Self> {
        let mut all = Guard::of(entry)
            .as_ref()
            .map(Self::of_guard)
            .unwrap_or_default();
        for tag in entry.filter_tags() {
            all.extend(Self::tag(&tag));
        }
        for file in entry.get(FILES).unwrap_or_default() {
            let anchor = Anchor::parse(&file);
            let path = Path::new(&anchor.path);
            all.push(Self::anchored_at(path));
            all.extend(
                path.ancestors()
                    .skip(1)
                    .take(MAX_FOLDERS)
                    .map(Self::anchored_below),
            );
            if let Some(glob) = anchor.glob() {
                all.push(Self::under_head("glob", glob.folder(), glob.as_str()));
            }
        }
        for text in entry.get(COMMANDS).unwrap_or_default() {
            if let Ok(trigger) = CommandTrigger::parse(&text) {
                all.push(Self::under_head("command", &trigger.program, &text));
            }
        }
        for text in entry.get(ERRORS).unwrap_or_default() {
            if let Ok(trigger) = ErrorTrigger::parse(&text) {
                all.push(Self::under_head("error", trigger.head(), &text));
            }
        }
        all.extend(link_names(entry).iter().map(|name| Self::named(name)));
        for link in links_in(&entry.text) {
            all.push(Self::has_links());
            all.extend(link.id.map(|id| Self::links_to(&id.to_string())));
            all.extend(link.keys.iter().map(|key| Self::links_to(key)));
        }
        if let Some(goal) = entry.get(GOAL) {
            all.push(Self::goal(goal));
        }
        if let Some(hypothesis) = entry.get(HYPOTHESIS) {
            all.push(Self::hypothesis(hypothesis));
        }
        if entry.applies_always() {
            all.push(Self::applies_always());
        }
        if entry.kind == Kind::Memory {
            if let Some(key) = entry.topic_key() {
                all.push(Self::topic(&key));
            }
            all.extend(entry.replaced_ids().into_iter().map(Self::replaces));
            if let Some(former_id) = entry.moved_from() {
                all.extend([Self::moved(), Self::replaces(former_id)]);
            }
        }
        all
    }
}

/// Spells a path without repeated slashes or `.` steps.
fn plain_path(path: &Path) -> String {
    path.components()
        .collect::<PathBuf>()
        .to_string_lossy()
        .into_owned()
}

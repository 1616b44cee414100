//! Setting the fields that say when an entry matters, other than its `files`, and what it guards.

use std::collections::HashSet;
use std::sync::Arc;

use crate::guards;
use crate::model::field::{ADDS, COMMANDS, ERRORS, EXAMPLES, Field, GUARD};
use crate::model::{Entry, Error, Examples, GuardMode, Result, clean_text};
use crate::triggers::{flaws_of, without_colours};
use crate::workspace::Call;

type ListField = Field<Vec<String>>;

/// What a caller gives. `None` leaves a field as it is, and an empty list removes it.
#[derive(Default)]
pub struct TriggerFields {
    pub commands: Option<Vec<String>>,
    pub errors: Option<Vec<String>>,
    pub guard: Option<GuardMode>,
    pub adds: Option<Vec<String>>,
    pub examples: Option<Examples>,
}

impl TriggerFields {
    fn lists(&self) -> [(ListField, Option<&[String]>); 2] {
        [
            (COMMANDS, self.commands.as_deref()),
            (ERRORS, self.errors.as_deref()),
        ]
    }

    pub fn given_keys(&self) -> Vec<&'static str> {
        let fields = [
            (COMMANDS.key, self.commands.is_some()),
            (ERRORS.key, self.errors.is_some()),
            (GUARD.key, self.guard.is_some()),
            (ADDS.key, self.adds.is_some()),
            (EXAMPLES.key, self.examples.is_some()),
        ];
        fields
            .into_iter()
            .filter_map(|(key, is_given)| is_given.then_some(key))
            .collect()
    }

    pub(super) fn set_on(&self, mut entry: Entry) -> Entry {
        for (field, given) in self.lists() {
            if let Some(items) = given {
                entry = entry.with(field, cleaned(items));
            }
        }
        if let Some(patterns) = &self.adds {
            // Blank space counts in a pattern.
            let patterns = patterns.iter().filter(|pattern| !pattern.is_empty());
            entry = entry.with(ADDS, patterns.cloned().collect::<Vec<_>>());
        }
        if let Some(examples) = &self.examples {
            entry = entry.with(
                EXAMPLES,
                Some(examples.clone()).filter(|all| !all.is_empty()),
            );
        }
        match self.guard {
            Some(mode) => entry.with(GUARD, mode),
            None => entry,
        }
    }

    /// Refuses a given trigger that could never fire, and a guard that fails its examples. A flaw
    /// that a person typed does not stand in the way of a change to something else.
    pub(super) fn check(&self, entry: &Entry, has_new_files: bool) -> Result<()> {
        let given = self.given_keys();
        let is_guard_changed = entry.guard_mode().is_some() && (has_new_files || !given.is_empty());
        if self.examples.is_some() && entry.get(EXAMPLES).is_some() && entry.guard_mode().is_none()
        {
            return Err(Error::invalid("`examples` test a guard. Give `guard` too."));
        }
        match flaws_of(entry)
            .iter()
            .find(|flaw| is_guard_changed || given.contains(&flaw.key))
        {
            Some(flaw) => Err(Error::invalid(format!("{}.", flaw.message()))),
            None => Ok(()),
        }
    }

    /// Takes what is not given from the memories that `memory` replaces. The new fact may be the
    /// opposite of the old, so it is a guard only if the caller says so.
    pub(super) fn inherit(&self, mut memory: Entry, replaced: &[Arc<Entry>]) -> Entry {
        for (field, given) in self.lists() {
            if given.is_none() {
                let lists = replaced.iter().filter_map(|old| old.get(field));
                memory = memory.with(field, cleaned(&lists.flatten().collect::<Vec<_>>()));
            }
        }
        if memory.guard_mode().is_some() && self.adds.is_none() {
            let patterns = replaced.iter().filter_map(|old| old.get(ADDS)).flatten();
            memory = memory.with(ADDS, patterns.collect::<Vec<_>>());
        }
        memory
    }
}

/// Approves a guard that a person has just stored, and warns of one that is broad.
pub(super) fn follow_up_on_guard(call: &Call, stored: &Entry) {
    // The entry is stored by now, so a failure here must not fail the call.
    if let Err(problem) = guards::approve(call, stored) {
        call.warn(format!(
            "The guard could not be approved, and acts as `once`. {problem}"
        ));
    }
    guards::warn_if_broad(call, stored);
}

/// Returns each item once, and none that is blank.
fn cleaned(items: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let items = items.iter().map(|item| clean_text(&without_colours(item)));
    items
        .filter(|item| !item.is_empty() && seen.insert(item.clone()))
        .collect()
}

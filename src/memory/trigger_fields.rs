//! Setting the fields that say when an entry matters, other than its `files`.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::field::{COMMANDS, ERRORS, Field};
use crate::model::{Entry, Error, Result, clean_text};
use crate::triggers::{flaws_of, without_colours};

/// What a caller gives. `None` leaves a field as it is, and an empty list removes it.
#[derive(Default)]
pub struct TriggerFields {
    pub commands: Option<Vec<String>>,
    pub errors: Option<Vec<String>>,
}

impl TriggerFields {
    fn lists(&self) -> [(Field<Vec<String>>, Option<&[String]>); 2] {
        [
            (COMMANDS, self.commands.as_deref()),
            (ERRORS, self.errors.as_deref()),
        ]
    }

    pub fn given_keys(&self) -> Vec<&'static str> {
        let lists = self.lists().into_iter();
        lists
            .filter_map(|(field, given)| given.map(|_| field.key))
            .collect()
    }

    /// Sets what is given, and refuses what could never fire.
    pub(super) fn set_on(&self, mut entry: Entry) -> Result<Entry> {
        for (field, given) in self.lists() {
            if let Some(items) = given {
                entry = entry.with(field, cleaned(items));
            }
        }
        let given = self.given_keys();
        match flaws_of(&entry)
            .iter()
            .find(|flaw| given.contains(&flaw.key))
        {
            Some(flaw) => Err(Error::invalid(format!("{}.", flaw.message()))),
            None => Ok(entry),
        }
    }

    /// Takes what is not given from the memories that `memory` replaces.
    pub(super) fn inherit(&self, mut memory: Entry, replaced: &[Arc<Entry>]) -> Entry {
        for (field, given) in self.lists() {
            if given.is_none() {
                let lists = replaced.iter().filter_map(|old| old.get(field));
                memory = memory.with(field, cleaned(&lists.flatten().collect::<Vec<_>>()));
            }
        }
        memory
    }
}

/// Returns each item once, and none that is blank.
fn cleaned(items: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let items = items.iter().map(|item| clean_text(&without_colours(item)));
    items
        .filter(|item| !item.is_empty() && seen.insert(item.clone()))
        .collect()
}

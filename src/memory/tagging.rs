//! Adding and removing tags, and counting those in use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::input::clean_tags;
use crate::catalog::{Catalog, Filter};
use crate::guards;
use crate::model::field::TAGS;
use crate::model::{Entry, Error, Id, Kind, Result};
use crate::workspace::Call;

/// Adds and removes tags, and leaves the others as they are, also those that another writer has
/// just added. Returns the entry as it is stored now.
pub fn tag(call: &Call, id: Id, added: &[String], removed: &[String]) -> Result<Arc<Entry>> {
    let found = Catalog::of(call).get(id, Kind::ALL)?;
    if found.kind.field_spec(TAGS.key).is_none() {
        let message = format!("{id} is of kind {}, which has no tags.", found.kind);
        return Err(Error::invalid(message));
    }
    let removed: BTreeSet<String> = clean_tags(removed).iter().map(|tag| key_of(tag)).collect();
    let (old, stored) = call.write_to(call.stores().get(found.scope())?, |txn| {
        let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
        let old_tags = old.get(TAGS).unwrap_or_default();
        let mut tags = old_tags.clone();
        for tag in clean_tags(added) {
            if !tags.iter().any(|known| key_of(known) == key_of(&tag)) {
                tags.push(tag);
            }
        }
        tags.retain(|tag| !removed.contains(&key_of(tag)));
        if tags == old_tags {
            return Ok((old.clone(), old));
        }
        let new = Entry::clone(&old).with(TAGS, tags);
        guards::protect(call, &old, Some(&new))?;
        let stored = txn.update(&old, &new, true)?;
        Ok((old, stored))
    })?;
    guards::keep_approval(call, &old, &stored);
    let old_tags = old.get(TAGS).unwrap_or_default();
    for key in removed {
        if !old_tags.iter().any(|tag| key_of(tag) == key) {
            call.warn(format!("{id} had no tag `{key}`."));
        }
    }
    Ok(stored)
}

/// Returns how many live entries have each tag, which is in lower case.
pub fn counts(call: &Call) -> Result<BTreeMap<String, usize>> {
    let mut counts = BTreeMap::new();
    for entry in Catalog::of(call).all(&Filter::default())? {
        let tags = entry.get(TAGS).unwrap_or_default();
        for key in tags.iter().map(|tag| key_of(tag)).collect::<BTreeSet<_>>() {
            *counts.entry(key).or_default() += 1;
        }
    }
    Ok(counts)
}

/// Letter case and a leading `#` do not count, as in a filter.
fn key_of(tag: &str) -> String {
    tag.trim_start_matches('#').to_lowercase()
}

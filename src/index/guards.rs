//! Finding the few guards that an action may run into, without reading the others.

use std::collections::BTreeSet;

use rusqlite::Connection;

use super::attribute::{Attribute, GUARD_ADDS, GUARD_COMMAND, GUARD_FILE};
use super::attribute_table::{keys_with, values_of};
use super::error::IndexResult;
use crate::model::Anchor;
use crate::triggers::ToolAction;

pub(super) fn keys_near(db: &Connection, action: &ToolAction) -> IndexResult<Vec<i64>> {
    let mut near = Vec::new();
    for command in &action.commands {
        near.push(Attribute::new(GUARD_COMMAND, &command.program));
    }
    if !action.changes.is_empty() {
        for path in values_of(db, GUARD_FILE)? {
            let anchor = Anchor::whole(&path);
            if action.changes.iter().any(|edit| edit.changes(&anchor)) {
                near.push(Attribute::new(GUARD_FILE, path));
            }
        }
    }
    for moved in action.changes.iter().flat_map(|edit| &edit.moves) {
        near.push(Attribute::new(GUARD_FILE, &moved.stored.path));
    }
    let added = action.added_text();
    if !added.is_empty() {
        for literal in values_of(db, GUARD_ADDS)? {
            if added.contains(&literal) {
                near.push(Attribute::new(GUARD_ADDS, literal));
            }
        }
    }
    let mut keys = BTreeSet::new();
    for attribute in &near {
        keys.extend(keys_with(db, attribute)?);
    }
    Ok(keys.into_iter().collect())
}

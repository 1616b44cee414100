//! The one repair that needs no judgement.

use std::collections::HashSet;

use super::anchored::moved_item;
use super::item::ReviewItem;
use crate::anchors::relocated;
use crate::catalog::{Catalog, Filter};
use crate::guards;
use crate::model::{Id, Result, Scope};
use crate::triggers::KINDS_WITH_TRIGGERS;
use crate::workspace::Call;

/// Rewrites each anchor whose code has moved without a change, and returns the items that this
/// has cleared. An anchor whose code has changed too stays as it is, and so stays stale.
pub fn rewrite_moved_anchors(call: &Call) -> Result<Vec<ReviewItem>> {
    let live = Filter::live(&KINDS_WITH_TRIGGERS);
    let catalog = Catalog::of(call);
    let checker = catalog.checker();
    // Following takes git's time, so it is done before the lock is taken.
    let mut moved = catalog.all(&live)?;
    moved.retain(|view| moved_item(view, &checker.states(view)).is_some());

    let mut fixed = Vec::new();
    for scope in [Scope::Project, Scope::Private] {
        let of_scope = moved
            .iter()
            .filter(|view| view.location.file.scope == scope);
        let ids: HashSet<Id> = of_scope.map(|view| view.id).collect();
        if ids.is_empty() {
            continue;
        }
        let wanted = Filter {
            ids: Some(ids.into_iter().collect()),
            scope: Some(scope),
            ..live.clone()
        };
        let changes = call.write_to(call.stores().get(scope)?, |txn| {
            let mut changes = Vec::new();
            for old in Catalog::of(call).all(&wanted)? {
                let Some(item) = moved_item(&old, &checker.states(&old)) else {
                    continue;
                };
                let new = relocated(checker, &old);
                if let Err(refusal) = guards::protect(call, &old, Some(&new)) {
                    call.warn(refusal);
                    continue;
                }
                changes.push((item, old.entry.clone(), txn.update(&old, &new, true)?));
            }
            Ok(changes)
        })?;
        for (item, old, new) in changes {
            // It was in force at the new place already.
            if guards::is_approved(call, &old) {
                guards::approve(call, &new)?;
            }
            fixed.push(item);
        }
    }
    Ok(fixed)
}

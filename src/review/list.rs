//! Gathering the review.

use std::collections::{HashMap, HashSet};

use super::item::{Problem, ReviewItem};
use super::{alike, anchored, returned};
use crate::catalog::{Catalog, DeadLink, EntryView, Filter};
use crate::guards::{GuardState, is_approved, state_of};
use crate::model::{Id, Kind, Result};
use crate::triggers::{Guard, KINDS_WITH_TRIGGERS};
use crate::workspace::Call;

/// Returns the items, those that can mislead an agent most first. It changes nothing.
pub fn review(call: &Call) -> Result<Vec<ReviewItem>> {
    let catalog = Catalog::of(call);
    // Goals, tasks and the journal tell of work on their files, so those are bound to change.
    let claims = catalog.all(&Filter::live(&KINDS_WITH_TRIGGERS))?;
    let memories: Vec<&EntryView> = claims
        .iter()
        .filter(|view| view.kind == Kind::Memory)
        .collect();
    let (stale, moved) = anchored::stale_and_moved(call, catalog.checker(), &claims);
    let (contradictions, duplicates) =
        alike::contradictions_and_duplicates(call, catalog.checker(), &memories);

    let mut items = broken_files(call, &catalog)?;
    items.extend(disputes(&memories));
    items.extend(contradictions);
    items.extend(returned::returned(call, &catalog, &memories)?);
    items.extend(stale);
    items.extend(duplicates);
    items.extend(catalog.dead_links()?.into_iter().map(dead_link));
    items.extend(
        claims
            .iter()
            .filter_map(|view| unapproved_guard(call, view)),
    );
    items.extend(moved);
    leave_approved_guards_to_people(call, &claims, &mut items);
    Ok(items)
}

fn broken_files(call: &Call, catalog: &Catalog) -> Result<Vec<ReviewItem>> {
    let broken = catalog.broken_files(Kind::ALL)?.into_iter();
    let mut files: Vec<_> = broken
        .map(|file| (file.display_path, file.message))
        .collect();
    for problem in call.policy().problems() {
        let diagnostic = &problem.diagnostic;
        files.push((diagnostic.path.clone(), diagnostic.to_string()));
    }
    let fix = "Correct the file in an editor. Until then, what it holds is not served.";
    let item = |(file, message)| ReviewItem::new(Problem::BrokenFile { file, message }, [], fix);
    Ok(files.into_iter().map(item).collect())
}

/// Gives one item for all the memories that disputes link.
fn disputes(memories: &[&EntryView]) -> Vec<ReviewItem> {
    let mut rivals: HashMap<Id, Vec<Id>> = HashMap::new();
    for memory in memories {
        for rival in &memory.disputed_with {
            rivals.entry(memory.id).or_default().push(*rival);
            rivals.entry(*rival).or_default().push(memory.id);
        }
    }
    let mut disputed = memories.to_vec();
    disputed.retain(|memory| rivals.contains_key(&memory.id));
    let mut items = Vec::new();
    for memory in &disputed {
        let mut linked = HashSet::new();
        let mut pending = vec![memory.id];
        while let Some(id) = pending.pop() {
            if let Some(others) = rivals.remove(&id) {
                linked.insert(id);
                pending.extend(others);
            }
        }
        if linked.is_empty() {
            continue;
        }
        let sides = disputed.iter().filter(|side| linked.contains(&side.id));
        let fix = "They answer one question. Call forget_memory on what is wrong, or remember the \
                   right answer with all their ids in replaces.";
        items.push(ReviewItem::new(
            Problem::Dispute,
            sides.map(|side| &*side.entry),
            fix,
        ));
    }
    items
}

fn dead_link(DeadLink { from, name, fault }: DeadLink) -> ReviewItem {
    let problem = Problem::DeadLink {
        link: name,
        dead: fault,
    };
    let fix = "Call update_memory with a text that links to the right entry, or to none. If it \
               was not meant as a link, put it in backticks.";
    ReviewItem::new(problem, [&*from.entry], fix)
}

fn unapproved_guard(call: &Call, view: &EntryView) -> Option<ReviewItem> {
    if state_of(call, view)? != GuardState::Unapproved {
        return None;
    }
    let targets = Guard::of(view)?.targets();
    let fix = "It acts as `once` until a person approves it with `agi-mcp trust`. If it is not \
               meant to stop every try, call update_memory with guard: \"once\".";
    Some(ReviewItem {
        needs_person: true,
        ..ReviewItem::new(Problem::UnapprovedGuard { targets }, [&*view.entry], fix)
    })
}

/// The tools refuse to change an approved guard, so an agent should not be told to.
fn leave_approved_guards_to_people(call: &Call, claims: &[EntryView], items: &mut [ReviewItem]) {
    let approved = claims.iter().filter(|view| is_approved(call, view));
    let approved: HashSet<Id> = approved.map(|view| view.id).collect();
    for item in items {
        let is_approved = |id: &Id| approved.contains(id);
        let ids: Vec<Id> = item.entries.iter().map(|entry| entry.id).collect();
        if let Some(guard) = ids.iter().find(|id| is_approved(id)) {
            item.needs_person = ids.iter().all(is_approved);
            let by = match item.problem {
                Problem::Moved { .. } => "with `agi-mcp review --fix`",
                _ => "in its file",
            };
            item.fix +=
                &format!(" {guard} is an approved guard, which a person must change, {by}.");
        }
    }
}

//! Moving a memory between the project's store, the private one and the user's.
//!
//! No write spans two stores. So the new file is written first, and then the old one is removed.

use std::sync::Arc;

use super::link_warnings::warn_of_personal_links;
use super::revise::warn_of_rivals;
use crate::anchors;
use crate::catalog::{Catalog, EntryView, Filter};
use crate::git::Git;
use crate::guards;
use crate::model::field::{FILES, MOVED_FROM, REASON, REPLACES};
use crate::model::{Entry, Error, Id, Kind, Result, Scope, Status};
use crate::store::{HistoryEvent, Txn};
use crate::workspace::Call;

/// Returns the memory as it is stored now. One that leaves the project has another id there.
pub fn move_to(call: &Call, id: Id, scope: Scope) -> Result<Arc<Entry>> {
    let (old, copy) = find(call, id, scope)?;
    if old.scope() == scope {
        call.warn(format!("{id} was in that scope already."));
        return Ok(old.entry);
    }
    check(call, &old, scope)?;
    let backlinks = Catalog::of(call).backlinks(&old.entry)?;
    let stored = match copy {
        Some(copy) => copy,
        None => write_copy(call, &old, scope)?,
    };
    let source = call.stores().get(old.scope())?;
    if let Err(error) = call.write_to(source, |txn| remove(call, txn, &old)) {
        // The copy is taken back only while the original is sure to be there.
        if source.metadata(&old.location.file.path).is_some() {
            let target = call.stores().get(scope)?;
            call.write_to(target, |txn| txn.delete(&stored.location.file.path))?;
        }
        return Err(error);
    }
    guards::keep_approval(call, &old, &stored);
    if let Err(problem) = warn_of_consequences(call, &old, &stored, &backlinks) {
        call.warn(problem);
    }
    Ok(stored)
}

/// Returns the memory, and its copy in `scope` if a move there was cut short.
fn find(call: &Call, id: Id, scope: Scope) -> Result<(EntryView, Option<Arc<Entry>>)> {
    let catalog = Catalog::of(call);
    let mut copies = catalog.with_id(id, Kind::ALL)?;
    let original = match copies.iter().position(|view| view.scope() != scope) {
        Some(index) if copies.len() == 2 && copies[1 - index].scope() == scope => {
            copies.remove(index)
        }
        _ => {
            copies = catalog.successors(id)?;
            copies.retain(|view| view.scope() == scope && view.moved_from() == Some(id));
            catalog.get(id, Kind::ALL)?
        }
    };
    match copies.pop() {
        Some(copy) if copy.text != original.text => Err(Error::invalid(format!(
            "{} is a copy of {} that says something else. Delete one of the two files.",
            copy.file(),
            original.file()
        ))),
        copy => Ok((original, copy.map(|view| view.entry))),
    }
}

fn check(call: &Call, old: &EntryView, scope: Scope) -> Result<()> {
    let id = old.id;
    if old.kind != Kind::Memory || scope == Scope::Instance {
        return Err(Error::invalid(format!(
            "Only a memory can be moved, to the scope project, private or user. {id} is of kind {}.",
            old.kind
        )));
    }
    let successors = Catalog::of(call).successors(id)?;
    let is_copy = |view: &EntryView| view.scope() == scope && view.moved_from() == Some(id);
    if let Some(successor) = successors
        .iter()
        .find(|view| view.supersedes(old) && !is_copy(view))
    {
        let message = format!("Memory {} replaces {id}. Move that one.", successor.id);
        return Err(Error::invalid(message));
    }
    if scope == Scope::User && old.get(FILES).is_some_and(|files| !files.is_empty()) {
        return Err(anchors::user_memory_takes_no_files());
    }
    guards::protect(call, old, None)
}

/// Returns the memory with the id and the `replaces` that it is to have in `scope`.
///
/// Other branches and worktrees keep the file of a memory that leaves the project. So it takes a
/// new id and names the old one, which it gets back when it returns.
fn as_moved(call: &Call, old: &Entry, scope: Scope) -> Result<Entry> {
    let mut new = old.clone();
    let mut former_id = old.moved_from();
    if old.scope() == Scope::Project {
        new.id = call.stores().get(scope)?.unused_id();
        former_id = Some(old.id);
    }
    if scope == Scope::Project
        && let Some(id) = former_id
        && Catalog::of(call).with_id(id, Kind::ALL)?.is_empty()
    {
        new.id = id;
        former_id = None;
    }
    let (replaced, moved_from) = match scope {
        Scope::Project => (former_id, None),
        _ => (None, former_id),
    };
    let replaces: Vec<Id> = replaced.into_iter().collect();
    Ok(new.with(REPLACES, replaces).with(MOVED_FROM, moved_from))
}

/// Copies the file with its name and its comments, and changes only the keys that must differ.
fn write_copy(call: &Call, old: &Entry, scope: Scope) -> Result<Arc<Entry>> {
    let old_path = &old.location.file.path;
    let original = call.stores().get(old.scope())?.read(old_path)?;
    let original = original.ok_or_else(|| Error::changed_meanwhile(old.id))?;
    let target = call.stores().get(scope)?;
    let mut new = as_moved(call, old, scope)?;
    let path = old_path.replace(&format!("-{}.", old.id), &format!("-{}.", new.id));
    new.location.file = target.file_ref(&path);
    call.write_to(target, |txn| {
        if txn.bytes(&path)?.is_some() {
            let message = format!("{} exists. Rename one of the two files.", new.file());
            return Err(Error::invalid(message));
        }
        guards::protect_from_rival(call, &new)?;
        txn.put(&path, original.text())?;
        let copied = txn.read(&path)?;
        let copy = copied.as_ref().and_then(|file| file.entries().first());
        txn.update(
            copy.ok_or_else(|| Error::changed_meanwhile(old.id))?,
            &new,
            false,
        )
    })
}

/// Removes the original. Those that it replaced stay behind, and now say so themselves.
fn remove(call: &Call, txn: &mut Txn, old: &EntryView) -> Result<()> {
    let document = txn.read(&old.location.file.path)?;
    if !document.is_some_and(|file| file.entries().iter().any(|entry| entry.same_content(old))) {
        return Err(Error::changed_meanwhile(old.id));
    }
    let replaced = Filter {
        ids: Some(old.replaced_ids()),
        except_ids: vec![old.id],
        scope: Some(old.scope()),
        ..Filter::stored(&[Kind::Memory])
    };
    for older in Catalog::of(call).all(&replaced)? {
        if !older.is_retired() {
            let reason = "The memory that replaced it was moved to another scope".to_owned();
            let mut superseded = Entry::clone(&older).with(REASON, reason);
            superseded.set_status(Status::Superseded);
            txn.update(&older, &superseded, true)?;
        }
    }
    txn.remove(std::slice::from_ref(&old.entry), HistoryEvent::Moved, None)
}

fn warn_of_consequences(
    call: &Call,
    old: &Entry,
    stored: &Arc<Entry>,
    backlinks: &[EntryView],
) -> Result<()> {
    if old.scope() == Scope::Project && !Git::at(call.root()).commits_of(old.file(), 1).is_empty() {
        call.warn("It was committed, so git's history and other clones still hold it.");
    }
    let kept = Catalog::of(call).backlinks(stored)?;
    for source in backlinks {
        if !kept.iter().any(|other| other.id == source.id) {
            call.warn(format!(
                "The link to it from {} no longer leads there.",
                source.id
            ));
        }
    }
    warn_of_personal_links(call, stored);
    warn_of_rivals(call, stored)
}

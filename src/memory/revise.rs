//! Changing and forgetting an entry of any kind.

use std::sync::Arc;

use super::{Project, Standing, anchors, clean_tags, journal, memories, notepad, required_text};
use crate::model::field::{
    FILES, GOAL, PRIORITY, REASON, REPLACES, Rank, STATUS, TAGS, TOPIC, URGENCY,
};
use crate::model::{Code, Entry, Error, Id, Kind, Result, Scope, Status, Urgency};
use crate::store::{Event, GRAPH_KEY, GRAPHS, Kept, Store};

#[derive(Clone, Copy, Debug)]
pub enum Priority {
    Rank(Rank),
    Urgency(Urgency),
}

/// What is `None` stays as it is.
#[derive(Default)]
pub struct Change {
    pub text: Option<String>,
    pub status: Option<Status>,
    pub priority: Option<Priority>,
    pub topic: Option<String>,
    pub tags: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    /// The entry was checked against its files as they are now.
    pub is_verified: bool,
}

pub fn update(project: &Project, id: Id, change: &Change) -> Result<Arc<Entry>> {
    let scope = project.find(id, Kind::ALL)?.location.file.scope;
    let stored = project.write_to(project.store_of(scope)?, |txn| {
        let old = project.find(id, Kind::ALL)?;
        let new = changed(project, &old, change)?;
        if new.same_content(&old) { Ok(old) } else { txn.update(&old, &new, true) }
    })?;
    if stored.kind == Kind::Memory && Standing::of(project).is_live(&stored) {
        for rival in memories::holders_of_topic(project, &stored, scope) {
            project
                .warn(format!("Memory {rival} has the same topic. Forget one, or replace both."));
        }
    }
    Ok(stored)
}

fn changed(project: &Project, old: &Entry, change: &Change) -> Result<Entry> {
    let kind = old.kind;
    let given = [
        (STATUS.key, change.status.is_some()),
        (PRIORITY.key, change.priority.is_some()),
        (TOPIC.key, change.topic.is_some()),
        (TAGS.key, change.tags.is_some()),
        (FILES.key, change.files.is_some() || change.is_verified),
    ];
    if let Some((key, _)) =
        given.iter().find(|(key, is_given)| *is_given && kind.spec(key).is_none())
    {
        return Err(Error::invalid(format!("{} is of kind {kind}, which has no {key}.", old.id)));
    }
    let mut new = old.clone();
    if let Some(text) = &change.text {
        new.text = required_text("text", text)?;
        if kind == Kind::Priority {
            notepad::check_priority_length(&new.text)?;
        }
    }
    if let Some(status) = change.status {
        check_status(project, old, status)?;
        new.fields.set(STATUS, Some(status));
        if status == Status::Active {
            new.fields.set(REASON, None);
        }
    }
    match (change.priority, kind) {
        (Some(Priority::Rank(rank)), Kind::Goal) => new.fields.set(PRIORITY, Some(rank)),
        (Some(Priority::Urgency(it)), Kind::Directive) => new.fields.set(URGENCY, Some(it)),
        (Some(Priority::Rank(Rank(rank))), _) => {
            new.fields.set(URGENCY, Some(if rank > 5 { Urgency::High } else { Urgency::Normal }));
        }
        (Some(Priority::Urgency(_)), _) => return Err(journal::priority_out_of_range()),
        (None, _) => {}
    }
    change.topic.iter().for_each(|topic| new.fields.set(TOPIC, Some(topic.clone())));
    change.tags.iter().for_each(|tags| new.fields.set(TAGS, Some(clean_tags(tags))));
    match &change.files {
        Some(files) => anchors::anchored(project, new, files),
        None if change.is_verified => anchors::verified(project, new),
        None => Ok(new),
    }
}

fn check_status(project: &Project, entry: &Entry, status: Status) -> Result<()> {
    let allowed: &[Status] = match entry.kind {
        Kind::Goal => &[Status::Active, Status::Completed, Status::Abandoned],
        Kind::Memory => &[Status::Active, Status::Retracted],
        // Only doing its steps completes a run.
        _ => &[Status::Abandoned],
    };
    if !allowed.contains(&status) {
        let names: Vec<_> = allowed.iter().map(|status| status.name()).collect();
        return Err(Error::invalid(format!(
            "A {}'s status can be set to: {}.",
            entry.kind,
            names.join(", ")
        )));
    }
    let may_be_superseded = entry.kind == Kind::Memory && status == Status::Active;
    match may_be_superseded.then(|| Standing::of(project).replaced_by(entry.id)).flatten() {
        Some(successor) => Err(Error::invalid(format!(
            "Memory {successor} replaces this one. To go back, remember it again with replaces: [{successor}]."
        ))),
        None => Ok(()),
    }
}

/// A memory stays as retracted, so that it survives merges and warns whoever learns it again.
/// Any other entry moves to history.
pub fn forget(project: &Project, id: Id, reason: Option<&str>) -> Result<Arc<Entry>> {
    let scope = project.find(id, Kind::ALL)?.location.file.scope;
    project.write_to(project.store_of(scope)?, |txn| {
        let old = project.find(id, Kind::ALL)?;
        if old.kind != Kind::Memory {
            txn.remove(&with_scaffolding(project, &old), Event::Forgotten, reason)?;
            return Ok(old);
        }
        let reason = reason.map(String::from).or_else(|| old.get(REASON));
        txn.update(
            &old,
            &Entry::clone(&old).with(STATUS, Status::Retracted).with(REASON, reason),
            true,
        )
    })
}

/// Removes every version of an entry, from the files and from history. Gives the file that held it.
pub fn purge(project: &Project, id: Id) -> Result<String> {
    let (entry, file) = match project.find(id, Kind::ALL) {
        Ok(entry) => {
            project.write_to(project.store_of(entry.location.file.scope)?, |txn| {
                let old = project.find(id, Kind::ALL)?;
                txn.purge(&with_scaffolding(project, &old), &old)?;
                // What it replaced must not come back to life.
                old.get(REPLACES).filter(|_| old.kind == Kind::Memory).into_iter().try_for_each(
                    |replaces| {
                        let stub = Entry {
                            id,
                            time: old.time,
                            ..Entry::undated(Kind::Memory, "(purged)")
                        };
                        txn.add_again(
                            &stub.with(STATUS, Status::Retracted).with(REPLACES, replaces),
                        )
                        .map(drop)
                    },
                )
            })?;
            (Entry::clone(&entry), entry.file().to_owned())
        }
        Err(missing) if missing.code == Code::NotFound => {
            let (store, entry) = in_history(project, id)?.ok_or(missing)?;
            project.write_to(store, |txn| txn.purge(&[], &entry))?;
            (entry, store.shown("local/history.jsonl"))
        }
        Err(other) => return Err(other),
    };
    drop_graphs_citing(project, id)?;
    let contents = project.contents(Kind::ALL);
    let holds_it = |other: &Entry| {
        let mut values = other.fields.iter().filter_map(|(_, value)| value.as_str());
        other.id != id
            && (other.text.contains(&entry.text) || values.any(|it| it.contains(&entry.text)))
    };
    for other in contents.entries().filter(|other| holds_it(other)) {
        project.warn(format!("Entry {} at {} holds the same text.", other.id, other.place()));
    }
    project.warn("If it was ever committed, git's history and other clones still hold it.");
    Ok(file)
}

/// A saved graph quotes the entries that it cites. Asking its session again draws it anew.
fn drop_graphs_citing(project: &Project, id: Id) -> Result<()> {
    let store = project.journal_store();
    project.write_to(store, |txn| {
        for path in store.paths(GRAPHS)? {
            match txn.read(&path).ok().flatten().filter(|it| it.text().contains(&id.to_string())) {
                Some(saved) if path.ends_with(".json") => {
                    let mut session = saved.json()?;
                    session.shift_remove(GRAPH_KEY);
                    txn.set_json(&path, &session)?;
                }
                Some(_) => _ = txn.delete(&path)?,
                None => {}
            }
        }
        Ok(())
    })
}

fn in_history(project: &Project, id: Id) -> Result<Option<(&Store, Entry)>> {
    for store in [Scope::Project, Scope::User, Scope::Instance]
        .into_iter()
        .flat_map(|it| project.store_of(it))
    {
        for record in store.history()? {
            if let Kept::Entry(entry) = record.kept
                && entry.id == id
            {
                return Ok(Some((store, entry)));
            }
        }
    }
    Ok(None)
}

/// A goal's scaffolding repeats its text and means nothing without it.
fn with_scaffolding(project: &Project, entry: &Arc<Entry>) -> Vec<Arc<Entry>> {
    let mut entries = vec![entry.clone()];
    if entry.kind == Kind::Goal {
        let is_its = |it: &&Arc<Entry>| {
            journal::is_scaffolding(it)
                && it.get(GOAL) == Some(entry.id)
                && it.location.file.scope == entry.location.file.scope
        };
        entries.extend(project.contents(&[Kind::Observation]).entries().filter(is_its).cloned());
    }
    entries
}

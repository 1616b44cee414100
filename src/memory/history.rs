//! What history holds that the files no longer do, and bringing it back.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Contents, notepad};
use crate::model::{Entry, Error, Id, Kind, Result, Storage};
use crate::store::{HistoryEvent, PROJECT_MEMORY, Record, RecordBody, Store, Txn};
use crate::workspace::Call;

pub struct Restorable {
    /// The entry's id. An older version of an entry that is listed already has one of its own.
    pub id: Id,
    pub record: Record,
    pub store: Arc<Store>,
}

/// Newest first.
pub fn list(call: &Call) -> Result<Vec<Restorable>> {
    let mut gone = Vec::new();
    for store in [Some(call.store()), call.stores().user()]
        .into_iter()
        .flatten()
    {
        gone.extend(gone_from(call, store)?);
    }
    gone.sort_by_key(|gone| std::cmp::Reverse(gone.record.at));
    Ok(gone)
}

fn gone_from(call: &Call, store: &Arc<Store>) -> Result<Vec<Restorable>> {
    let mut records = store.history()?;
    records.reverse();
    let kinds = records.iter().filter_map(|record| match &record.kept {
        RecordBody::Entry(entry) => Some(entry.kind),
        RecordBody::Keys(_) => None,
    });
    let contents = Contents::of(store, &Vec::from_iter(kinds.collect::<HashSet<_>>()));
    contents.problems().for_each(|problem| call.warn(problem));
    drop_moot_additions(&mut records, &contents);
    let broken: HashSet<&str> = contents.problems().map(|problem| &*problem.path).collect();
    let mut live: HashMap<&str, Vec<&Entry>> = HashMap::new();
    contents
        .entries()
        .for_each(|entry| live.entry(&entry.text).or_default().push(entry));
    let (mut objects, mut sections) = (HashMap::new(), HashSet::new());

    let (mut versions, mut ids, mut gone) = (HashSet::new(), HashSet::new(), Vec::new());
    for mut record in records {
        let (is_there, version) = match &mut record.kept {
            RecordBody::Entry(old) => {
                // A hand-typed entry's id changes when its file is renamed.
                let is_same = |it: &&Entry| {
                    it.fields == old.fields && (it.id == old.id || it.same_content(old))
                };
                let fields = serde_json::to_string(&old.fields).unwrap_or_default();
                let is_there = live
                    .get(&*old.text)
                    .is_some_and(|same| same.iter().any(is_same));
                (
                    is_there,
                    Id::derive(&[&old.id.to_string(), &old.text, &fields]),
                )
            }
            RecordBody::Keys(old) => {
                let now = objects
                    .entry(record.path.clone())
                    .or_insert_with(|| object(store, &record.path));
                let is_gone = |key: &String, it: &Value| {
                    now.as_ref().is_some_and(|now| now.get(key) != Some(it))
                };
                // A state is one value. Sections come and go singly, and a later record may have one.
                if record.path == PROJECT_MEMORY {
                    old.retain(|key, it| {
                        is_gone(key, it) && sections.insert((key.clone(), it.clone()))
                    });
                }
                (!old.iter().any(|(key, it)| is_gone(key, it)), record.id())
            }
        };
        if !is_there
            && !broken.contains(&*store.display_path(&record.path))
            && versions.insert(version)
        {
            let id = if ids.insert(record.id()) {
                record.id()
            } else {
                version
            };
            gone.push(Restorable {
                id,
                record,
                store: store.clone(),
            });
        }
    }
    Ok(gone)
}

/// Outside the shared files, an addition is kept only against a stale save. That leaves the file in
/// place, unlike a switch of branch; and a task's later step holds all the earlier ones.
fn drop_moot_additions(newest_first: &mut Vec<Record>, contents: &Contents) {
    let files: HashSet<&str> = contents
        .entries()
        .map(|it| &*it.location.file.path)
        .collect();
    let mut tasks = HashSet::new();
    newest_first.retain(|record| match (&record.kept, record.event) {
        (RecordBody::Entry(entry), HistoryEvent::Added) => match entry.kind.storage() {
            Storage::Notepad(_) | Storage::List { .. } => true,
            Storage::Folder(_) | Storage::Journal => {
                files.contains(&*record.path)
                    && (entry.kind != Kind::Task || tasks.insert(entry.id))
            }
        },
        _ => true,
    });
}

/// `None` if the file cannot be understood, so that nobody knows what is gone from it.
fn object(store: &Store, path: &str) -> Option<Map<String, Value>> {
    store
        .read(path)
        .ok()?
        .map_or_else(|| Some(Map::new()), |document| document.json().ok())
}

/// Brings back what `id` names in history, and gives the file that it is now in. Whatever that
/// displaces goes to history in turn.
pub fn restore(call: &Call, id: Id) -> Result<String> {
    let Some(Restorable { record, store, .. }) = list(call)?.into_iter().find(|it| it.id == id)
    else {
        return Err(Error::not_found(format!(
            "History holds nothing with id {id} that is missing from the files. \
             `agi-mcp history` lists what can be restored."
        )));
    };
    match record.kept {
        RecordBody::Entry(entry) => restore_entry(call, &store, &record.path, entry),
        RecordBody::Keys(keys) => {
            call.write_to(&store, |txn| restore_keys(txn, &record.path, &keys))?;
            Ok(store.display_path(&record.path))
        }
    }
}

fn restore_entry(call: &Call, store: &Store, path: &str, mut entry: Entry) -> Result<String> {
    let has_expired =
        notepad::is_older(&entry, notepad::expiry(call.policy().config_or_defaults()));
    if has_expired {
        entry.kind = Kind::Manual;
        call.warn("As Working Memory it would expire again at once, so it is now in MANUAL.");
    }
    let stored = call.write_to(store, |txn| {
        let contents = Contents::of(store, &[entry.kind]);
        let is_later_version = |it: &&Arc<Entry>| it.id == entry.id && it.kind == entry.kind;
        let is_free = |txn: &mut Txn| txn.read(path).is_ok_and(|document| document.is_none());
        match (
            contents.entries().find(is_later_version),
            entry.kind.storage(),
        ) {
            (Some(later), _) => txn.update(later, &entry, true),
            (None, Storage::Notepad(_)) => txn.add_at(path, &entry),
            (None, Storage::Folder(_)) if is_free(txn) => txn.add_at(path, &entry),
            (None, _) => txn.add_again(&entry),
        }
    })?;
    Ok(stored.file().into())
}

/// A state comes back whole. In the project memory, other sections stay as they are now.
fn restore_keys(txn: &mut Txn, path: &str, keys: &Map<String, Value>) -> Result<()> {
    let now = txn.json(path)?.unwrap_or_default();
    let mut target = Map::new();
    if path == PROJECT_MEMORY {
        target = now;
    } else if !now.is_empty() {
        txn.keep_keys(HistoryEvent::Replaced, path, now);
    }
    target.extend(keys.clone());
    txn.set_json(path, &target)
}

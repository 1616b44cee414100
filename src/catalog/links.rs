//! Where the `[[links]]` in entries lead, and which entries link to one.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::handle::Catalog;
use super::order::file_order;
use super::snapshot::CatalogSnapshot;
use super::view::EntryView;
use crate::format::links::{WrittenLink, link_names, links_in};
use crate::index::Attribute;
use crate::model::{Entry, Id, Kind, Result, Scope, word_enum};

word_enum!(
    /// Why a link is dead.
    LinkFault {
        Missing = "missing",
        /// What it names is retracted or expired, and nothing live has replaced that.
        Inactive = "inactive",
        /// What it names is in a scope that other readers of the entry do not have.
        OutOfScope = "out_of_scope",
    }
);

impl LinkFault {
    /// Completes "the link …".
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Missing => "names no entry",
            Self::Inactive => "leads to an entry that no longer holds",
            Self::OutOfScope => "leads to an entry that not all who read this one have",
        }
    }
}

pub struct Link {
    /// What stands between the brackets.
    pub name: String,
    /// Where it leads, past any replacements. Several entries may share a name or dispute a topic.
    pub targets: Vec<EntryView>,
    /// The entries that it passes on the way, those that it names included.
    pub passed: Vec<Id>,
    /// `None` if the targets are live.
    pub fault: Option<LinkFault>,
}

pub struct DeadLink {
    /// The live entry whose text has it.
    pub from: EntryView,
    pub name: String,
    pub fault: LinkFault,
}

impl Catalog<'_> {
    /// Returns the links in an entry's text, in order.
    pub fn links_of(&self, entry: &Entry) -> Result<Vec<Link>> {
        let written = links_in(&entry.text);
        if written.is_empty() {
            return Ok(Vec::new());
        }
        self.ask(Kind::ALL, |snapshot| {
            let links = written.iter();
            links
                .map(|link| resolve(snapshot, link, entry.scope()))
                .collect()
        })
    }

    /// Returns the live entries that link to `entry` or to one that it replaced, in file order.
    pub fn backlinks(&self, entry: &Arc<Entry>) -> Result<Vec<EntryView>> {
        self.ask(Kind::ALL, |snapshot| {
            let mut candidates = Vec::new();
            for key in keys_leading_to(snapshot, entry)? {
                candidates.extend(snapshot.with_attribute(&Attribute::links_to(&key))?);
            }
            let mut sources = Vec::new();
            for source in live_in_order(snapshot, candidates)? {
                if source.id != entry.id && has_link_to(snapshot, &source, entry.id)? {
                    sources.push(source);
                }
            }
            Ok(sources)
        })
    }

    /// Returns each link of a live entry that leads to no live entry, in file order.
    pub fn dead_links(&self) -> Result<Vec<DeadLink>> {
        self.ask(Kind::ALL, |snapshot| {
            let mut dead = Vec::new();
            let sources = snapshot.with_attribute(&Attribute::has_links())?;
            for source in live_in_order(snapshot, sources)? {
                for link in links_in(&source.text) {
                    if let Some(fault) = resolve(snapshot, &link, source.scope())?.fault {
                        dead.push(DeadLink {
                            from: source.clone(),
                            name: link.name,
                            fault,
                        });
                    }
                }
            }
            Ok(dead)
        })
    }

    /// Returns the memories of any scope that name `id` in their `replaces`, or were moved from it,
    /// whether or not it still exists.
    pub fn successors(&self, id: Id) -> Result<Vec<EntryView>> {
        self.ask(&[Kind::Memory], |snapshot| {
            snapshot.views(successors(snapshot, id)?)
        })
    }
}

/// Returns the scopes that a link may lead into, the preferred first. They are those that every
/// reader of the linking entry has, so a link means the same to the whole team.
fn reach_of(scope: Scope) -> &'static [Scope] {
    match scope {
        Scope::Project => &[Scope::Project],
        Scope::Private => &[Scope::Private, Scope::Project, Scope::User],
        Scope::User => &[Scope::User],
        Scope::Instance => &[Scope::Instance, Scope::Project],
    }
}

/// Takes the first meaning of a link that leads to a live entry: an id, a name, then a topic.
fn resolve(snapshot: &CatalogSnapshot, written: &WrittenLink, from: Scope) -> Result<Link> {
    let meanings = meanings_of(snapshot, written)?;
    let reach = reach_of(from);
    let mut inactive = None;
    for scope in reach {
        for meaning in &meanings {
            let mut named = meaning.clone();
            named.retain(|entry| entry.scope() == *scope);
            if named.is_empty() {
                continue;
            }
            let link = follow_replacements(snapshot, &written.name, named, reach)?;
            if link.fault.is_none() {
                return Ok(link);
            }
            inactive.get_or_insert(link);
        }
    }
    let fault = if meanings.iter().all(Vec::is_empty) {
        LinkFault::Missing
    } else {
        LinkFault::OutOfScope
    };
    Ok(inactive.unwrap_or_else(|| Link {
        name: written.name.clone(),
        targets: Vec::new(),
        passed: Vec::new(),
        fault: Some(fault),
    }))
}

/// Returns the entries of any scope that a link names, for each way to read it.
fn meanings_of(snapshot: &CatalogSnapshot, link: &WrittenLink) -> Result<Vec<Vec<Arc<Entry>>>> {
    let mut meanings = Vec::new();
    if let Some(id) = link.id {
        meanings.push(snapshot.gather(|reader| reader.with_id(id))?);
        // A replaced memory's file may have been deleted.
        meanings.push(successors(snapshot, id)?);
    }
    for key in &link.keys {
        meanings.push(snapshot.with_attribute(&Attribute::named(key))?);
        meanings.push(snapshot.with_attribute(&Attribute::topic(key))?);
    }
    Ok(meanings)
}

fn follow_replacements(
    snapshot: &CatalogSnapshot,
    name: &str,
    mut pending: Vec<Arc<Entry>>,
    reach: &[Scope],
) -> Result<Link> {
    let mut passed = BTreeSet::new();
    let mut latest = Vec::new();
    while let Some(entry) = pending.pop() {
        if !passed.insert(entry.id) {
            continue;
        }
        let mut newer = successors(snapshot, entry.id)?;
        newer.retain(|memory| {
            entry.kind == Kind::Memory
                && memory.supersedes(&entry)
                && reach.contains(&memory.scope())
        });
        if newer.is_empty() {
            latest.push(entry);
        }
        pending.extend(newer);
    }
    latest.sort_by(|one, other| file_order(one, other));
    let mut targets = snapshot.views(latest)?;
    let is_live = targets.iter().any(|target| target.is_live);
    targets.retain(|target| target.is_live == is_live);
    Ok(Link {
        name: name.into(),
        targets,
        passed: passed.into_iter().collect(),
        fault: (!is_live).then_some(LinkFault::Inactive),
    })
}

fn successors(snapshot: &CatalogSnapshot, id: Id) -> Result<Vec<Arc<Entry>>> {
    let mut memories = snapshot.with_attribute(&Attribute::replaces(id))?;
    memories.retain(|memory| memory.id != id);
    Ok(memories)
}

/// Returns the ids, names and topics of an entry and of all that it replaced.
fn keys_leading_to(snapshot: &CatalogSnapshot, entry: &Arc<Entry>) -> Result<BTreeSet<String>> {
    let mut keys = BTreeSet::new();
    let mut ids = HashSet::from([entry.id]);
    let mut pending = vec![entry.clone()];
    while let Some(entry) = pending.pop() {
        keys.extend(link_names(&entry));
        keys.extend(entry.topic_key());
        for older in entry.replaced_ids().into_iter().chain(entry.moved_from()) {
            if ids.insert(older) {
                pending.extend(snapshot.gather(|reader| reader.with_id(older))?);
            }
        }
    }
    keys.extend(ids.iter().map(Id::to_string));
    Ok(keys)
}

fn has_link_to(snapshot: &CatalogSnapshot, source: &Entry, id: Id) -> Result<bool> {
    for link in links_in(&source.text) {
        if resolve(snapshot, &link, source.scope())?
            .passed
            .contains(&id)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns each live entry once. Scaffolding only repeats the links of its goal.
fn live_in_order(
    snapshot: &CatalogSnapshot,
    mut entries: Vec<Arc<Entry>>,
) -> Result<Vec<EntryView>> {
    entries.sort_by(|one, other| file_order(one, other));
    entries.dedup_by(|one, other| file_order(one, other).is_eq());
    let mut views = snapshot.views(entries)?;
    views.retain(|view| view.is_live && !view.is_scaffolding());
    Ok(views)
}

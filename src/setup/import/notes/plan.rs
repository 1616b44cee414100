//! Decides what each note changes in the store.

use std::collections::HashSet;
use std::sync::Arc;

use super::change::NoteChange;
use super::counterpart::{Counterpart, StoredNotes};
use super::forgotten::ForgottenNotes;
use super::links::NoteLinks;
use super::merge::{first_version, next_version, refreshed};
use super::note::{ImportedNote, with_unique_addresses};
use super::stamp::{NoteStamp, address_in, has_edited_text, set_address};
use super::succession::{add_replaced, dispute, succeed};
use crate::catalog::Liveness;
use crate::memory::Contents;
use crate::memory::history;
use crate::model::field::{REPLACES, SOURCE, STATUS, TOPIC};
use crate::model::{Entry, Id, Kind, Result, Status};
use crate::setup::import::fingerprint::content_id;
use crate::setup::import::report::ImportReport;
use crate::workspace::Call;

enum NoteAction {
    /// Adds an entry with this id, after the note's `earlier` ones.
    Add {
        id: Id,
        earlier: Vec<Arc<Entry>>,
    },
    /// Keeps the entry and its text, and brings its fields up to date.
    Refresh(Arc<Entry>),
    Leave(Arc<Entry>),
}

impl NoteAction {
    /// Returns the id that the note's entry has afterwards.
    fn id(&self) -> Id {
        match self {
            Self::Add { id, .. } => *id,
            Self::Refresh(entry) | Self::Leave(entry) => entry.id,
        }
    }
}

struct NotePlanner<'a> {
    stored: StoredNotes<'a>,
    liveness: Liveness,
    links: NoteLinks,
    used_ids: HashSet<Id>,
}

/// Returns the changes to make, and reports each note that needs none or can have none.
pub fn plan(
    call: &Call,
    notes: Vec<ImportedNote>,
    contents: &Contents,
    report: &mut ImportReport,
) -> Result<Vec<NoteChange>> {
    if notes.is_empty() {
        return Ok(Vec::new());
    }
    let notes = with_unique_addresses(notes, report);
    let mut planner = NotePlanner::new(StoredNotes::new(call.root(), contents, &notes), contents);
    let forgotten = ForgottenNotes::of(history::list(call)?);

    // Every id is settled first, as a note may link to a later one.
    let mut actions = Vec::new();
    for (note, counterpart) in notes.iter().zip(planner.stored.counterparts(&notes)) {
        let action = planner.decide(note, counterpart);
        if let NoteAction::Add { earlier, .. } = &action {
            if earlier.is_empty()
                && let Some(id) = forgotten.id_of(note)
            {
                let reason = format!("removed here; `agi-mcp restore {id}` brings it back");
                report.leave_out(&note.origin, reason);
                continue;
            }
            if let Some(reason) = conflict_with_directive(note, earlier) {
                report.skip(&note.origin, reason);
                continue;
            }
        }
        planner.links.add(&note.address, &note.entry, action.id());
        actions.push((note, action));
    }

    let mut changes = Vec::new();
    for (note, action) in actions {
        let change = planner.change_for(note, action, report);
        if change.is_empty() {
            report.already_there += 1;
        } else {
            changes.push(change);
        }
    }
    Ok(changes)
}

/// Only memories can be disputed. Where a directive is involved, a person has to choose.
fn conflict_with_directive(note: &ImportedNote, earlier: &[Arc<Entry>]) -> Option<String> {
    let edited = earlier
        .iter()
        .find(|entry| has_edited_text(entry) && !entry.is_retired())?;
    let Entry { id, kind, .. } = **edited;
    let can_dispute = kind == Kind::Memory && note.entry.kind == Kind::Memory;
    (!can_dispute).then(|| {
        format!(
            "it has changed, and so has its {kind} here. \
             To take the note's text, run `agi-mcp forget {id}` and import again"
        )
    })
}

impl<'a> NotePlanner<'a> {
    fn new(stored: StoredNotes<'a>, contents: &Contents) -> Self {
        let mut links = NoteLinks::default();
        for entry in stored.all_latest() {
            links.add_stored(address_in(&entry).unwrap_or_default(), &entry);
        }
        Self {
            stored,
            // An import of memories does not start while a memory's file is broken.
            liveness: Liveness::among(contents.entries(), Vec::new()),
            links,
            used_ids: contents.entries().map(|entry| entry.id).collect(),
        }
    }

    fn decide(&mut self, note: &ImportedNote, counterpart: Counterpart) -> NoteAction {
        let earlier = match counterpart {
            Counterpart::Copy(entry) => return NoteAction::Leave(entry),
            Counterpart::Unstamped(entry) | Counterpart::Moved(entry) => {
                return NoteAction::Refresh(entry);
            }
            Counterpart::Latest(entries) => entries,
            Counterpart::Nothing => Vec::new(),
        };
        let stamp = NoteStamp::of(&note.entry);
        if let [only] = &earlier[..]
            && let Some(recorded) = NoteStamp::recorded_in(only)
            && recorded.text == stamp.text
            && (recorded == stamp || only.kind == note.entry.kind || only.is_retired())
        {
            return NoteAction::Refresh(only.clone());
        }
        let id = self.unused_id(note, &stamp);
        NoteAction::Add { id, earlier }
    }

    /// Returns the note's own id if it is free. Any other is derived, so that two branches that
    /// import the same note write the same file.
    fn unused_id(&mut self, note: &ImportedNote, stamp: &NoteStamp) -> Id {
        if note.has_own_id && self.used_ids.insert(note.entry.id) {
            return note.entry.id;
        }
        let mut id = Id::derive(&["import", &note.address, &stamp.to_string()]);
        while !self.used_ids.insert(id) {
            id = Id::derive(&[&id.to_string()]);
        }
        id
    }

    fn change_for(
        &mut self,
        note: &ImportedNote,
        action: NoteAction,
        report: &mut ImportReport,
    ) -> NoteChange {
        let mut change = NoteChange::new(note.origin.clone());
        let targets = self.links.targets_of(&note.address, &note.entry);
        match action {
            NoteAction::Leave(_) => {}
            NoteAction::Refresh(stored) => self.refresh(note, &stored, &targets.ids, &mut change),
            NoteAction::Add { id, earlier } => {
                for name in targets.unknown_names {
                    let reason = format!("the link to `{name}`, which no imported note is called");
                    report.leave_out(&note.origin, reason);
                }
                let mut entry = match earlier.first() {
                    Some(latest) => next_version(note, latest, id),
                    None => first_version(note, id),
                };
                entry.fields.set(REPLACES, None);
                add_replaced(&mut entry, &targets.ids);
                if entry.kind == Kind::Memory
                    && !entry.is_retired()
                    && self.links.is_superseded(&note.address, &note.entry)
                {
                    entry.fields.set(STATUS, Some(Status::Superseded));
                }
                for old in &earlier {
                    succeed(old, &mut entry, &mut change);
                }
                if earlier.is_empty() {
                    self.meet_namesakes(note, Some(&mut entry), &mut change);
                }
                change.added = Some(entry);
            }
        }
        change
    }

    fn refresh(
        &mut self,
        note: &ImportedNote,
        stored: &Arc<Entry>,
        targets: &[Id],
        change: &mut NoteChange,
    ) {
        let mut entry = refreshed(note, stored);
        add_replaced(&mut entry, targets);
        change.update(stored, entry);
        match address_in(stored) {
            None => self.meet_namesakes(note, None, change),
            // Its earlier texts move along, or a new note at the old address would replace them.
            Some(old_address) if old_address != note.address => {
                for version in self.stored.versions(old_address) {
                    if !self.liveness.is_live(version) && version.id != stored.id {
                        let mut moved = Entry::clone(version);
                        set_address(&mut moved, &note.address);
                        change.update(version, moved);
                    }
                }
            }
            Some(_) => {}
        }
    }

    /// Deals with the unstamped memories that have the note's file name or id. Nothing says which
    /// folder they came from, so none is replaced.
    fn meet_namesakes(
        &mut self,
        note: &ImportedNote,
        mut added: Option<&mut Entry>,
        change: &mut NoteChange,
    ) {
        for other in self.stored.take_namesakes(note) {
            if !self.liveness.is_live(&other) {
                continue;
            }
            let id = other.id;
            let mut warning = format!(
                "memory {id} has its file name or id, and may be its earlier text. \
                 If so, run `agi-mcp forget {id}`."
            );
            if let Some(added) = added.as_deref_mut()
                && added.kind == Kind::Memory
                && !added.is_retired()
                && is_untouched_import(&other)
            {
                // Its own topic may be a subject that many notes share.
                let topic = added.get(TOPIC).unwrap_or_else(|| note.address.clone());
                dispute(&other, added, topic, change);
                warning.push_str(" The two are disputed until then, or until it loses its topic.");
            }
            change.warnings.push(warning);
        }
    }
}

/// Returns whether an unstamped memory still has the content of the file that it was imported from.
fn is_untouched_import(memory: &Entry) -> bool {
    content_id(&memory.clone().with(SOURCE, None)) == memory.id
}

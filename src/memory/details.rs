//! All that is known of one entry.

use super::versions::{self, EntryVersion, VersionOrigin};
use crate::catalog::{Catalog, EntryView, Filter, Link};
use crate::git::Commit;
use crate::guards::{self, GuardState};
use crate::model::field::REASON;
use crate::model::{Code, Error, Id, Kind, Result, Status, word_enum};
use crate::workspace::Call;

word_enum!(
    /// Whether an entry holds. Of those that apply, it is the first.
    EntryState {
        Retracted = "retracted",
        Superseded = "superseded",
        Expired = "expired",
        Disputed = "disputed",
        Stale = "stale",
        Live = "live",
    }
);

pub struct EntryDetails {
    pub view: EntryView,
    pub state: EntryState,
    /// Each reason for the state, and for doubt. None ends in a full stop.
    pub reasons: Vec<String>,
    /// `None` for all but a live guard.
    pub guard: Option<GuardState>,
    pub links: Vec<Link>,
    pub backlinks: Vec<EntryView>,
    /// Those in its `replaces` that still exist.
    pub replaces: Vec<EntryView>,
    pub replaced_by: Vec<EntryView>,
    /// Newest first.
    pub versions: Vec<EntryVersion>,
}

impl EntryDetails {
    /// Returns the commit that gave it its present content, if one has.
    pub fn commit(&self) -> Option<&Commit> {
        self.versions
            .iter()
            .find_map(|version| match &version.origin {
                VersionOrigin::Git(commit) if version.entry.same_content(&self.view) => {
                    Some(commit)
                }
                _ => None,
            })
    }
}

pub fn details(call: &Call, id: Id) -> Result<EntryDetails> {
    let catalog = Catalog::of(call);
    let view = match catalog.get(id, Kind::ALL) {
        Err(error) if error.code == Code::NotFound => {
            return Err(why_gone(call, id)?.unwrap_or(error));
        }
        Err(refusal) => match catalog.with_id(id, &[Kind::Section])?.pop() {
            Some(section) => section,
            None => catalog.docs().with_id(id)?.ok_or(refusal)?,
        },
        Ok(view) => view,
    };
    let replaced = Filter {
        ids: Some(view.replaced_ids()),
        scope: Some(view.scope()),
        ..Filter::stored(&[Kind::Memory])
    };
    let mut replaced_by = catalog.successors(id)?;
    replaced_by.retain(|newer| view.kind == Kind::Memory && newer.supersedes(&view));
    let findings = findings_on(call, &view);
    let state = findings.iter().map(|(state, _)| *state).min();
    Ok(EntryDetails {
        state: state.unwrap_or(EntryState::Live),
        reasons: findings.into_iter().map(|(_, reason)| reason).collect(),
        guard: guards::state_of(call, &view).filter(|_| view.is_live),
        links: catalog.links_of(&view)?,
        backlinks: catalog.backlinks(&view.entry)?,
        replaces: catalog.all(&replaced)?,
        replaced_by,
        versions: versions::versions(call, &view),
        view,
    })
}

/// Says where an id that no entry has went, if that is known.
fn why_gone(call: &Call, id: Id) -> Result<Option<Error>> {
    let whereabouts = match Catalog::of(call).successors(id)?.first() {
        Some(successor) => format!("Memory {} has taken its place.", successor.id),
        None if versions::recorded(call, &[id]).is_empty() => return Ok(None),
        None => "`agi-mcp history` lists what can be restored.".into(),
    };
    let message = format!("{id} is no longer in the files. {whereabouts}");
    Ok(Some(Error::not_found(message)))
}

/// Returns each state that applies, with its reason.
fn findings_on(call: &Call, view: &EntryView) -> Vec<(EntryState, String)> {
    let mut findings: Vec<_> = why_inactive(call, view).into_iter().collect();
    for rival in &view.disputed_with {
        let reason = format!("memory {rival} answers the same question differently");
        findings.push((EntryState::Disputed, reason));
    }
    if view.rival_count > view.disputed_with.len() {
        let reason = format!("it has {} rivals in all", view.rival_count);
        findings.push((EntryState::Disputed, reason));
    }
    for stale in view.stale_anchors() {
        findings.push((
            EntryState::Stale,
            format!("{}: {}", stale.anchor, stale.why),
        ));
    }
    if let Some(verdict) = view.verdict {
        findings.push((EntryState::Live, format!("an assessment has {verdict} it")));
    } else if view.is_contradicted {
        findings.push((EntryState::Live, "an observation contradicts it".into()));
    }
    findings
}

fn why_inactive(call: &Call, view: &EntryView) -> Option<(EntryState, String)> {
    if view.is_live {
        return None;
    }
    let stated = view
        .get(REASON)
        .unwrap_or_else(|| "no reason was given".into());
    Some(match (view.status, view.replaced_by) {
        (None, _) => {
            let expiry = call.policy().config_or_defaults().working_memory_expiry();
            let reason = format!("Working Memory lasts back to {}", expiry.local_date());
            (EntryState::Expired, reason)
        }
        (Some(Status::Retracted), _) => (EntryState::Retracted, stated),
        (_, Some(successor)) => (
            EntryState::Superseded,
            format!("memory {successor} replaces it"),
        ),
        _ if view.is_retired() => (EntryState::Superseded, stated),
        _ => (
            EntryState::Superseded,
            "a file that cannot be read replaces it".into(),
        ),
    })
}

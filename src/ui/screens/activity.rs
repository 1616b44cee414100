//! Activity: the hook's log, a trial of `why`, and the briefing.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU32;

use crate::activity::{LoggedConversation, RecentActivity};
use crate::briefing::{BriefingRequest, briefing};
use crate::catalog::{Catalog, EntryView, Filter};
use crate::model::{Error, Id, Result};
use crate::ui::params::Params;
use crate::ui::site::Visit;
use crate::ui::views::activity::{ActivityPage, screen};
use crate::ui::views::layout::Screen;
use crate::unasked::{self, Situation};
use crate::workspace::Call;

const PAGE_SIZE: usize = 10;

pub fn show(visit: &Visit) -> Result<Screen> {
    let call = visit.call;
    let number = visit
        .params
        .optional("page")?
        .map_or(1, |page: NonZeroU32| page.get() as usize);
    let all = RecentActivity::read(call).into_conversations();
    let mut rest = all.into_iter().skip((number - 1).saturating_mul(PAGE_SIZE));
    let conversations: Vec<_> = rest.by_ref().take(PAGE_SIZE).collect();
    let trial = match situation(visit.params)? {
        // A failure must not take away the box that is being typed in.
        Some(situation) => unasked::explain(call, &situation)
            .inspect_err(|problem| call.warn(problem))
            .ok(),
        None => None,
    };
    let request = BriefingRequest {
        task: None,
        files: Vec::new(),
        except: Vec::new(),
        max_chars: call.policy().config_or_defaults().briefing_chars,
    };
    let page = ActivityPage {
        entries: entries_named(call, &conversations)?,
        conversations,
        newer: (number > 1).then(|| number - 1),
        older: rest.next().map(|_| number + 1),
        trial,
        briefing: briefing(call, &request)?,
    };
    Ok(screen(&page, visit.params))
}

fn situation(query: &Params) -> Result<Option<Situation>> {
    let Some(text) = query.non_blank("try") else {
        return Ok(None);
    };
    let mut situation = Situation::default();
    match query.text("at") {
        "" | "file" => situation.files.push(text),
        "command" => situation.commands.push(text),
        "error" => situation.errors.push(text),
        "task" => situation.task = Some(text),
        _ => return Err(Error::invalid("`at` is file, command, error or task.")),
    }
    Ok(Some(situation))
}

fn entries_named(
    call: &Call,
    conversations: &[LoggedConversation],
) -> Result<HashMap<Id, EntryView>> {
    let mut ids: BTreeSet<Id> = BTreeSet::new();
    for record in conversations
        .iter()
        .flat_map(|conversation| &conversation.events)
    {
        ids.extend(&record.briefed);
        for mentions in [
            &record.told,
            &record.refused,
            &record.left_over,
            &record.repeats,
        ] {
            ids.extend(mentions.iter().map(|mention| mention.id));
        }
    }
    let filter = Filter {
        ids: Some(ids.iter().copied().collect()),
        ..Filter::stored(&[])
    };
    let catalog = Catalog::of(call);
    let views = catalog.all(&filter)?.into_iter();
    let mut entries: HashMap<Id, EntryView> = views.map(|view| (view.id, view)).collect();
    ids.retain(|id| !entries.contains_key(id));
    for id in ids {
        entries.extend(catalog.docs().with_id(id)?.map(|view| (id, view)));
    }
    Ok(entries)
}

//! Attention: the review, and what is not yet committed.

use std::collections::HashMap;

use crate::catalog::{Catalog, Filter};
use crate::guards;
use crate::memory::details::details;
use crate::model::{Id, Kind, Result};
use crate::review::{Problem, ReviewItem, review};
use crate::team::diff;
use crate::ui::site::Visit;
use crate::ui::views::attention::{AttentionPage, CardGroup, screen};
use crate::ui::views::layout::Screen;
use crate::ui::views::review_card::ReviewCard;
use crate::workspace::Call;

/// Of each kind of problem. The next ones come as these are settled.
const MAX_CARDS: usize = 10;
const MAX_UNCOMMITTED: usize = 20;

pub fn show(visit: &Visit) -> Result<Screen> {
    let call = visit.call;
    let catalog = Catalog::of(call);
    let mut groups: Vec<CardGroup> = Vec::new();
    for item in review(call)? {
        let title = item.problem.title();
        match groups.iter_mut().find(|group| group.title == title) {
            Some(group) if group.cards.len() == MAX_CARDS => group.left_out += 1,
            Some(group) => group.cards.push(card(call, &catalog, item)?),
            None => groups.push(CardGroup {
                title,
                cards: vec![card(call, &catalog, item)?],
                left_out: 0,
            }),
        }
    }
    let uncommitted = Filter {
        ids: Some(diff::uncommitted(call)),
        ..Filter::default()
    };
    let page = AttentionPage {
        groups,
        uncommitted: catalog.list(&uncommitted, MAX_UNCOMMITTED)?,
        entry_count: catalog.list(&Filter::default(), 0)?.total(),
    };
    Ok(screen(&page, visit.can_write))
}

fn card(call: &Call, catalog: &Catalog, item: ReviewItem) -> Result<ReviewCard> {
    let ids: Vec<Id> = item.entries.iter().map(|entry| entry.id).collect();
    let filter = Filter {
        ids: Some(ids),
        ..Filter::stored(Kind::ALL)
    };
    let entries = catalog.all(&filter)?;
    let mut commits = HashMap::new();
    if entries.len() > 1 {
        for view in &entries {
            // Two entries with one id have no details, and must still be listed.
            if let Some(commit) = details(call, view.id)
                .ok()
                .and_then(|known| known.commit().cloned())
            {
                commits.insert(view.id, commit);
            }
        }
    }
    let approval = match (&item.problem, entries.first()) {
        (Problem::UnapprovedGuard { .. }, Some(guard)) => guards::approval_request(call, guard),
        _ => None,
    };
    Ok(ReviewCard {
        problem: item.problem,
        entries,
        commits,
        approval,
    })
}

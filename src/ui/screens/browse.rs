//! Browse: a search or a list, a page at a time.

use std::num::NonZeroU32;

use crate::catalog::{Catalog, EntryView, Filter, Query};
use crate::model::{Error, Id, Kind, Result, Zone};
use crate::search::asks_for_newest;
use crate::ui::site::Visit;
use crate::ui::views::browse::{self, BrowsePage};
use crate::ui::views::layout::Screen;

const PAGE_SIZE: usize = 20;
/// A search reads all the hits before the page too.
const MAX_SEARCH_PAGES: usize = 50;

pub fn show(visit: &Visit) -> Result<Screen> {
    let catalog = Catalog::of(visit.call);
    let filter = filter(visit, &catalog)?;
    let number = visit
        .params
        .optional("page")?
        .map_or(1, |page: NonZeroU32| page.get() as usize);
    let words = visit.params.text("q");
    let page = if asks_for_newest(words) {
        listed(&catalog, &filter, number)?
    } else {
        found(&catalog, words, filter, number)?
    };
    Ok(browse::screen(&page, visit.params, visit.can_write))
}

pub fn show_new(visit: &Visit) -> Result<Screen> {
    if !visit.can_write {
        return Err(Error::denied("This page was started with --read-only."));
    }
    Ok(browse::new_memory())
}

fn listed(catalog: &Catalog, filter: &Filter, number: usize) -> Result<BrowsePage> {
    let skipped = (number - 1).saturating_mul(PAGE_SIZE);
    catalog.warn_of_broken_files(&filter.kinds)?;
    let listing = catalog.page(filter, skipped, PAGE_SIZE)?;
    let total = listing.total();
    Ok(BrowsePage {
        entries: listing.entries.into_iter().rev().collect(),
        number,
        skipped,
        has_more: total.saturating_sub(skipped) > PAGE_SIZE,
        total: Some(total),
    })
}

fn found(catalog: &Catalog, words: &str, filter: Filter, number: usize) -> Result<BrowsePage> {
    if number > MAX_SEARCH_PAGES {
        return Err(Error::limit(format!(
            "A search has at most {MAX_SEARCH_PAGES} pages. Add a word or a filter."
        )));
    }
    let skipped = (number - 1) * PAGE_SIZE;
    let hits = catalog.search(&Query {
        text: words.into(),
        limit: skipped + PAGE_SIZE + 1,
        filter,
        by_meaning: true,
    })?;
    Ok(BrowsePage {
        has_more: hits.len() > skipped + PAGE_SIZE,
        entries: hits
            .into_iter()
            .skip(skipped)
            .take(PAGE_SIZE)
            .map(|hit| hit.view)
            .collect(),
        number,
        skipped,
        total: None,
    })
}

fn filter(visit: &Visit, catalog: &Catalog) -> Result<Filter> {
    let query = visit.params;
    let mut filter = Filter {
        kinds: query.optional::<Kind>("kind")?.into_iter().collect(),
        scope: query.optional("scope")?,
        tags: query.non_blank("tag").into_iter().collect(),
        paths: Filter::paths_of(visit.call, query.non_blank("folder").as_slice()),
        zone: Zone::Local,
        ..Filter::default()
    };
    // As for an agent, documents come by their words or their kind, and are not listed unasked.
    let has_words = !asks_for_newest(query.text("q"));
    filter.include_sections = filter.kinds.contains(&Kind::Section) || has_words;
    filter.include_docs =
        filter.kinds.contains(&Kind::Doc) || (filter.kinds.is_empty() && has_words);
    match query.text("state") {
        "" => {}
        "all" => filter.include_inactive = true,
        "stale" => filter.ids = Some(ids(catalog.stale(&filter)?)),
        "disputed" => filter.ids = Some(ids(catalog.disputed()?)),
        "guard" => filter.ids = Some(ids(catalog.guards()?)),
        _ => return Err(Error::invalid("`state` is stale, disputed, guard or all.")),
    }
    Ok(filter)
}

fn ids(views: Vec<EntryView>) -> Vec<Id> {
    views.iter().map(|view| view.id).collect()
}

//! One search, from the query's text to its hits in order.

use std::collections::HashSet;

use super::meaning::{Scale, Similarities, blend};
use super::query::{ParsedQuery, asks_for_newest};
use super::rank::{self, DocScore};
use super::select::{Address, Match, best, newest, search_order};
use super::shard::Shard;
use crate::model::{Entry, Result, Time, Zone};

/// Which entries a search may return, whatever their words.
pub trait Admission {
    /// Is asked of every slot that has a word of the query, so it must be quick.
    fn admits_slot(&self, address: Address) -> bool;

    /// Is asked only of an entry that would make the list.
    fn admits_entry(&self, entry: &Entry) -> Result<bool>;

    /// Whose days a date in the query names.
    fn zone(&self) -> Zone {
        Zone::Utc
    }
}

/// Returns for each group its `limit` best entries for `text`, with scores on one scale. Those that
/// hold its phrases come first, and then those that hold any of its other words.
pub fn find<const GROUPS: usize>(
    shards: &[&dyn Shard],
    text: &str,
    limit: usize,
    groups: [&impl Admission; GROUPS],
    similarities: Option<&Similarities>,
) -> Result<[Vec<Match>; GROUPS]> {
    let mut found = [const { Vec::new() }; GROUPS];
    if asks_for_newest(text) {
        for (matches, admission) in found.iter_mut().zip(groups) {
            *matches = newest_entries(shards, limit, admission)?;
        }
        return Ok(found);
    }
    let query = ParsedQuery::parse(text.trim());
    let zone = groups.first().map_or(Zone::Utc, |group| group.zone());
    let mut scores = rank::scores(shards, &query, zone)?;
    if let Some(cosines) = similarities {
        let scale = Scale {
            top_score: top_value(shards, &groups, |address| doc_at(&scores, address).score)?,
            top_cosine: top_value(shards, &groups, |address| {
                cosines[address.shard][address.slot as usize].unwrap_or_default()
            })?,
        };
        // A query that is all in quotes asks for those very words.
        let may_find = query.terms.iter().any(|term| term.finds);
        blend(&mut scores, cosines, &scale, may_find);
    }

    let mut others = [const { Vec::new() }; GROUPS];
    for (index, admission) in groups.into_iter().enumerate() {
        found[index] = phrase_matches(shards, &query, &scores, limit, admission)?;
        let taken: HashSet<Address> = found[index].iter().map(|found| found.address).collect();
        let score_of = |address| {
            let doc = doc_at(&scores, address);
            (doc.is_found && admission.admits_slot(address)).then_some(doc.score)
        };
        others[index] = best(shards, score_of, limit - taken.len(), |address, entry| {
            Ok(!taken.contains(&address) && admission.admits_entry(entry)?)
        })?;
    }
    // Scores fall all the way down the list.
    let scores_of_others = others.iter().flatten().map(|found| found.score);
    let lead = scores_of_others.fold(0.0, f32::max);
    for (matches, others) in found.iter_mut().zip(others) {
        for found in matches.iter_mut() {
            found.score += lead;
        }
        matches.extend(others);
    }
    Ok(found)
}

#[inline]
fn doc_at(scores: &[Vec<DocScore>], address: Address) -> &DocScore {
    &scores[address.shard][address.slot as usize]
}

fn newest_entries(
    shards: &[&dyn Shard],
    limit: usize,
    admission: &impl Admission,
) -> Result<Vec<Match>> {
    let times = shards
        .iter()
        .map(|shard| shard.sort_times())
        .collect::<Result<Vec<_>>>()?;
    let time_of = |address: Address| {
        if !admission.admits_slot(address) {
            return None;
        }
        let slot = address.slot as usize;
        let own_time = shards[address.shard].stats()[slot].own_time(times[address.shard][slot]);
        Some(own_time.unwrap_or(Time::EARLIEST))
    };
    newest(shards, time_of, limit, search_order, |entry| {
        admission.admits_entry(entry)
    })
}

fn phrase_matches(
    shards: &[&dyn Shard],
    query: &ParsedQuery,
    scores: &[Vec<DocScore>],
    limit: usize,
    admission: &impl Admission,
) -> Result<Vec<Match>> {
    if !query.has_phrases() {
        return Ok(Vec::new());
    }
    let term_count = query.terms.iter().filter(|term| term.is_in_phrase).count();
    let needed = u8::try_from(term_count).unwrap_or(u8::MAX);
    let score_of = |address| {
        let doc = doc_at(scores, address);
        (doc.phrase_terms == needed && admission.admits_slot(address)).then_some(doc.score)
    };
    best(shards, score_of, limit, |_, entry| {
        Ok(query.has_its_phrases_in(entry) && admission.admits_entry(entry)?)
    })
}

/// Returns the highest value of an entry that is admitted, or 0 if none has a positive one.
fn top_value(
    shards: &[&dyn Shard],
    groups: &[&impl Admission],
    value_of: impl Fn(Address) -> f32,
) -> Result<f32> {
    let mut highest = 0.0;
    for admission in groups {
        let positive = |address| {
            let value = value_of(address);
            (value > highest && admission.admits_slot(address)).then_some(value)
        };
        let top = best(shards, positive, 1, |_, entry| {
            admission.admits_entry(entry)
        })?;
        highest = top.first().map_or(highest, |found| found.score);
    }
    Ok(highest)
}

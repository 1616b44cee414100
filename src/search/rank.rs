//! How well each entry answers a query: BM25, with statistics summed across the shards.

use std::collections::BTreeMap;

use super::dates::Period;
use super::passages::each_indexed_word;
use super::query::{ParsedQuery, Term};
use super::shard::{DocStats, Posting, Shard};
use super::spelling::{can_be_misspelt, fuzzy_matches};
use super::terms::term_of;
use crate::model::{Result, Zone};

const K1: f32 = 1.2;
/// Below BM25's usual value: entries are short, and a longer one tends to say more.
const B: f32 = 0.3;
const FUZZY_WEIGHT: f32 = 0.5;
const MAX_MISSPELT_WORDS: usize = 8;
const MAX_FUZZY_TERMS: usize = 4;
/// A journal entry often leaves out a word that the ones around it have said. So an entry lends
/// this share of a term's score to the two before it in its run. Only a neighbour that is a hit by
/// its own words is ever shown.
const LENT_BACKWARD: f32 = 0.3;
/// It lends more to the two after it, which may be answers to it.
const LENT_FORWARD: f32 = 0.5;
/// The entry right after a question is likely its answer, and an answer seldom repeats the subject.
const LENT_TO_ANSWER: f32 = 1.0;

/// What one slot has of the query.
#[derive(Clone, Copy, Default)]
pub struct DocScore {
    pub score: f32,
    /// How many of the terms of the query's phrases it holds, up to 255.
    pub phrase_terms: u8,
    /// Whether it holds a term that makes it a hit.
    pub is_found: bool,
    /// The number of the last term that added to the score, and how much it added.
    last_term: u16,
    last_gain: f32,
}

impl DocScore {
    /// A term may reach a slot from the entry itself and from its neighbours. The most counts.
    #[inline]
    fn add(&mut self, term: u16, gain: f32) {
        let counted = if self.last_term == term {
            self.last_gain
        } else {
            0.0
        };
        if gain > counted {
            self.score += gain - counted;
            self.last_term = term;
            self.last_gain = gain;
        }
    }
}

/// One term or date of the query, and the slots of each shard that have it.
struct TermPostings {
    by_shard: Vec<Vec<Posting>>,
    weight: f32,
    finds: bool,
    is_in_phrase: bool,
    is_date: bool,
}

impl TermPostings {
    /// Looks up `text`, which is `term` itself or a fuzzy match of it.
    fn of_term(shards: &[&dyn Shard], text: &str, term: &Term) -> Result<Self> {
        Ok(Self {
            by_shard: shards
                .iter()
                .map(|shard| shard.postings(text))
                .collect::<Result<_>>()?,
            weight: term.weight,
            finds: term.finds,
            is_in_phrase: term.is_in_phrase,
            is_date: false,
        })
    }

    fn of_period(shards: &[&dyn Shard], period: Period, zone: Zone, finds: bool) -> Result<Self> {
        let mut by_shard = Vec::new();
        for shard in shards {
            let mut postings = Vec::new();
            let mut is_within = period.matcher(zone);
            for (slot, (stats, time)) in (0..).zip(shard.stats().iter().zip(shard.sort_times()?)) {
                if stats.is_searchable() && stats.own_time(*time).is_some_and(&mut is_within) {
                    postings.push(Posting { slot, count: 1 });
                }
            }
            by_shard.push(postings);
        }
        Ok(Self {
            by_shard,
            weight: 1.0,
            finds,
            is_in_phrase: false,
            is_date: true,
        })
    }

    fn entry_count(&self) -> usize {
        self.by_shard.iter().map(Vec::len).sum()
    }
}

/// Returns a score for each slot of each shard.
pub fn scores(
    shards: &[&dyn Shard],
    query: &ParsedQuery,
    zone: Zone,
) -> Result<Vec<Vec<DocScore>>> {
    let mut scorer = Scorer::new(shards, query);
    let mut unknown = Vec::new();
    for term in &query.terms {
        let postings = TermPostings::of_term(shards, &term.text, term)?;
        if postings.entry_count() > 0 {
            scorer.add(&postings);
        } else if term.finds && !term.is_in_phrase {
            unknown.push(term);
        }
    }
    for term in unknown.into_iter().take(MAX_MISSPELT_WORDS) {
        for postings in fuzzy_postings(shards, term, query)? {
            scorer.add(&postings);
        }
    }
    for &period in &query.periods {
        // A day finds entries, and the month around it then only ranks them.
        let is_narrower = |other: &Period| *other != period && other.is_within(period);
        let finds = period.is_surely_a_date() && !query.periods.iter().any(is_narrower);
        scorer.add(&TermPostings::of_period(shards, period, zone, finds)?);
    }
    Ok(scorer.scores)
}

/// The scores for a query's own terms, with no misspellings, dates or neighbours.
pub struct ExactScores {
    pub by_slot: Vec<Vec<DocScore>>,
    /// For each term of the query. `None` if no entry has it.
    pub idfs: Vec<Option<f32>>,
    /// The idf of a term that one entry has.
    pub unit: f32,
    pub entry_count: f32,
}

pub fn exact_scores(shards: &[&dyn Shard], query: &ParsedQuery) -> Result<ExactScores> {
    let mut scorer = Scorer {
        lends: false,
        ..Scorer::new(shards, query)
    };
    let mut idfs = Vec::new();
    for term in &query.terms {
        let postings = TermPostings::of_term(shards, &term.text, term)?;
        let holders = postings.entry_count() as f32;
        idfs.push((holders > 0.0).then(|| idf(scorer.entry_count, holders)));
        scorer.add(&postings);
    }
    Ok(ExactScores {
        by_slot: scorer.scores,
        idfs,
        unit: idf(scorer.entry_count.max(1.0), 1.0),
        entry_count: scorer.entry_count,
    })
}

struct Scorer<'a> {
    shards: &'a [&'a dyn Shard],
    scores: Vec<Vec<DocScore>>,
    entry_count: f32,
    /// How much each word of an entry's length damps its term counts.
    damping_per_word: f32,
    /// With one term, what neighbours lend would only favour runs of hits.
    lends: bool,
    terms_added: u16,
}

impl<'a> Scorer<'a> {
    fn new(shards: &'a [&'a dyn Shard], query: &ParsedQuery) -> Self {
        let entry_count = shards
            .iter()
            .map(|shard| shard.totals().entries)
            .sum::<usize>() as f32;
        let word_count = shards.iter().map(|shard| shard.totals().words).sum::<u64>() as f32;
        let unscored = |shard: &&dyn Shard| vec![DocScore::default(); shard.stats().len()];
        Self {
            shards,
            scores: shards.iter().map(unscored).collect(),
            entry_count,
            damping_per_word: K1 * B * entry_count / word_count.max(1.0),
            lends: query.terms.len() > 1,
            terms_added: 0,
        }
    }

    fn add(&mut self, term: &TermPostings) {
        self.terms_added += 1;
        let weight = term.weight * idf(self.entry_count, term.entry_count() as f32);
        for (index, postings) in term.by_shard.iter().enumerate() {
            let stats = self.shards[index].stats();
            let scores = &mut self.scores[index][..];
            for posting in postings {
                let slot = posting.slot as usize;
                let mut gain = weight;
                if !term.is_date {
                    let length_damping = self.damping_per_word * stats[slot].length() as f32;
                    gain *= saturated(posting.count as f32, length_damping);
                }
                let own = &mut scores[slot];
                own.add(self.terms_added, gain);
                own.phrase_terms = own.phrase_terms.saturating_add(term.is_in_phrase.into());
                own.is_found |= term.finds;
                if self.lends && !term.is_date {
                    lend_to_neighbours(stats, scores, slot, self.terms_added, gain);
                }
            }
        }
    }
}

/// BM25's inverse document frequency of a term that `holders` of all entries have.
fn idf(entry_count: f32, holders: f32) -> f32 {
    (1.0 + (entry_count - holders + 0.5) / (holders + 0.5)).ln()
}

/// BM25's term frequency, which grows ever more slowly with `count`.
fn saturated(count: f32, length_damping: f32) -> f32 {
    count * (K1 + 1.0) / (count + (K1 * (1.0 - B) + length_damping))
}

#[inline]
fn lend_to_neighbours(
    stats: &[DocStats],
    scores: &mut [DocScore],
    slot: usize,
    term: u16,
    gain: f32,
) {
    if let Some(previous) = previous_in_run(stats, slot) {
        scores[previous].add(term, LENT_BACKWARD * gain);
        if let Some(earlier) = previous_in_run(stats, previous) {
            scores[earlier].add(term, LENT_BACKWARD * gain);
        }
    }
    if let Some(next) = next_in_run(stats, slot) {
        let is_question = stats[slot].has(DocStats::QUESTION);
        let share = if is_question {
            LENT_TO_ANSWER
        } else {
            LENT_FORWARD
        };
        scores[next].add(term, share * gain);
        if let Some(later) = next_in_run(stats, next) {
            scores[later].add(term, LENT_FORWARD * gain);
        }
    }
}

#[inline]
fn previous_in_run(stats: &[DocStats], slot: usize) -> Option<usize> {
    if !stats[slot].has(DocStats::CONTINUES_RUN) {
        return None;
    }
    let mut previous = slot.checked_sub(1)?;
    while stats[previous].has(DocStats::SCAFFOLDING) {
        previous = previous.checked_sub(1)?;
    }
    Some(previous)
}

#[inline]
fn next_in_run(stats: &[DocStats], slot: usize) -> Option<usize> {
    let mut next = slot + 1;
    while stats.get(next)?.has(DocStats::SCAFFOLDING) {
        next += 1;
    }
    stats[next].has(DocStats::CONTINUES_RUN).then_some(next)
}

/// A term that a misspelt word may stand for. The nearest and then the shortest sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FuzzyTerm {
    distance: usize,
    length: usize,
    text: String,
}

/// The second try for a word that no entry holds: the nearest words that some entry does hold.
fn fuzzy_postings(
    shards: &[&dyn Shard],
    term: &Term,
    query: &ParsedQuery,
) -> Result<Vec<TermPostings>> {
    if !can_be_misspelt(&term.word) {
        return Ok(Vec::new());
    }
    let mut words_by_term: BTreeMap<FuzzyTerm, Vec<&str>> = BTreeMap::new();
    for shard in shards {
        for near in fuzzy_matches(&term.word, shard.vocabulary()?) {
            let text = term_of(near.word).into_owned();
            let fuzzy = FuzzyTerm {
                distance: near.distance,
                length: text.len(),
                text,
            };
            words_by_term.entry(fuzzy).or_default().push(near.word);
        }
    }
    let mut found = Vec::new();
    let mut nearest = usize::MAX;
    for (fuzzy, words) in words_by_term {
        if found.len() == MAX_FUZZY_TERMS || fuzzy.distance > nearest {
            break;
        }
        if query.terms.iter().any(|asked| asked.text == fuzzy.text) {
            continue;
        }
        let mut postings = TermPostings::of_term(shards, &fuzzy.text, term)?;
        if some_entry_holds(shards, &postings, &words)? {
            nearest = fuzzy.distance;
            postings.weight *= FUZZY_WEIGHT;
            found.push(postings);
        }
    }
    Ok(found)
}

/// Returns whether one of the entries with a term has it as one of `words`. A shard's vocabulary
/// outlives its entries, and a result must not depend on what was deleted.
fn some_entry_holds(shards: &[&dyn Shard], term: &TermPostings, words: &[&str]) -> Result<bool> {
    for (shard, postings) in shards.iter().zip(&term.by_shard) {
        for posting in postings {
            let mut holds = false;
            each_indexed_word(&*shard.entry(posting.slot)?, |word, _| {
                holds |= words.contains(&word);
            });
            if holds {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

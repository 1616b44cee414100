//! How well each entry answers a query: BM25, with statistics summed across the parts.

use super::dates::Day;
use super::part::Part;
use super::postings::Posting;
use super::wanted::{Term, Wanted};

/// Entries are short, and a longer one tends to say more: both are below BM25's usual values.
const K1: f32 = 0.9;
const B: f32 = 0.3;
const RESPELT_WEIGHT: f32 = 0.5;
const MOST_RESPELT_WORDS: usize = 8;
const MOST_RESPELLINGS: usize = 4;
const FROM_BEFORE: f32 = 0.2;
const FROM_AFTER: f32 = 0.1;
const FROM_RUN: f32 = 0.3;

/// What one slot has of the query.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub score: f32,
    /// How many of the terms of the query's phrases it holds.
    pub phrase_terms: u16,
    /// Whether it holds a term that makes it a hit.
    pub is_found: bool,
}

/// One term or date of the query, and where it is in each part.
struct Clue {
    postings: Vec<Vec<Posting>>,
    weight: f32,
    finds: bool,
    is_in_phrase: bool,
    is_date: bool,
}

impl Clue {
    fn of_term(parts: &[&Part], text: &str, term: &Term) -> tantivy::Result<Self> {
        let postings = parts.iter().map(|part| part.postings(text)).collect::<Result<_, _>>()?;
        let Term { weight, finds, is_in_phrase, .. } = *term;
        Ok(Self { postings, weight, finds, is_in_phrase, is_date: false })
    }

    fn of_period(parts: &[&Part], period: Day, finds: bool) -> Self {
        let within = |part: &&Part| {
            let slots = (0..).zip(&part.slots).filter(|(_, it)| it.day.is_within(period));
            slots.map(|(slot, _)| Posting { slot, count: 1 }).collect()
        };
        let postings = parts.iter().map(within).collect();
        Self { postings, weight: 1.0, finds, is_in_phrase: false, is_date: true }
    }

    fn entry_count(&self) -> usize {
        self.postings.iter().map(Vec::len).sum()
    }
}

/// For each part, a tally for each slot.
pub fn tallies(parts: &[&Part], wanted: &Wanted) -> tantivy::Result<Vec<Vec<Tally>>> {
    let count = parts.iter().map(|part| part.live_count).sum::<usize>() as f32;
    let length = parts.iter().map(|part| part.total_length).sum::<u64>() as f32;
    let per_word = K1 * B * count / length.max(1.0);
    let mut tallies: Vec<_> =
        parts.iter().map(|it| vec![Tally::default(); it.slots.len()]).collect();
    each_clue(parts, wanted, |clue| {
        let holders = clue.entry_count() as f32;
        let weight = clue.weight * (1.0 + (count - holders + 0.5) / (holders + 0.5)).ln();
        for ((part, tallies), postings) in parts.iter().zip(&mut tallies).zip(&clue.postings) {
            for &Posting { slot, count } in postings {
                let damping = K1 * (1.0 - B) + per_word * part.slots[slot as usize].length as f32;
                let strength = count as f32 * (K1 + 1.0) / (count as f32 + damping);
                let tally = &mut tallies[slot as usize];
                tally.score += if clue.is_date { weight } else { weight * strength };
                tally.phrase_terms += u16::from(clue.is_in_phrase);
                tally.is_found |= clue.finds;
            }
        }
    })?;
    parts.iter().zip(&mut tallies).for_each(|(part, tallies)| add_context(part, tallies));
    Ok(tallies)
}

fn add_context(part: &Part, tallies: &mut [Tally]) {
    let own: Vec<f32> = tallies.iter().map(|it| it.score).collect();
    let mut best = vec![0f32; own.len()];
    for (slot, score) in part.slots.iter().zip(&own).filter(|(_, score)| **score > 0.0) {
        best[slot.run as usize] = best[slot.run as usize].max(*score);
    }
    let at = |slot: Option<u32>| slot.map(|it| (own[it as usize], part.slots[it as usize]));
    for (slot, tally) in part.slots.iter().zip(tallies).filter(|(_, it)| it.score > 0.0) {
        let before =
            at(slot.before).map_or(0.0, |(s, it)| s + at(it.before).map_or(0.0, |it| it.0));
        let after = at(slot.after).map_or(0.0, |(s, it)| s + at(it.after).map_or(0.0, |it| it.0));
        tally.score +=
            FROM_BEFORE * before + FROM_AFTER * after + FROM_RUN * best[slot.run as usize];
    }
}

fn each_clue(parts: &[&Part], wanted: &Wanted, mut take: impl FnMut(Clue)) -> tantivy::Result<()> {
    let mut unknown = Vec::new();
    for term in &wanted.terms {
        match Clue::of_term(parts, &term.text, term)? {
            clue if clue.entry_count() > 0 => take(clue),
            _ => unknown.extend((term.finds && !term.is_in_phrase).then_some(term)),
        }
    }
    for term in unknown.into_iter().take(MOST_RESPELT_WORDS) {
        respellings(parts, term, wanted)?.into_iter().for_each(&mut take);
    }
    // A day finds entries, and the month around it then only ranks them.
    for &period in &wanted.periods {
        let has_narrower = wanted.periods.iter().any(|it| *it != period && it.is_within(period));
        take(Clue::of_period(parts, period, period.is_surely_a_date() && !has_narrower));
    }
    Ok(())
}

/// The second try for a word that no entry holds: the nearest words that some entry does hold.
fn respellings(parts: &[&Part], term: &Term, wanted: &Wanted) -> tantivy::Result<Vec<Clue>> {
    let mut near: Vec<_> =
        parts.iter().flat_map(|it| it.vocabulary.respellings(&term.word)).collect();
    near.sort_unstable_by_key(|&(slips, text)| (slips, text.len(), text));
    near.dedup();
    let (mut clues, mut fewest) = (Vec::new(), None);
    for (slips, text) in near {
        if clues.len() == MOST_RESPELLINGS || fewest.is_some_and(|fewest| fewest < slips) {
            break;
        }
        let clue = Clue::of_term(parts, text, term)?;
        if clue.entry_count() > 0 && wanted.terms.iter().all(|it| it.text != text) {
            fewest = Some(slips);
            clues.push(Clue { weight: clue.weight * RESPELT_WEIGHT, ..clue });
        }
    }
    Ok(clues)
}

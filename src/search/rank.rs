//! How well each entry answers a query: BM25, with statistics summed across the parts.

use super::dates::Day;
use super::part::{DocStats, Shard};
use super::postings::Posting;
use super::wanted::{ParsedQuery, Term};

const K1: f32 = 1.2;
/// Below BM25's usual value: entries are short, and a longer one tends to say more.
const B: f32 = 0.3;
const RESPELT_WEIGHT: f32 = 0.5;
const MAX_RESPELT_WORDS: usize = 8;
const MAX_RESPELLINGS: usize = 4;
/// A journal entry often leaves out a word that the ones around it have said. So an entry lends
/// this share of a term's score to the two before it, and more to the two after, which may be
/// answers to it. Only a neighbour that is a hit by its own words is ever shown.
const LENT: [f32; 4] = [0.3, 0.3, 0.5, 0.5];
/// The entry right after a question is likely its answer, and an answer seldom repeats the subject.
const LENT_BY_QUESTION: [f32; 4] = [LENT[0], LENT[1], 1.0, LENT[3]];

/// What one slot has of the query.
#[derive(Clone, Copy, Default)]
pub struct DocScore {
    pub score: f32,
    /// How many of the terms of the query's phrases it holds.
    pub phrase_terms: u16,
    /// Whether it holds a term that makes it a hit.
    pub is_found: bool,
    /// The last clue that added to the score, and how much.
    clue: u16,
    gain: f32,
}

impl DocScore {
    /// Of all that one clue offers, only the most counts.
    fn offer(&mut self, clue: u16, gain: f32) {
        let counted = if self.clue == clue { self.gain } else { 0.0 };
        (self.clue, self.gain) = (clue, gain.max(counted));
        self.score += self.gain - counted;
    }
}

/// One term or date of the query, and where it is in each part.
struct TermPostings {
    postings: Vec<Vec<Posting>>,
    weight: f32,
    finds: bool,
    is_in_phrase: bool,
    is_date: bool,
}

impl TermPostings {
    fn of_term(parts: &[&Shard], text: &str, term: &Term) -> tantivy::Result<Self> {
        let postings = parts
            .iter()
            .map(|part| part.postings(text))
            .collect::<Result<_, _>>()?;
        let Term {
            weight,
            finds,
            is_in_phrase,
            ..
        } = *term;
        Ok(Self {
            postings,
            weight,
            finds,
            is_in_phrase,
            is_date: false,
        })
    }

    fn of_period(parts: &[&Shard], period: Day, finds: bool) -> Self {
        let within = |part: &&Shard| {
            let slots = (0..)
                .zip(&part.slots)
                .filter(|(_, it)| it.day.is_within(period));
            slots.map(|(slot, _)| Posting { slot, count: 1 }).collect()
        };
        let postings = parts.iter().map(within).collect();
        Self {
            postings,
            weight: 1.0,
            finds,
            is_in_phrase: false,
            is_date: true,
        }
    }

    fn entry_count(&self) -> usize {
        self.postings.iter().map(Vec::len).sum()
    }
}

/// For each part, a tally for each slot.
pub fn tallies(parts: &[&Shard], wanted: &ParsedQuery) -> tantivy::Result<Vec<Vec<DocScore>>> {
    let count = parts.iter().map(|part| part.live_count).sum::<usize>() as f32;
    let length = parts.iter().map(|part| part.total_length).sum::<u64>() as f32;
    let per_word = K1 * B * count / length.max(1.0);
    let mut tallies: Vec<_> = parts
        .iter()
        .map(|it| vec![DocScore::default(); it.slots.len()])
        .collect();
    let mut number = 0;
    each_clue(parts, wanted, |clue| {
        number += 1;
        let holders = clue.entry_count() as f32;
        let weight = clue.weight * (1.0 + (count - holders + 0.5) / (holders + 0.5)).ln();
        let lends = !clue.is_date && wanted.terms.len() > 1;
        for ((part, tallies), postings) in parts.iter().zip(&mut tallies).zip(&clue.postings) {
            for &Posting { slot, count } in postings {
                let DocStats {
                    length,
                    neighbours,
                    is_question,
                    ..
                } = part.slots[slot as usize];
                let damping = K1 * (1.0 - B) + per_word * length as f32;
                let strength = count as f32 * (K1 + 1.0) / (count as f32 + damping);
                let gain = if clue.is_date {
                    weight
                } else {
                    weight * strength
                };
                let tally = &mut tallies[slot as usize];
                tally.offer(number, gain);
                tally.phrase_terms += u16::from(clue.is_in_phrase);
                tally.is_found |= clue.finds;
                if lends && neighbours != [slot; 4] {
                    let shares = if is_question { LENT_BY_QUESTION } else { LENT };
                    for (neighbour, share) in neighbours.into_iter().zip(shares) {
                        tallies[neighbour as usize].offer(number, share * gain);
                    }
                }
            }
        }
    })?;
    Ok(tallies)
}

fn each_clue(
    parts: &[&Shard],
    wanted: &ParsedQuery,
    mut take: impl FnMut(TermPostings),
) -> tantivy::Result<()> {
    let mut unknown = Vec::new();
    for term in &wanted.terms {
        match TermPostings::of_term(parts, &term.text, term)? {
            clue if clue.entry_count() > 0 => take(clue),
            _ => unknown.extend((term.finds && !term.is_in_phrase).then_some(term)),
        }
    }
    for term in unknown.into_iter().take(MAX_RESPELT_WORDS) {
        respellings(parts, term, wanted)?
            .into_iter()
            .for_each(&mut take);
    }
    // A day finds entries, and the month around it then only ranks them.
    for &period in &wanted.periods {
        let has_narrower = wanted
            .periods
            .iter()
            .any(|it| *it != period && it.is_within(period));
        take(TermPostings::of_period(
            parts,
            period,
            period.is_surely_a_date() && !has_narrower,
        ));
    }
    Ok(())
}

/// The second try for a word that no entry holds: the nearest words that some entry does hold.
fn respellings(
    parts: &[&Shard],
    term: &Term,
    wanted: &ParsedQuery,
) -> tantivy::Result<Vec<TermPostings>> {
    let mut near: Vec<_> = parts
        .iter()
        .flat_map(|it| it.vocabulary.respellings(&term.word))
        .collect();
    near.sort_unstable_by_key(|&(slips, text)| (slips, text.len(), text));
    near.dedup();
    let (mut clues, mut fewest) = (Vec::new(), None);
    for (slips, text) in near {
        if clues.len() == MAX_RESPELLINGS || fewest.is_some_and(|fewest| fewest < slips) {
            break;
        }
        let clue = TermPostings::of_term(parts, text, term)?;
        if clue.entry_count() > 0 && wanted.terms.iter().all(|it| it.text != text) {
            fewest = Some(slips);
            clues.push(TermPostings {
                weight: clue.weight * RESPELT_WEIGHT,
                ..clue
            });
        }
    }
    Ok(clues)
}

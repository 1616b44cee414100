//! How strongly an entry bears on a task, on a scale that is the same in a store of any size.
//!
//! A search only ranks. What comes unasked must also know when to stay silent, so here the unit is
//! one word that no other entry has. docs/performance.md has the measurements.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use super::matches::Admission;
use super::query::{ParsedQuery, QUOTES};
use super::rank;
use super::select::{Address, best};
use super::shard::Shard;
use super::terms::{term_of, terms};
use super::words::each_word;
use crate::model::field::{FILES, TAGS, TOPIC};
use crate::model::{Entry, Result, cut_short};

/// Words that most requests to an agent have, whatever they are about.
const GENERIC_WORDS: &str = "add added adjust again ahead all back bit bug carry change check clean \
    code comment continue create delete diff done drop edit explain file fine first fix get go good \
    great hello help hi implement improve issue keep last let like line long look make made more \
    move need new next no not now ok okay one only other out plan please problem put read remove \
    right run see show small sorry spelling start step still stop sure take tell thank thing think \
    try typo up update use wait want way work write wrong yes";
/// Words that entries on any subject are likely to hold.
pub const COMMON_WORDS: &str = "add api app application build call change check client code \
    command config data day default docs documentation endpoint error fail feature file first fix \
    function good high issue job large last library limit long low method module new number old \
    one option page problem process production project release remove request response result \
    return run server service set slow small start support system team test time tool two update \
    user value version week work wrong";
/// A common word among the first few terms of an entry is taken for its subject.
const OPENING_TERMS: usize = 4;
const GENERIC_WEIGHT: f32 = 0.3;
/// What a word adds, beyond its BM25, if it is in the entry's first line, or in one of its paths.
const SUBJECT_BONUS: f32 = 0.7;
const PATH_BONUS: f32 = 0.7;
/// What two words add if they stand side by side in both the task and the entry.
const PAIR_BONUS: f32 = 0.4;
const MAX_SUBJECT_CHARS: usize = 200;
/// Pairs are looked for in this much of an entry.
const MAX_PAIRED_CHARS: usize = 8_000;
/// Words that no entry has show that a task is about something else. They take up to this share
/// off, in a store that is large enough to have seen most of its project's words.
const UNKNOWN_PENALTY: f32 = 0.5;
const LARGE_STORE: f32 = 1_000.0;
/// A task with more terms than this matches some by chance, and needs more of them.
const USUAL_TERMS: f32 = 12.0;
/// In a store with fewer entries, how rare a word is says little.
const SMALL_STORE: f32 = 100.0;
/// A little under one unit. It doubles towards a large store, which has most everyday words in
/// some entry or other.
const DISTINCTIVE: f32 = 0.9;
const CANDIDATES: usize = 30;

pub struct Rated {
    pub entry: Arc<Entry>,
    pub strength: f32,
    /// The share of the task's words that it has, generic ones aside. It is 0 where those words
    /// are so common that this says nothing.
    pub coverage: f32,
    /// It shares one common word with the task, and that word is not what both are about.
    pub is_passing_mention: bool,
}

/// Rates the best few entries of each of `groups`. One that shares only generic words is left out.
pub fn rate(shards: &[&dyn Shard], task: &str, groups: &[&dyn Admission]) -> Result<Vec<Rated>> {
    let Some(query) = parse(task) else {
        return Ok(Vec::new());
    };
    let scores = rank::exact_scores(shards, &query)?;
    let task = TaskTerms::new(task, &query, &scores);
    let mut seen = HashSet::new();
    let mut rated = Vec::new();
    for group in groups {
        let score_of = |address: Address| {
            let doc = &scores.by_slot[address.shard][address.slot as usize];
            (doc.is_found && group.admits_slot(address)).then_some(doc.score)
        };
        for found in best(shards, score_of, CANDIDATES, |_, entry| {
            group.admits_entry(entry)
        })? {
            if seen.insert(found.address) {
                let doc = &scores.by_slot[found.address.shard][found.address.slot as usize];
                rated.push(Rated {
                    strength: task.scale * (found.score / scores.unit + task.bonus(&found.entry)),
                    coverage: task.coverage(doc.phrase_terms),
                    is_passing_mention: doc.phrase_terms == 1
                        && task.is_mentioned_in_passing(&found.entry),
                    entry: found.entry,
                });
            }
        }
    }
    Ok(rated)
}

/// Returns `None` for a task that has only generic words.
fn parse(task: &str) -> Option<ParsedQuery> {
    static GENERIC: LazyLock<HashSet<String>> =
        LazyLock::new(|| terms(GENERIC_WORDS).into_iter().collect());
    if terms(task).iter().all(|term| GENERIC.contains(term)) {
        return None;
    }
    let mut query = ParsedQuery::parse(&task.replace(QUOTES, " "));
    for term in &mut query.terms {
        if GENERIC.contains(&term.text) {
            term.weight *= GENERIC_WEIGHT;
            term.finds = false;
        }
        // The scorer counts how many of these an entry has.
        term.is_in_phrase = term.finds;
    }
    Some(query)
}

struct TaskTerms<'a> {
    /// Each term, with what it is worth in units.
    weights: Vec<(&'a str, f32)>,
    sequence: Vec<String>,
    specific_count: usize,
    /// Those of its specific terms that are [`COMMON_WORDS`].
    common: Vec<&'a str>,
    /// Whether its specific terms together are about as rare as a word that one entry has.
    is_distinctive: bool,
    scale: f32,
}

impl<'a> TaskTerms<'a> {
    fn new(task: &str, query: &'a ParsedQuery, scores: &rank::ExactScores) -> Self {
        static COMMON: LazyLock<HashSet<String>> =
            LazyLock::new(|| terms(COMMON_WORDS).into_iter().collect());
        let mut weights = Vec::new();
        let mut common = Vec::new();
        let (mut specific, mut unknown, mut rarity) = (0_usize, 0_usize, 0.0);
        for (term, idf) in query.terms.iter().zip(&scores.idfs) {
            let weight = term.weight * idf.unwrap_or_default() / scores.unit;
            weights.push((term.text.as_str(), weight));
            if term.finds {
                specific += 1;
                unknown += usize::from(idf.is_none());
                rarity += weight;
                if COMMON.contains(&term.text) {
                    common.push(term.text.as_str());
                }
            }
        }
        let maturity = (scores.entry_count / LARGE_STORE).min(1.0);
        let penalty = UNKNOWN_PENALTY * maturity * unknown as f32 / specific.max(1) as f32;
        let length = (specific as f32 / USUAL_TERMS).max(1.0).sqrt();
        Self {
            weights,
            sequence: terms(task),
            specific_count: specific,
            common,
            is_distinctive: rarity >= DISTINCTIVE * (1.0 + maturity * maturity)
                || scores.entry_count < SMALL_STORE,
            scale: (1.0 - penalty) / length,
        }
    }

    fn coverage(&self, terms_held: u8) -> f32 {
        if self.is_distinctive {
            f32::from(terms_held) / self.specific_count.max(1) as f32
        } else {
            0.0
        }
    }

    /// `entry` has just one of the task's specific terms.
    fn is_mentioned_in_passing(&self, entry: &Entry) -> bool {
        if self.common.is_empty() {
            return false;
        }
        let is_common = |term: &String| self.common.contains(&term.as_str());
        let mut labels = entry.get(TAGS).unwrap_or_default();
        labels.extend([entry.name(), entry.get(TOPIC)].into_iter().flatten());
        if terms(&labels.join(" ")).iter().any(is_common) {
            return false;
        }
        let text = terms(&cut_short(&entry.text, MAX_PAIRED_CHARS, ""));
        let position = text.iter().position(is_common);
        position.is_some_and(|position| self.specific_count > 1 || position >= OPENING_TERMS)
    }

    fn bonus(&self, entry: &Entry) -> f32 {
        let first_line = entry.text.lines().next().unwrap_or_default();
        let mut subject = cut_short(first_line, MAX_SUBJECT_CHARS, "");
        for name in [entry.name(), entry.get(TOPIC)].into_iter().flatten() {
            subject = format!("{subject} {name}");
        }
        let paths = entry.get(FILES).unwrap_or_default().join(" ");
        let text = terms(&cut_short(&entry.text, MAX_PAIRED_CHARS, ""));
        let task_pairs: HashSet<&[String]> = self.sequence.windows(2).collect();
        let shared_pairs: HashSet<_> = text
            .windows(2)
            .filter(|pair| task_pairs.contains(pair))
            .collect();
        SUBJECT_BONUS * self.weight_in(&subject)
            + PATH_BONUS * self.weight_in(&paths)
            + PAIR_BONUS * shared_pairs.len() as f32
    }

    /// Returns what the task's terms that stand in `text` are worth.
    fn weight_in(&self, text: &str) -> f32 {
        let mut held = HashSet::new();
        each_word(text, |word, _| {
            held.insert(term_of(word).into_owned());
        });
        let shared = self.weights.iter().filter(|(term, _)| held.contains(*term));
        shared.map(|(_, weight)| weight).sum()
    }
}

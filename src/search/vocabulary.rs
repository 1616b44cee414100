//! From words to the terms that are indexed, and from a misspelt word to those that were seen.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer};

/// Words that say nothing of a subject, and the ends of contractions. "not" is none of them: it
/// is half of what a bug report or a rule says.
const STOP_WORDS: &str = "a about also am an and any are as at be because been being both but by \
    can could d did do does doing each for from had has have having he her here hers herself him \
    himself his how i if in into is it its itself just ll m me my myself of on or our ours re s \
    she should so some such than that the their theirs them themselves then there these they this \
    those to too us ve very was we were what when where which while who whom whose why will with \
    would you your yours yourself \
    а бы в во вы где да для же за и из или к как когда ли мы на но о об он она они от по с со \
    то у что это я";

const SHORTEST_TO_RESPELL: usize = 4;
const SHORTEST_FOR_ONE_SLIP: usize = 5;
const SHORTEST_FOR_TWO_SLIPS: usize = 9;

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// It tells hits apart, but on its own it would find half of all entries.
pub fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "no" | "не")
}

/// The words met so far. Each is stemmed once.
pub struct Vocabulary {
    english: TextAnalyzer,
    russian: TextAnalyzer,
    stems: HashMap<Arc<str>, Arc<str>>,
    spellings: Vec<Spelling>,
}

/// A word, with what rules it out as a respelling at a glance.
struct Spelling {
    word: Arc<str>,
    length: usize,
    letters: u32,
}

impl Spelling {
    fn of(word: Arc<str>) -> Self {
        let letters = word
            .chars()
            .fold(0, |set, letter| set | 1 << (u32::from(letter) % 32));
        Self {
            length: word.chars().count(),
            letters,
            word,
        }
    }

    /// How many slips turn `meant` into this, if few enough. Stopping early counts as the worst.
    fn slips_from(&self, meant: &Self) -> Option<usize> {
        let allowed = if self.length < SHORTEST_FOR_TWO_SLIPS {
            1
        } else {
            2
        };
        let differing = (self.letters ^ meant.letters).count_ones() as usize;
        // In a short word, another letter makes another word. Two that swapped places do not.
        let is_near = match self.length < SHORTEST_FOR_ONE_SLIP {
            true => differing == 0,
            false => differing <= 2 * allowed,
        };
        let slips = (is_near && self.length.abs_diff(meant.length) <= allowed)
            .then(|| strsim::osa_distance(&self.word, &meant.word));
        let is_start = || self.letters & !meant.letters == 0 && meant.word.starts_with(&*self.word);
        slips
            .filter(|slips| *slips <= allowed)
            .or_else(|| is_start().then_some(3))
    }
}

impl Default for Vocabulary {
    fn default() -> Self {
        let [english, russian] = [Language::English, Language::Russian].map(|language| {
            TextAnalyzer::builder(RawTokenizer::default())
                .filter(Stemmer::new(language))
                .build()
        });
        Self {
            english,
            russian,
            stems: HashMap::new(),
            spellings: Vec::new(),
        }
    }
}

impl Vocabulary {
    /// Adds the term of a folded word to `into`.
    pub fn push_term(&mut self, word: &str, into: &mut String) {
        if let Some(stem) = self.stems.get(word) {
            return into.push_str(stem);
        }
        let stemmer = match word {
            _ if word.bytes().all(|it| it.is_ascii_lowercase()) => &mut self.english,
            _ if word.chars().all(|it| ('а'..='я').contains(&it)) => &mut self.russian,
            _ => return into.push_str(word),
        };
        let mut tokens = stemmer.token_stream(word);
        let stem = tokens.next().map_or(word, |token| &token.text);
        into.push_str(stem);
        let word = Arc::<str>::from(word);
        let stem = if *stem == *word {
            word.clone()
        } else {
            stem.into()
        };
        self.spellings.push(Spelling::of(word.clone()));
        self.stems.insert(word, stem);
    }

    pub fn term(&mut self, word: &str) -> String {
        let mut term = String::new();
        self.push_term(word, &mut term);
        term
    }

    /// The terms of the known words that `word` may stand for, each with its count of slips.
    pub fn respellings(&self, word: &str) -> Vec<(usize, &str)> {
        let typed = Spelling::of(word.into());
        if typed.length < SHORTEST_TO_RESPELL || !word.chars().all(char::is_alphabetic) {
            return Vec::new();
        }
        let near = self
            .spellings
            .iter()
            .filter_map(|it| Some((typed.slips_from(it)?, &it.word)));
        near.filter(|(_, word)| !is_stop_word(word))
            .filter_map(|(slips, word)| Some((slips, &**self.stems.get(word)?)))
            .collect()
    }
}

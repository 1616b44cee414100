//! Fuzzy matching: from a misspelt or unfinished word to the indexed words that it may stand for.

use super::terms::is_stop_word;

const MIN_LETTERS: usize = 4;
const MIN_LETTERS_FOR_ONE_EDIT: usize = 5;
const MIN_LETTERS_FOR_TWO_EDITS: usize = 9;
/// A word that only starts with the typed one counts as further off than any misspelling.
const PREFIX_DISTANCE: usize = 3;

/// A word, with two numbers that rule most others out without comparing letters.
pub struct Spelling {
    word: Box<str>,
    length: usize,
    /// One bit for each letter that it has.
    letters: u32,
}

impl Spelling {
    pub fn of(word: &str) -> Self {
        let mut length = 0;
        let mut letters = 0;
        for letter in word.chars() {
            length += 1;
            letters |= 1 << (u32::from(letter) % 32);
        }
        Self {
            word: word.into(),
            length,
            letters,
        }
    }

    /// Returns how many edits turn `meant` into this word, if they are few enough.
    fn edit_distance(&self, meant: &Self) -> Option<usize> {
        let allowed = if self.length < MIN_LETTERS_FOR_TWO_EDITS {
            1
        } else {
            2
        };
        // In a short word, another letter makes another word. Two that swapped places do not.
        let allowed_letters = if self.length < MIN_LETTERS_FOR_ONE_EDIT {
            0
        } else {
            2 * allowed
        };
        let differing_letters = (self.letters ^ meant.letters).count_ones() as usize;
        if differing_letters <= allowed_letters && self.length.abs_diff(meant.length) <= allowed {
            let distance = strsim::osa_distance(&self.word, &meant.word);
            if distance <= allowed {
                return Some(distance);
            }
        }
        let is_prefix = self.letters & !meant.letters == 0 && meant.word.starts_with(&*self.word);
        is_prefix.then_some(PREFIX_DISTANCE)
    }
}

pub struct FuzzyMatch<'a> {
    pub word: &'a str,
    pub distance: usize,
}

/// Returns whether a word is one that is worth looking for under other spellings.
pub fn can_be_misspelt(word: &str) -> bool {
    word.chars().count() >= MIN_LETTERS && word.chars().all(char::is_alphabetic)
}

/// Returns the words of `vocabulary` that `typed` may stand for.
pub fn fuzzy_matches<'a>(typed: &str, vocabulary: &'a [Spelling]) -> Vec<FuzzyMatch<'a>> {
    let typed = Spelling::of(typed);
    let mut matches = Vec::new();
    for known in vocabulary {
        if let Some(distance) = typed.edit_distance(known)
            && !is_stop_word(&known.word)
        {
            matches.push(FuzzyMatch {
                word: &known.word,
                distance,
            });
        }
    }
    matches
}

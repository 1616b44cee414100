//! Seeded text whose words are as unevenly common as those of real prose (Zipf's law).

pub const COMMONEST_WORD: &str = "bacon";
const VOCABULARY: usize = 20_000;
const SYLLABLES: [&str; 20] = [
    "ba", "con", "de", "fi", "gra", "hol", "ji", "ka", "lom", "mu", "nep", "or", "pli", "qua",
    "ro", "sta", "tu", "vex", "wa", "zo",
];

pub struct Corpus {
    random: fastrand::Rng,
    /// The most common first.
    words: Vec<String>,
}

impl Corpus {
    pub fn new() -> Self {
        // Smaller numbers would give words of one syllable.
        let numbers = SYLLABLES.len()..SYLLABLES.len() + VOCABULARY;
        Self {
            random: fastrand::Rng::with_seed(1),
            words: numbers.map(spell).collect(),
        }
    }

    /// Returns about 140 characters.
    pub fn text(&mut self) -> String {
        let count = self.random.usize(12..=28);
        self.words(count)
    }

    /// Returns four words, drawn like those of the texts, so most queries have a very common one.
    pub fn query(&mut self) -> String {
        self.words(4)
    }

    fn words(&mut self, count: usize) -> String {
        let mut words = Vec::with_capacity(count);
        for _ in 0..count {
            let rank = (VOCABULARY as f64).powf(self.random.f64()) as usize;
            words.push(self.words[rank - 1].as_str());
        }
        words.join(" ")
    }
}

/// Returns a word with a syllable for each digit of `number` in base 20.
fn spell(mut number: usize) -> String {
    let mut word = String::new();
    while number > 0 {
        word.push_str(SYLLABLES[number % SYLLABLES.len()]);
        number /= SYLLABLES.len();
    }
    word
}

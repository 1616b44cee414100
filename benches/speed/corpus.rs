//! Seeded text whose words are as unevenly common as those of real prose (Zipf's law).

const VOCABULARY: usize = 20_000;
const SYLLABLES: [&str; 20] = [
    "ba", "con", "de", "fi", "gra", "hol", "ji", "ka", "lom", "mu", "nep", "or", "pli", "qua",
    "ro", "sta", "tu", "vex", "wa", "zo",
];

pub struct Corpus {
    random: fastrand::Rng,
    words: Vec<String>,
}

impl Corpus {
    pub fn new() -> Self {
        let spelled = |mut number: usize| {
            let syllables = std::iter::from_fn(|| {
                let syllable = (number > 0).then(|| SYLLABLES[number % SYLLABLES.len()]);
                number /= SYLLABLES.len();
                syllable
            });
            syllables.collect()
        };
        Self {
            random: fastrand::Rng::with_seed(1),
            words: (20..20 + VOCABULARY).map(spelled).collect(),
        }
    }

    fn words(&mut self, count: usize) -> String {
        let mut rank = || (VOCABULARY as f64).powf(self.random.f64()) as usize - 1;
        Vec::from_iter((0..count).map(|_| &*self.words[rank()])).join(" ")
    }

    /// About 140 characters.
    pub fn text(&mut self) -> String {
        let count = self.random.usize(12..=28);
        self.words(count)
    }

    /// Four words, drawn like those of the texts, so that most queries have a very common one.
    pub fn query(&mut self) -> String {
        self.words(4)
    }
}

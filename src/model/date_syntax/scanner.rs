//! The tokens that dates and times are made of.

pub struct ScannedNumber {
    pub value: u32,
    pub digits: usize,
}

/// A backtracking parser. A method that fails may have consumed text, unless it runs in `attempt`.
#[derive(Clone, Copy)]
pub struct DateScanner<'a> {
    pub rest: &'a str,
}

impl<'a> DateScanner<'a> {
    /// Runs `read`, and consumes nothing if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let value = read(&mut trial)?;
        *self = trial;
        Some(value)
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|next| !is_wanted(next));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips a run of these characters. A space among them stands for any white space.
    pub fn skip(&mut self, chars: &str) {
        let skips_space = chars.contains(' ');
        self.take_while(|next| chars.contains(next) || (skips_space && next.is_whitespace()));
    }

    /// Takes the next character if it is one of `chars`.
    pub fn char_of(&mut self, chars: &str) -> Option<char> {
        let next = self
            .rest
            .chars()
            .next()
            .filter(|next| chars.contains(*next))?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn number(&mut self) -> Option<ScannedNumber> {
        let text = self.take_while(|next| next.is_ascii_digit());
        Some(ScannedNumber {
            value: text.parse().ok()?,
            digits: text.len(),
        })
    }

    /// Takes a number of one or two digits.
    pub fn short_number(&mut self) -> Option<u32> {
        let number = self.number()?;
        (number.digits <= 2).then_some(number.value)
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_alphabetic())
    }

    /// Takes the next word if it is one of `words` in any letter case, and returns its index.
    pub fn word_of(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|scanner| {
            let word = scanner.word();
            words
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word))
        })
    }

    /// Takes one of `names`, or three or more of its first letters. Returns its number, from 1.
    pub fn name_of(&mut self, names: &[&str]) -> Option<u32> {
        let word = self.word();
        if word.len() < 3 {
            return None;
        }
        let index = names.iter().position(|name| {
            let start = name.get(..word.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(word))
        })?;
        Some(index as u32 + 1)
    }

    /// Takes the first of `texts` that comes next, and returns its index.
    pub fn text_of(&mut self, texts: &[&str]) -> Option<usize> {
        let index = texts.iter().position(|text| self.rest.starts_with(text))?;
        self.rest = &self.rest[texts[index].len()..];
        Some(index)
    }

    /// Returns whether the last token ends here, and is not the start of a longer word or number.
    pub fn is_at_end_of_token(&self) -> bool {
        !self
            .rest
            .starts_with(|next: char| next.is_ascii_alphanumeric())
    }

    /// Returns whether nothing follows, or a mark that sets a title apart.
    pub fn is_at_end_or_separator(&self) -> bool {
        let mut ahead = *self;
        ahead.skip(" ");
        ahead.rest.is_empty() || ahead.char_of("-–—:|").is_some()
    }
}

//! Cutting text into words, the same way for entries and for queries.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfkc};

/// A longer word is a hash or encoded data, which its start tells apart well enough.
const WORD_CHARS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordRole {
    /// A word on its own.
    Word,
    /// One of the words of `camelCase`, `snake_case`, `kebab-case` or `1.2.3`.
    Part,
    /// Such parts as one word.
    Compound,
    /// The start of a version, such as `1.2` of `1.2.3`.
    Series,
    /// One character of several, in a script that is written without spaces.
    Character,
    /// Two such characters side by side.
    Pair,
}

impl WordRole {
    /// Whether it has a place of its own in the text, and does not repeat its neighbours.
    pub fn is_in_sequence(self) -> bool {
        !matches!(self, Self::Compound | Self::Series | Self::Pair)
    }
}

/// Calls `take` with each word, in lower case and without accents.
pub fn each_word(text: &str, mut take: impl FnMut(&str, WordRole)) {
    let is_normal = text.is_ascii() || is_nfkc(text);
    let text = if is_normal {
        Cow::Borrowed(text)
    } else {
        text.nfkc().collect()
    };
    let mut folded = String::new();
    let mut emit = |word: &str, role| {
        fold(word, &mut folded);
        if !folded.is_empty() {
            take(&folded, role);
        }
    };
    let mut rest = &*text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        let unspaced = rest
            .find(|letter| !is_unspaced(letter))
            .unwrap_or(rest.len());
        let length = if unspaced == 0 {
            identifier(rest, &mut emit)
        } else {
            characters(&rest[..unspaced], &mut emit);
            unspaced
        };
        rest = &rest[length..];
    }
}

/// Emits the words of the identifier that `text` starts with, and returns its length.
fn identifier(text: &str, emit: &mut impl FnMut(&str, WordRole)) -> usize {
    // The part that is being read.
    let mut start = 0;
    let mut end = 0;
    let mut has_parts = false;
    let mut before = ' ';
    for (offset, letter) in text.char_indices() {
        let after = &text[offset + letter.len_utf8()..];
        let joins = matches!(letter, '_' | '-')
            || (letter == '.' && before.is_ascii_digit() && after.starts_with(char::is_numeric));
        if !joins {
            // Two hyphens are a dash.
            if !is_spaced_letter(letter) || text[end..offset].contains("--") {
                break;
            }
            if end < offset || starts_part(before, letter, after) {
                emit(&text[start..end], WordRole::Part);
                start = offset;
                has_parts = true;
            }
            end = offset + letter.len_utf8();
        }
        before = letter;
    }
    if !has_parts && let Some(negation) = negation(text, end) {
        emit(negation.verb, WordRole::Word);
        emit("not", WordRole::Word);
        return negation.length;
    }
    emit(
        &text[start..end],
        if has_parts {
            WordRole::Part
        } else {
            WordRole::Word
        },
    );
    // C, C++ and C# are three languages.
    let sign = ["++", "#"]
        .into_iter()
        .find(|sign| end == 1 && text[end..].starts_with(sign));
    // Version 20.11.1 is also a 20.11.
    for (dot, _) in text[..end].match_indices('.').skip(1).take(2) {
        emit(&text[..dot], WordRole::Series);
    }
    if has_parts || sign.is_some() {
        emit(&text[..end + sign.map_or(0, str::len)], WordRole::Compound);
    }
    end
}

/// A word such as "doesn't" or "cannot".
struct Negation<'a> {
    verb: &'a str,
    /// Of the whole word, in bytes.
    length: usize,
}

/// Reads a negation that begins with the word up to `end`.
fn negation(text: &str, end: usize) -> Option<Negation<'_>> {
    let (word, after) = text.split_at(end);
    if word.eq_ignore_ascii_case("cannot") {
        return Some(Negation {
            verb: "can",
            length: end,
        });
    }
    let rest = after.strip_prefix(['\'', '’'])?.strip_prefix(['t', 'T'])?;
    let verb = match word.strip_suffix(['n', 'N'])? {
        _ if rest.starts_with(char::is_alphanumeric) => return None,
        verb if verb.eq_ignore_ascii_case("ca") => "can",
        verb if verb.eq_ignore_ascii_case("wo") => "will",
        verb => verb,
    };
    Some(Negation {
        verb,
        length: text.len() - rest.len(),
    })
}

/// Returns whether `letter` starts a part of a name in camel case: `parse|HTTP|Header`, but not `URLs`.
fn starts_part(before: char, letter: char, after: &str) -> bool {
    let goes_on_in_lower_case = || {
        after
            .chars()
            .take(2)
            .filter(|letter| letter.is_lowercase())
            .count()
            == 2
    };
    letter.is_uppercase()
        && (before.is_lowercase() || (before.is_alphanumeric() && goes_on_in_lower_case()))
}

/// Where words end is unknown without a dictionary, so each character and each pair may be one.
fn characters(run: &str, emit: &mut impl FnMut(&str, WordRole)) {
    let mut previous = None;
    for (offset, letter) in run.char_indices() {
        let end = offset + letter.len_utf8();
        emit(
            &run[offset..end],
            if end - offset == run.len() {
                WordRole::Word
            } else {
                WordRole::Character
            },
        );
        if let Some(start) = previous.replace(offset) {
            emit(&run[start..end], WordRole::Pair);
        }
    }
}

fn is_spaced_letter(letter: char) -> bool {
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric();
    }
    (letter.is_alphanumeric() || is_combining_mark(letter)) && !is_unspaced(letter)
}

/// Chinese, Japanese, Thai and their like, and Korean, whose particles join the word.
fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1100}'..='\u{11FF}'
        | '\u{1780}'..='\u{17FF}' | '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30FA}'
        | '\u{30FC}'..='\u{31FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Puts `word` into `into` in lower case, without accents, `_` or `-`.
fn fold(word: &str, into: &mut String) {
    into.clear();
    for letter in word
        .chars()
        .filter(|letter| !matches!(letter, '_' | '-'))
        .take(WORD_CHARS)
    {
        if letter.is_ascii() {
            into.push(letter.to_ascii_lowercase());
        } else {
            for lower in letter.to_lowercase() {
                push_without_accent(lower, into);
            }
        }
    }
}

fn push_without_accent(letter: char, into: &mut String) {
    match letter {
        'ß' => into.push_str("ss"),
        'æ' => into.push_str("ae"),
        'œ' => into.push_str("oe"),
        'ø' => into.push('o'),
        'ł' => into.push('l'),
        'đ' => into.push('d'),
        'ı' => into.push('i'),
        'ς' => into.push('σ'),
        'ё' => into.push('е'),
        // Latin and Greek. Elsewhere a mark makes another letter: й is not и, nor が か.
        '\0'..='\u{03FF}' | '\u{1E00}'..='\u{1FFF}' => decompose_canonical(letter, |piece| {
            if !is_combining_mark(piece) {
                into.push(piece);
            }
        }),
        _ => into.push(letter),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn words(text: &str) -> String {
        let mut words = Vec::new();
        each_word(text, |word, _| words.push(word.to_owned()));
        words.join(" ")
    }

    #[test]
    fn identifiers_give_their_parts_and_the_whole() {
        assert_eq!(
            words("parseHTTPHeader"),
            "parse http header parsehttpheader"
        );
        assert_eq!(words("__MAX_RETRIES__ URLs"), "max retries maxretries urls");
        assert_eq!(
            words("src/auth/jwt-utils.ts"),
            "src auth jwt utils jwtutils ts"
        );
        assert_eq!(words("e-mail--now"), "e mail email now");
        assert_eq!(
            words("base64Encode 1.20."),
            "base64 encode base64encode 1 20 1.20"
        );
        assert_eq!(words("20.11.1"), "20 11 1 20.11 20.11.1");
        assert_eq!(words("C++, C#"), "c c++ c c#");
    }

    #[test]
    fn negations_are_spelled_out() {
        assert_eq!(
            words("Doesn’t can't cannot won't"),
            "does not can not can not will not"
        );
        assert_eq!(words("in'these Ann's"), "in these ann s");
    }

    #[test]
    fn accents_and_widths_are_folded() {
        assert_eq!(
            words("Café cafe\u{301} Straße Łódź ＡＰＩ"),
            "cafe cafe strasse lodz api"
        );
        assert_eq!(words("Ёлочный"), "елочный");
    }

    #[test]
    fn unspaced_scripts_give_characters_and_pairs() {
        assert_eq!(words("用Redis缓存。"), "用 redis 缓 存 缓存");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn any_text_gives_words_without_blanks(text in "(\\PC|[aZ_.1#+ ]){0,40}") {
            each_word(&text, |word, _| assert!(!word.is_empty() && !word.contains(' ')));
        }
    }
}

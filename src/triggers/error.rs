//! One item of an entry's `errors`, and the output that it is looked for in.

use std::collections::BTreeSet;

const MAX_CHARS: usize = 1_000;
/// With fewer letters than this, such as in `404`, the numbers are what it says.
const MIN_LETTERS: usize = 3;
/// So many digits right after a letter are a code, as in `E0382` and `TS2345`, and no number.
const MIN_CODE_DIGITS: usize = 3;
const HEAD_CHARS: usize = 4;
/// Of a longer output, this much of the start and of the end is looked at.
const END_BYTES: usize = 256 << 10;

pub struct ErrorTrigger {
    plain: String,
    keeps_numbers: bool,
    head: String,
}

impl ErrorTrigger {
    /// Fails, with the reason, on a text that every output would hold.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.chars().count() > MAX_CHARS {
            return Err(format!(
                "is longer than {MAX_CHARS} characters, and no one line of an error"
            ));
        }
        let text = without_colours(text).to_lowercase();
        let keeps_numbers = plain(&text, false).matches(char::is_alphabetic).count() < MIN_LETTERS;
        let plain = plain(&text, keeps_numbers);
        if plain.matches(char::is_alphanumeric).count() < MIN_LETTERS {
            return Err("is too short to tell one error from another".into());
        }
        // Its first word may be the end of a longer one in the output.
        let longest = words(&text).skip(1).max_by_key(|word| word.len());
        let head = longest.and_then(head_of).unwrap_or_default().into();
        Ok(Self {
            plain,
            keeps_numbers,
            head,
        })
    }

    /// Returns one of the [`Output::heads`] of each output that holds it.
    pub fn head(&self) -> &str {
        &self.head
    }

    pub fn matches(&self, output: &Output) -> bool {
        if self.keeps_numbers {
            // `404` is not in `14042`.
            let is_digit = |letter: char| letter.is_ascii_digit();
            let text = &output.with_numbers;
            return text.match_indices(&self.plain).any(|(start, found)| {
                !text[..start].ends_with(is_digit)
                    && !text[start + found.len()..].starts_with(is_digit)
            });
        }
        output.plain.contains(&self.plain)
    }

    /// A longer one is more specific.
    pub fn length(&self) -> usize {
        self.plain.len()
    }
}

/// What a command printed or a tool failed with, ready to be searched.
pub struct Output {
    /// In lower case, without colours.
    text: String,
    plain: String,
    with_numbers: String,
}

impl Output {
    pub fn new(output: &str) -> Self {
        let text = if output.len() > 2 * END_BYTES {
            let start = &output[..output.floor_char_boundary(END_BYTES)];
            let end = &output[output.floor_char_boundary(output.len() - END_BYTES)..];
            without_colours(&format!("{start}\n{end}"))
        } else {
            without_colours(output)
        };
        let text = text.to_lowercase();
        Self {
            plain: plain(&text, false),
            with_numbers: plain(&text, true),
            text,
        }
    }

    /// Returns the start of each word, and the empty head of the triggers that have only one word.
    pub fn heads(&self) -> BTreeSet<&str> {
        words(&self.text).filter_map(head_of).chain([""]).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    // A hexadecimal number has letters, and is no word.
    let tokens = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|token| !token.starts_with("0x"));
    tokens
        .flat_map(|token| token.split(char::is_numeric))
        .filter(|word| !word.is_empty())
}

fn head_of(word: &str) -> Option<&str> {
    let (offset, last) = word.char_indices().nth(HEAD_CHARS - 1)?;
    Some(&word[..offset + last.len_utf8()])
}

/// Takes out blank space and, unless they are kept, numbers. Kept ones stay apart by a space.
fn plain(text: &str, keeps_numbers: bool) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    let mut previous = ' ';
    while let Some(letter) = rest.chars().next() {
        let (token, after) = rest.split_at(number_length(rest).max(letter.len_utf8()));
        if letter.is_ascii_digit() {
            let is_code = previous.is_alphabetic() && token.len() >= MIN_CODE_DIGITS;
            if keeps_numbers && result.ends_with(|last: char| last.is_ascii_digit()) {
                result.push(' ');
            }
            if keeps_numbers || is_code {
                result.push_str(token);
            }
        } else if !letter.is_whitespace() {
            result.push(letter);
        }
        (previous, rest) = (letter, after);
    }
    result
}

/// Returns the length of the number that `text` starts with: `42`, `1.5`, `127.0.0.1` or `0x7ffe`.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    if let Some(digits) = bytes.strip_prefix(b"0x") {
        return 2 + digits
            .iter()
            .take_while(|byte| byte.is_ascii_hexdigit())
            .count();
    }
    let is_digit_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let mut length = 0;
    while is_digit_at(length)
        || (length > 0 && bytes.get(length) == Some(&b'.') && is_digit_at(length + 1))
    {
        length += 1;
    }
    length
}

/// Takes out a terminal's control sequences, each of which runs from `ESC [` to a letter.
pub fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.split_once(|letter| ('@'..='~').contains(&letter));
        result.push_str(end.map_or("", |(_, rest)| rest));
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_space_colours_and_numbers_are_ignored_and_codes_are_not() {
        for (trigger, output, expected) in [
            (
                "ECONNREFUSED 127.0.0.1:5432",
                "Error: connect \u{1b}[31meconnrefused\u{1b}[0m\n  10.0.0.7:6543",
                true,
            ),
            (
                "Error: cannot find module",
                "TypeError: Cannot  find module 'a'",
                true,
            ),
            ("timed out after 30s", "timed out after 1.5s", true),
            ("segfault at 0x7ffe12", "segfault at 0xdeadbeef", true),
            ("error[E0382]", "error[E0382]: use of moved value", true),
            ("error[E0382]", "error[E0499]: cannot borrow", false),
            ("404", "GET / 404 12 ms", true),
            ("404", "took 14042 ms, 500", false),
            (
                "ECONNREFUSED 127.0.0.1:5432",
                "ECONNRESET 127.0.0.1:5432",
                false,
            ),
        ] {
            let (trigger, output) = (ErrorTrigger::parse(trigger).unwrap(), Output::new(output));
            assert_eq!(trigger.matches(&output), expected, "{}", output.text);
            assert!(
                !expected || output.heads().contains(trigger.head()),
                "{}",
                output.text
            );
        }
        assert!(ErrorTrigger::parse(" : 1").is_err());
    }
}

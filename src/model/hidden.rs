//! Which characters are hidden: those that drive a terminal, reorder text or show as nothing, so
//! that a person and a model would read different things.
//!
//! Emoji and many scripts are spelled with invisible characters. One that stands where it has such
//! a job is not hidden.

use std::borrow::Cow;

const ZERO_WIDTH_SPACE: char = '\u{200B}';
const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';
const EMOJI_SELECTOR: char = '\u{FE0F}';
const KEYCAP: char = '\u{20E3}';
const BLACK_FLAG: char = '\u{1F3F4}';
/// After a black flag, these spell England, Scotland and Wales. No other tags make an emoji.
const FLAG_TAGS: [&str; 3] = [
    "\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];

/// Returns `text` with each hidden character spelled by `spell`. `\n` and `\t` are not hidden.
pub fn replace_hidden(text: &str, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(is_invisible) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        push_line(&mut shown, line, &spell);
    }
    Cow::Owned(shown)
}

fn push_line(shown: &mut String, line: &str, spell: impl Fn(char) -> String) {
    let has_right_to_left = line.contains(is_right_to_left);
    let mut rest = line.chars();
    // The character before, unless it was hidden.
    let mut before = None;
    while let Some(character) = rest.next() {
        let surroundings = Surroundings {
            before,
            after: rest.clone().next(),
            has_right_to_left,
        };
        if is_invisible(character) && !surroundings.call_for(character) {
            shown.push_str(&spell(character));
            before = None;
            continue;
        }
        shown.push(character);
        before = Some(character);
        if character == BLACK_FLAG
            && let Some(tags) = FLAG_TAGS
                .iter()
                .find(|tags| rest.as_str().starts_with(**tags))
        {
            shown.push_str(tags);
            rest = rest.as_str()[tags.len()..].chars();
            before = tags.chars().next_back();
        }
    }
}

struct Surroundings {
    before: Option<char>,
    after: Option<char>,
    /// Whether the line has a letter of a right-to-left script.
    has_right_to_left: bool,
}

impl Surroundings {
    /// Returns whether an invisible character has a job here. A run of them has none.
    fn call_for(&self, invisible: char) -> bool {
        let follows = |is_wanted: fn(char) -> bool| self.before.is_some_and(is_wanted);
        let precedes = |is_wanted: fn(char) -> bool| self.after.is_some_and(is_wanted);
        let is_in_run = follows(is_invisible);
        let joins_letters = follows(is_shaped) || (precedes(is_shaped) && !is_in_run);
        match invisible {
            JOINER => {
                let follows_emoji = follows(is_emoji) || self.before == Some(EMOJI_SELECTOR);
                joins_letters || (follows_emoji && precedes(is_emoji))
            }
            NON_JOINER => joins_letters,
            // Thai, Khmer and Burmese part their words with it.
            ZERO_WIDTH_SPACE => follows(is_shaped) && precedes(is_shaped),
            // The marks of direction, which place punctuation and reverse nothing.
            '\u{200E}' | '\u{200F}' | '\u{061C}' => self.has_right_to_left && !is_in_run,
            // Variation selectors.
            '\u{FE0E}' | EMOJI_SELECTOR => {
                let is_keycap = self.after == Some(KEYCAP) && !is_in_run;
                follows(is_emoji) || is_keycap
            }
            '\u{FE00}'..='\u{FE02}' | '\u{E0100}'..='\u{E011F}' => follows(is_ideograph),
            '\u{180B}'..='\u{180F}' => follows(is_shaped),
            _ => false,
        }
    }
}

/// Matches controls, line and paragraph separators, and what Unicode calls default ignorable.
fn is_invisible(character: char) -> bool {
    match character {
        '\n' | '\t' | ' '..='~' => false,
        '\u{00AD}'
        | '\u{034F}'
        | '\u{061C}'
        | '\u{115F}'..='\u{1160}'
        | '\u{17B4}'..='\u{17B5}'
        | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}'
        | '\u{3164}'
        | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}'
        | '\u{FFA0}'
        | '\u{FFF0}'..='\u{FFFB}'
        | '\u{1BCA0}'..='\u{1BCA3}'
        | '\u{1D173}'..='\u{1D17A}'
        | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => character.is_control(),
    }
}

fn is_emoji(character: char) -> bool {
    "©®‼⁉™ℹ〰〽㊗㊙".contains(character)
        || matches!(character, '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

fn is_right_to_left(character: char) -> bool {
    let is_in_block = matches!(
        character,
        '\u{0590}'..='\u{08FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{1E800}'..='\u{1EFFF}'
    );
    is_in_block && !is_invisible(character)
}

/// Matches the scripts whose letters change shape with their neighbours: the right-to-left ones,
/// those of South and South-East Asia, and Mongolian.
fn is_shaped(character: char) -> bool {
    let is_in_block = matches!(character, '\u{0900}'..='\u{109F}' | '\u{1700}'..='\u{1C4F}');
    is_right_to_left(character) || (is_in_block && !is_invisible(character))
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use crate::model::without_hidden;

    #[test]
    fn what_drives_reorders_or_does_not_show_is_replaced() {
        for hidden in
            "\0\u{7}\r\u{1b}\u{7f}\u{85}\u{9b}\u{ad}\u{61c}\u{200b}\u{200c}\u{200d}\u{200f}\
            \u{2028}\u{202e}\u{2060}\u{2066}\u{3164}\u{fe0f}\u{feff}\u{e0041}\u{e0100}"
                .chars()
        {
            assert_eq!(without_hidden(&format!("a{hidden}b")), "a�b", "{hidden:?}");
        }
        assert!(matches!(without_hidden("a\n\tb é 語"), Cow::Borrowed(_)));
    }

    #[test]
    fn emoji_and_scripts_keep_their_spelling() {
        for text in [
            "👩\u{200d}👩\u{200d}👧 👩🏽\u{200d}💻 ❤\u{fe0f}\u{200d}🔥 🏳\u{fe0f}\u{200d}⚧\u{fe0f}",
            "⚠\u{fe0f} 1\u{fe0f}\u{20e3} ™\u{fe0f} 🇳🇴 🏴\u{200d}☠\u{fe0f}",
            "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
            "می\u{200c}خواهم PDF\u{200c}ها",
            "\u{200f}שלום C++\u{200e} עולם",
            "क्\u{200d}ष അവന്\u{200d} ภาษา\u{200b}ไทย 葛\u{e0100}",
        ] {
            assert_eq!(without_hidden(text), text);
        }
    }

    #[test]
    fn emoji_and_scripts_give_no_cover() {
        for (text, shown) in [
            ("🏴\u{e0072}\u{e006d}\u{e007f}", "🏴���"),
            ("😀\u{fe0f}\u{fe0f}\u{fe01}\u{e0101}", "😀\u{fe0f}���"),
            ("😀\u{200d}\u{200d}😀", "😀��😀"),
            ("שלום \u{202e}abc\u{202c}", "שלום �abc�"),
            ("שלום\u{200f}\u{200e}\nabc\u{200f}", "שלום\u{200f}�\nabc�"),
        ] {
            assert_eq!(without_hidden(text), shown);
        }
    }
}

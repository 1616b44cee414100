//! Finds the lines between two `---` fences that may be front matter.

use std::cell::LazyCell;
use std::ops::Range;

use gray_matter::engine::Engine;
use gray_matter::{Matter, Pod};

use super::code::lines_outside_code;
use super::syntax::{
    KeyLine, Vocabulary, has_content, is_continuation, is_fence, is_plain_key, split_key, trimmed,
};
use crate::format::source::{Line, indent_of, lines};

#[derive(Clone)]
pub struct FencedBlock<'a> {
    /// Its bytes in the file, with both fences.
    pub range: Range<usize>,
    /// The number of the line that opens it.
    pub line: usize,
    /// The lines between the fences.
    pub yaml: &'a str,
    pub(super) yaml_start: usize,
    /// The indent of its keys.
    pub(super) margin: &'a str,
    /// If not, it runs to the end of the file.
    pub is_closed: bool,
    opening: &'a str,
}

/// Lets gray_matter find the block, and leaves its reading to serde_yaml, which keeps key order.
struct NoParsing;

impl Engine for NoParsing {
    fn parse(_: &str) -> gray_matter::Result<Pod> {
        Ok(Pod::Null)
    }
}

impl<'a> FencedBlock<'a> {
    /// Returns the first block that has keys. Below the top, `---` is more often a horizontal rule,
    /// so there it takes a known key in lower case, outside any code block.
    pub fn first(text: &'a str, vocabulary: &dyn Vocabulary) -> Option<Self> {
        let is_outside_code = LazyCell::new(|| lines_outside_code(text));
        let mut is_top = true;
        for (index, line) in lines(text).enumerate() {
            if is_fence(line.text) {
                let mut below = lines(&text[line.end..]).take_while(|line| !is_fence(line.text));
                if is_top {
                    let block = Self::opened_by(text, line, index + 1, vocabulary);
                    if below.any(|line| is_like_a_key(line.text, vocabulary))
                        || block.is_empty(text)
                    {
                        return Some(block);
                    }
                } else if below.any(|line| is_known_lowercase_key(line.text, vocabulary))
                    && is_outside_code[index]
                {
                    return Some(Self::opened_by(text, line, index + 1, vocabulary));
                }
            }
            is_top &= line.is_blank();
        }
        None
    }

    /// Returns the block that starts at `offset`, or with only blank lines between. `line` is the
    /// number of the line at `offset`.
    pub fn at(
        text: &'a str,
        offset: usize,
        line: usize,
        vocabulary: &dyn Vocabulary,
    ) -> Option<Self> {
        let (index, first) = lines(&text[offset..])
            .enumerate()
            .find(|(_, line)| !line.is_blank())?;
        let opening = Line {
            start: offset + first.start,
            end: offset + first.end,
            ..first
        };
        is_fence(opening.text).then(|| Self::opened_by(text, opening, line + index, vocabulary))
    }

    fn opened_by(
        text: &'a str,
        opening: Line<'a>,
        line: usize,
        vocabulary: &dyn Vocabulary,
    ) -> Self {
        let below = &text[opening.end..];
        let margin = lines(below)
            .find(has_content)
            .map_or("", |line| indent_of(line.text));
        let mut block = Self {
            range: opening.start..text.len(),
            line,
            yaml: below,
            yaml_start: opening.end,
            margin,
            is_closed: false,
            opening: opening.text,
        };
        let mut has_met_dots = false;
        for line in lines(below) {
            let closed = || Self {
                range: opening.start..opening.end + line.end,
                yaml: &below[..line.start],
                is_closed: true,
                ..block.clone()
            };
            // YAML's own end mark is also how prose trails off.
            let is_first_dots = line.text.trim_end() == "..." && !has_met_dots;
            has_met_dots |= is_first_dots;
            if closes(opening.text, line.text)
                || (is_first_dots && closed().has_only_keys(vocabulary))
            {
                block = closed();
                break;
            }
        }
        block
    }

    /// Returns the number of the line below it.
    pub fn next_line(&self) -> usize {
        self.line + lines(self.yaml).count() + 2
    }

    /// Returns whether it opens with exactly `---`.
    pub fn has_usual_fence(&self) -> bool {
        self.opening.trim_end() == "---"
    }

    /// Returns whether it has the usual fence, and either no content or a plain `key: ` first.
    pub fn is_plain(&self) -> bool {
        let starts_plainly = |line: Line| {
            line.text.split_once(':').is_some_and(|(name, value)| {
                is_plain_key(name.trim_end().trim_matches(['"', '\'']))
                    && (value.is_empty() || value.starts_with([' ', '\t']))
            })
        };
        self.has_usual_fence()
            && lines(self.yaml)
                .find(has_content)
                .is_none_or(starts_plainly)
    }

    /// Returns the key on its first line that has content.
    pub fn first_key(&self, vocabulary: &dyn Vocabulary) -> Option<KeyLine<'a>> {
        split_key(
            self.unindented(lines(self.yaml).find(has_content)?.text),
            vocabulary,
        )
    }

    /// Returns the names of its known keys.
    pub fn known_keys(&self, vocabulary: &dyn Vocabulary) -> impl Iterator<Item = &'a str> {
        let keys =
            lines(self.yaml).filter_map(|line| split_key(self.unindented(line.text), vocabulary));
        keys.map(|key| key.name)
            .filter(|name| vocabulary.knows(name))
    }

    /// Returns whether it starts with a key, and has no line of prose.
    pub fn has_only_keys(&self, vocabulary: &dyn Vocabulary) -> bool {
        let mut unindented = lines(self.yaml).map(|line| self.unindented(line.text));
        self.first_key(vocabulary).is_some()
            && unindented.all(|line| is_continuation(line) || split_key(line, vocabulary).is_some())
    }

    pub(super) fn unindented(&self, line: &'a str) -> &'a str {
        line.strip_prefix(self.margin).unwrap_or(line)
    }

    /// Gives gray_matter the block without the body, since it reports no offsets and rewrites that.
    fn is_empty(&self, text: &str) -> bool {
        if !self.is_closed
            || !self.has_usual_fence()
            || lines(self.yaml).any(|line| has_content(&line))
        {
            return false;
        }
        let parsed = Matter::<NoParsing>::new().parse::<Pod>(&text[self.range.clone()]);
        parsed.is_ok_and(|parsed| parsed.matter.is_empty())
    }
}

/// A fence that is indented further is part of a value, and a lone dash is prose.
fn closes(opening: &str, line: &str) -> bool {
    is_fence(line)
        && indent_of(line).len() <= indent_of(opening).len()
        && (line.contains("---") || !trimmed(opening).is_ascii())
}

/// Tells `date created: …` from the start of a sentence, such as `Keep this in mind: …`.
fn is_like_a_key(line: &str, vocabulary: &dyn Vocabulary) -> bool {
    split_key(line.trim_start(), vocabulary).is_some_and(|key| {
        let is_sentence =
            key.name.starts_with(char::is_uppercase) && key.name.split(' ').count() > 2;
        !is_sentence || vocabulary.knows(key.name)
    })
}

fn is_known_lowercase_key(line: &str, vocabulary: &dyn Vocabulary) -> bool {
    line.starts_with(char::is_lowercase)
        && split_key(line, vocabulary).is_some_and(|key| vocabulary.knows(key.name))
}

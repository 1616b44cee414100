//! Which part of a note is its front matter.

use super::notices;
use crate::format::front_matter::{FencedBlock, FrontMatter, Vocabulary};
use crate::format::source::lines;
use crate::model::limits::FRONT_MATTER_KEYS;
use crate::model::note::is_known_key;
use crate::model::{Diagnostic, Kind};

/// The number of digits in an id that a tool has made.
const GENERATED_ID_DIGITS: usize = 12;

/// The keys of a kind of note.
pub struct NoteKeys(pub Kind);

impl Vocabulary for NoteKeys {
    fn knows(&self, name: &str) -> bool {
        is_known_key(self.0, name)
    }
}

/// A note's front matter, and the text around it.
pub struct NoteParts<'a> {
    /// A title above the front matter.
    pub above: &'a str,
    /// Some tools add a block of their own above the one that a note has.
    pub blocks: Vec<FrontMatter<'a>>,
    pub body_start: usize,
    /// About a block that is read as text.
    pub notice: Option<Diagnostic>,
}

impl<'a> NoteParts<'a> {
    pub fn of(kind: Kind, text: &'a str) -> Result<Self, Diagnostic> {
        let keys = NoteKeys(kind);
        let mut parts = Self {
            above: "",
            blocks: Vec::new(),
            body_start: 0,
            notice: None,
        };
        let Some(first) = FencedBlock::first(text, &keys) else {
            parts.notice = notices::toml_front_matter(text);
            return Ok(parts);
        };
        let above = text[..first.range.start].trim();
        if !is_front_matter(&first, above, &keys) {
            let is_meant_so = above.is_empty() || first.first_key(&keys).is_some();
            if is_meant_so && first.is_closed && first.known_keys(&keys).next().is_some() {
                parts.notice = Some(notices::block_read_as_text(&first));
            }
            return Ok(parts);
        }
        parts.above = above;
        let mut key_count = 0;
        let mut next = Some(first);
        while let Some(block) = next {
            let matter = FrontMatter::of(block, &keys)?;
            key_count += matter.keys.len();
            parts.body_start = matter.block.range.end;
            next = block_below(&matter, text, &keys).filter(|_| key_count < FRONT_MATTER_KEYS);
            parts.blocks.push(matter);
        }
        Ok(parts)
    }
}

fn is_front_matter(block: &FencedBlock, above: &str, keys: &NoteKeys) -> bool {
    if !above.is_empty() {
        return is_title(above) && block.is_closed && block.has_only_keys(keys);
    }
    if block.is_plain() {
        return true;
    }
    let Some(first_key) = block.first_key(keys) else {
        return false;
    };
    if !block.is_closed {
        return keys.knows(first_key.name);
    }
    block.known_keys(keys).next().is_some()
        || (block.has_usual_fence() && block.has_only_keys(keys))
}

/// Returns whether a text is no more than headings, comments and one other line. Below more than
/// that, a block may as well belong to a part of the note.
fn is_title(text: &str) -> bool {
    let mut is_in_comment = false;
    let mut headings = 0;
    let mut other_lines = 0;
    for line in lines(text).map(|line| line.text.trim()) {
        if is_in_comment || line.starts_with("<!--") {
            is_in_comment = !line.contains("-->");
        } else if line.starts_with('#') {
            headings += 1;
        } else if line.contains(char::is_alphanumeric) {
            other_lines += 1;
        }
    }
    headings <= 2 && other_lines <= 1
}

fn block_below<'a>(
    matter: &FrontMatter,
    text: &'a str,
    keys: &NoteKeys,
) -> Option<FencedBlock<'a>> {
    let end = matter.block.range.end;
    let block = FencedBlock::at(text, end, matter.block.next_line(), keys)?;
    // A tool writes a blank line and then the text that it was given, whatever that starts with.
    let is_stored_text = block.range.start > end && has_generated_id(matter);
    (!is_stored_text && is_further_block(&block, keys)).then_some(block)
}

/// Returns whether a text would be taken for more front matter, if it stood right below some.
pub fn starts_with_block(kind: Kind, text: &str) -> bool {
    let keys = NoteKeys(kind);
    FencedBlock::at(text, 0, 1, &keys).is_some_and(|block| is_further_block(&block, &keys))
}

fn is_further_block(block: &FencedBlock, keys: &NoteKeys) -> bool {
    let starts_like_prose = block
        .first_key(keys)
        .is_none_or(|key| key.name.starts_with(char::is_uppercase));
    block.is_closed
        && block.has_only_keys(keys)
        && (!starts_like_prose || block.known_keys(keys).next().is_some())
}

fn has_generated_id(matter: &FrontMatter) -> bool {
    matter.keys.iter().any(|key| {
        let value = key.typed.trim();
        key.name == "id"
            && value.len() == GENERATED_ID_DIGITS
            && value.bytes().all(|byte| byte.is_ascii_digit())
    })
}

//! A definition's front matter, with the checks that keep a limit from going unread.

use super::header_field::{HeaderField, HeaderKey, normalize_key, sets_limit};
use crate::format::front_matter::{
    FencedBlock, FrontMatter, Vocabulary, is_fence, is_plain_key, lines_outside_code,
};
use crate::format::source;
use crate::model::Diagnostic;

pub struct Header {
    pub fields: Vec<HeaderField>,
    /// All before and after the front matter.
    pub body: String,
}

struct DefinitionKeys;

impl Vocabulary for DefinitionKeys {
    fn knows(&self, name: &str) -> bool {
        HeaderKey::named(name).is_some()
    }

    fn continues(&self, key_above: &str, name: &str) -> bool {
        if self.knows(name) {
            return false;
        }
        match HeaderKey::named(key_above) {
            Some(HeaderKey::Description) => !is_plain_key(name) || is_example_label(name),
            // A sentence below a list of denied tools may name more of them.
            Some(HeaderKey::Prompt | HeaderKey::DisallowedTools) => name.split(' ').count() > 2,
            _ => false,
        }
    }
}

/// Splits a definition into fields and body. Fails where a limit would otherwise go unread.
pub fn read(text: &str) -> Result<Header, Diagnostic> {
    let lines: Vec<&str> = source::lines(text).map(|line| line.text).collect();
    let mut fields = Vec::new();
    // The indices of the front matter's lines, with both fences.
    let mut front_matter = 0..0;
    if let Some(block) = FencedBlock::first(text, &DefinitionKeys) {
        front_matter = block.line - 1..block.next_line() - 1;
        fields = read_fields(&FrontMatter::of(block, &DefinitionKeys)?)?;
    }

    for (index, is_prose) in lines_outside_code(text).into_iter().enumerate() {
        if !is_prose || front_matter.contains(&index) || !sets_unread_limit(lines[index], &fields) {
            continue;
        }
        // Beside real front matter, such a line is prose unless a `---` line follows it closely.
        if fields.is_empty() || paragraph_has_fence(&lines[index..]) {
            return Err(Diagnostic::new(
                index + 1,
                "this limit is outside the front matter",
                "Put all keys between one pair of `---` lines",
            ));
        }
    }

    let body_lines = [&lines[..front_matter.start], &lines[front_matter.end..]].concat();
    Ok(Header {
        fields,
        body: body_lines.join("\n").trim().into(),
    })
}

fn read_fields(matter: &FrontMatter) -> Result<Vec<HeaderField>, Diagnostic> {
    let first_key_line = matter.keys.first().map_or(usize::MAX, |key| key.line);
    let numbered_lines = (matter.block.line + 1..first_key_line).zip(matter.block.yaml.lines());
    for (line_number, line) in numbered_lines {
        if sets_limit(line) {
            return Err(Diagnostic::new(
                line_number,
                "this is no key",
                "Write `key: value`",
            ));
        }
    }
    let mut fields = Vec::new();
    // Read as a whole, it is held to the same limits as a note's.
    matter.properties()?;
    for key in &matter.keys {
        let field = HeaderField::of(key)?;
        field.check_for_missed_limit()?;
        fields.push(field);
    }
    Ok(fields)
}

/// Returns the name that a file which cannot be read probably means to have.
pub fn intended_name(text: &str) -> Option<&str> {
    let line = text
        .lines()
        .find(|line| HeaderKey::of_line(line) == Some(HeaderKey::Name))?;
    let (_, value) = line.split_once(':')?;
    value.split(" #").next()
}

/// Descriptions hold example dialogues, whose `Context:` and `user:` lines look like keys.
fn is_example_label(word: &str) -> bool {
    let is_label = word.starts_with(char::is_uppercase) || matches!(word, "user" | "assistant");
    is_label && !normalize_key(word).contains("tool")
}

/// Whether the line reads like the key of a limit that none of `fields` sets.
fn sets_unread_limit(line: &str, fields: &[HeaderField]) -> bool {
    let Some(key) = HeaderKey::of_line(line) else {
        return false;
    };
    let is_written_as_key = line
        .trim_start()
        .starts_with(|c: char| c.is_lowercase() || c == '"');
    is_written_as_key && key.is_limit() && fields.iter().all(|field| field.key != Some(key))
}

/// Whether a `---` line comes before the first blank one.
fn paragraph_has_fence(lines: &[&str]) -> bool {
    lines
        .iter()
        .take_while(|line| !line.trim().is_empty())
        .any(|line| is_fence(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_in_a_code_block_is_an_example() {
        for example in [
            "```\ntools: Read\n```",
            "    ~~~yaml\n    tools: Read\n    ~~~",
            "<example>\n```\ntools: Read\n```\n</example>",
            "````\n```\ntools: Read\n```\n````",
        ] {
            let text = format!("Write this:\n{example}\n");
            assert!(read(&text).is_ok(), "{text}");
            assert!(read(&format!("{text}tools: Read\n")).is_err(), "{text}");
        }
    }
}

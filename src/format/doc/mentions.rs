//! What a Markdown text names that may be a path.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::format::source::count_line_ends;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathForm {
    /// A link's target, which can only be a path.
    Link,
    /// `` `src/db.rs` `` or `@docs/style.md`, which may as well be a package, a branch or a type.
    Word,
}

pub struct PathMention {
    /// Without a line, a symbol or a fragment.
    pub path: String,
    pub form: PathForm,
    pub line: usize,
}

/// Code blocks are left out, as they hold examples.
pub fn paths_in(text: &str) -> Vec<PathMention> {
    let mut mentions = Vec::new();
    let (mut line, mut counted_to) = (1, 0);
    let mut is_in_code = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        if range.start > counted_to {
            line += count_line_ends(&text[counted_to..range.start]);
            counted_to = range.start;
        }
        let mut add = |path: Option<String>, form| {
            mentions.extend(path.map(|path| PathMention { path, form, line }));
        };
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                add(path_of_link(&dest_url), PathForm::Link);
            }
            Event::Code(code) => add(path_of_word(&code), PathForm::Word),
            Event::Text(words) if !is_in_code => {
                let imports = words.split(' ').filter_map(|word| word.strip_prefix('@'));
                for import in imports {
                    let import = import.trim_end_matches(['.', ',', ';', ':', ')']);
                    add(path_of_word(import), PathForm::Word);
                }
            }
            _ => {}
        }
    }
    mentions
}

fn path_of_link(target: &str) -> Option<String> {
    // Cursor writes `mdc:` before a path from the root.
    let target = target.strip_prefix("mdc:").unwrap_or(target);
    let path = target.split(['#', '?']).next()?;
    let is_elsewhere = path.contains([':', '@', '{', '<', '$']) || path.starts_with("//");
    if path.is_empty() || is_elsewhere {
        return None;
    }
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8();
    Some(decoded.ok()?.into_owned())
}

fn path_of_word(word: &str) -> Option<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "/._-[]".contains(letter);
    let path = word.split([':', '#']).next()?;
    let may_be_path = path.contains(['/', '.'])
        && path.contains(char::is_alphabetic)
        && path.chars().all(is_plain)
        && !path.starts_with(['/', '-'])
        && !path.contains("...")
        && !word.contains(char::is_whitespace);
    may_be_path.then(|| path.into())
}

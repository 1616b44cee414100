//! Notices for front matter that does not say what its author seems to mean.

use crate::format::front_matter::{FencedBlock, YamlKey};
use crate::format::source::lines;
use crate::model::Diagnostic;

pub fn block_read_as_text(block: &FencedBlock) -> Diagnostic {
    Diagnostic::new(
        block.line,
        "this front matter is read as text, since other text stands above it or among its keys",
        "Move it to the top of the file, with only `key: value` lines in it",
    )
}

pub fn toml_front_matter(text: &str) -> Option<Diagnostic> {
    let mut content = lines(text).enumerate().filter(|(_, line)| !line.is_blank());
    let (index, opening) = content.next()?;
    let is_toml = opening.text.trim() == "+++" && content.next()?.1.text.contains('=');
    is_toml.then(|| {
        Diagnostic::new(
            index + 1,
            "front matter in TOML is read as text",
            "Write `key: value` lines between two `---` lines",
        )
    })
}

/// Reports a line such as `topic: bug #12`, where YAML takes a part of the value for a comment.
pub fn value_cut_by_comment(key: &YamlKey) -> Option<Diagnostic> {
    let (before, comment) = key.typed.lines().next()?.split_once(" #")?;
    let is_delimited = before.trim_start().starts_with(['"', '\'', '[', '{']);
    if is_delimited || !comment.starts_with(char::is_alphanumeric) {
        return None;
    }
    Some(Diagnostic::new(
        key.line,
        format!(
            "YAML takes ` #` for a comment, so the rest of `{}` is ignored",
            key.name
        ),
        "Put the value in quotes, or a space behind the `#`",
    ))
}

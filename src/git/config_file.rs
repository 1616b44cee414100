//! Reading what git itself writes into a repository's config file, with no git process. It follows
//! no `include`, so a person's settings are asked of git instead.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::format::text::decode;

/// Git writes these settings near the top, and a long file ends in branches.
const MAX_READ_BYTES: u64 = 1 << 20;

/// Returns the last value of `section.key` in a file.
pub fn value(file: &Path, section: &str, key: &str) -> Option<String> {
    // Opening a pipe would hang.
    if !file.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    let mut start = File::open(file).ok()?.take(MAX_READ_BYTES);
    start.read_to_end(&mut bytes).ok()?;
    value_in(&decode(&bytes).text, section, key)
}

fn value_in(text: &str, section: &str, key: &str) -> Option<String> {
    let mut is_in_section = false;
    let mut found = None;
    for line in text.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            is_in_section = header
                .split_once(']')
                .is_some_and(|(name, _)| name.eq_ignore_ascii_case(section));
        } else if is_in_section
            && let Some((name, value)) = line.split_once('=')
            && name.trim().eq_ignore_ascii_case(key)
        {
            found = Some(unquote(value));
        }
    }
    found
}

fn unquote(written: &str) -> String {
    let mut value = String::new();
    let mut is_quoted = false;
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(characters.next()),
            '#' | ';' if !is_quoted => break,
            _ => value.push(character),
        }
    }
    value.trim().into()
}

#[cfg(test)]
mod tests {
    use super::value_in;

    #[test]
    fn a_value_is_read_from_its_own_section_and_unquoted() {
        let cases = [
            ("[core]\n\tworktree = ../../a b\n", Some("../../a b")),
            ("[Core]\r\nWorkTree=a ; why\r\n", Some("a")),
            ("[core]\n\tworktree = \"c#/\\\"x\\\"\"\n", Some("c#/\"x\"")),
            ("[core]\nworktree = a\n[core]\nworktree = b\n", Some("b")),
            ("[core]\n# worktree = a\n[core \"x\"]\nworktree = b\n", None),
        ];
        for (text, expected) in cases {
            assert_eq!(value_in(text, "core", "worktree").as_deref(), expected);
        }
    }
}

//! The names of a notepad's sections, as people spell them.

use crate::model::Kind;

/// No longer text is the name of a section.
const MAX_NAME_BYTES: usize = 24;

/// Returns the kind of the section that a heading names, however it is spelled or decorated.
///
/// These are the names that stored text has escaped, so a change here alters how that text reads.
pub fn section_kind(heading: &str) -> Option<Kind> {
    let (name, has_remark) = bare_name(heading)?;
    let words: Vec<&str> = name.split_whitespace().collect();
    match words[..] {
        // "Priority (high)" is a heading within someone's note.
        ["priority" | "working"] if has_remark => None,
        ["priority"] | ["priority", "context"] => Some(Kind::Priority),
        ["working"] | ["working", "memory"] => Some(Kind::Working),
        ["manual"] | ["manual", "section" | "notes" | "entries"] => Some(Kind::Manual),
        _ => None,
    }
}

/// Returns the kind that a heading such as `2. Working Memory` or `II) Working` names.
pub fn numbered_section_kind(heading: &str) -> Option<Kind> {
    section_kind(after_number(heading)?)
}

/// Returns the kind of the section that a heading may be meant for. `Priorities` could as well be a
/// person's own list, which a new Priority Context must not replace.
pub fn resembled_section_kind(heading: &str) -> Option<Kind> {
    let heading = after_number(heading).unwrap_or(heading);
    let (name, _) = bare_name(heading)?;
    let words: Vec<&str> = name.split_whitespace().collect();
    match words[..] {
        ["priorities"] | ["top" | "current", "priority" | "priorities"] => Some(Kind::Priority),
        ["priority" | "priorities", "contexts" | "notes"] | ["prioritycontext"] => {
            Some(Kind::Priority)
        }
        ["working", "memories" | "notes" | "context"] | ["workingmemory"] => Some(Kind::Working),
        ["manuals"] | ["manual", "note" | "entry" | "sections"] => Some(Kind::Manual),
        _ => section_kind(heading),
    }
}

/// Returns whether a heading is one word, as many a subheading is.
pub fn is_short_name(heading: &str) -> bool {
    let heading = after_number(heading).unwrap_or(heading);
    bare_name(heading).is_some_and(|(name, _)| !name.contains(' '))
}

/// Returns a heading in lower case and without decoration, and whether it had a remark in brackets.
fn bare_name(heading: &str) -> Option<(String, bool)> {
    let (name, has_remark) = match heading.split_once('(') {
        Some((name, remark)) if remark.trim_end().ends_with(')') => (name, true),
        _ => (heading, false),
    };
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    (name.len() <= MAX_NAME_BYTES)
        .then(|| (name.to_lowercase().replace(['-', '_'], " "), has_remark))
}

/// Returns what follows the number of a heading, such as `1.`, `2.1`, `(3)`, `IV.` or `B)`.
fn after_number(heading: &str) -> Option<&str> {
    let numbered = heading.trim_start_matches(|c: char| !c.is_alphanumeric());
    if numbered.starts_with(|c: char| c.is_ascii_digit()) {
        return Some(numbered.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'));
    }
    let (number, rest) = numbered.split_once(['.', ')'])?;
    let is_roman = number.chars().all(|c| "IVXivx".contains(c));
    (number.len() == 1 || is_roman).then_some(rest)
}

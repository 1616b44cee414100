//! Links between entries, written `[[name]]`, and the names that they may use.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::layout::is_markdown;
use crate::model::{Entry, Id, Storage, topic_key};

/// What is longer is data between brackets.
const MAX_LINK_BYTES: usize = 300;
/// The number of digits in an id that a tool has made.
const GENERATED_ID_DIGITS: usize = 12;

#[derive(Debug)]
pub struct WrittenLink {
    /// What stands between the brackets, without a `|label`.
    pub name: String,
    /// Set if the name is an id, or that of a file which ends in one.
    pub id: Option<Id>,
    /// The names and topics that it may mean, as [`topic_key`] spells them, the most literal first.
    pub keys: Vec<String>,
}

impl WrittenLink {
    /// Reads `name`, `folder/name.md`, `name#heading` and `name|label`.
    fn parse(inner: &str) -> Option<Self> {
        // A table needs a backslash before the bar.
        let name = inner.split('|').next()?.trim_end_matches('\\').trim_end();
        // `[[ -f x ]]` is shell, `[[:alpha:]]` a pattern, and `[[1, 2]]` a matrix.
        let is_data = name
            .starts_with(|first: char| first.is_whitespace() || ":\"'".contains(first))
            || (name.contains(',') && !name.contains(char::is_alphabetic));
        if is_data || !name.contains(char::is_alphanumeric) {
            return None;
        }
        let page = name.split('#').next()?;
        let stem = stem_of(page);
        let id = name.parse().or_else(|_| page.parse()).ok();
        // `[[#heading]]` stays within its own text.
        if page.is_empty() && id.is_none() {
            return None;
        }
        let mut keys: Vec<String> = [name, page, stem].map(topic_key).into();
        keys.retain(|key| !key.is_empty());
        keys.dedup();
        Some(Self {
            name: name.into(),
            id: id.or_else(|| id_ending(stem)),
            keys,
        })
    }
}

/// Returns the links of a Markdown text, each once and in order. What is in code is no link.
pub fn links_in(text: &str) -> Vec<WrittenLink> {
    if !text.contains("[[") {
        return Vec::new();
    }
    let mut code = code_ranges(text).into_iter().peekable();
    let mut seen = HashSet::new();
    let mut links = Vec::new();
    for (start, _) in text.match_indices("[[") {
        while code.next_if(|range| range.end <= start).is_some() {}
        let is_in_code = code.peek().is_some_and(|range| range.contains(&start));
        if !is_in_code
            && let Some(link) = link_at(text, start)
            && seen.insert(link.name.clone())
        {
            links.push(link);
        }
    }
    links
}

/// Returns what a link may call an entry, beside its id and topic: the name that a person gave its
/// file, its title and its aliases.
pub fn link_names(entry: &Entry) -> Vec<String> {
    if !matches!(entry.kind.storage(), Storage::Folder(_)) {
        return Vec::new();
    }
    let mut names = entry.names();
    let stem = stem_of(&entry.location.file.path);
    if id_ending(stem) != Some(entry.id) {
        names.push(stem.into());
    }
    names.iter().map(|name| topic_key(name)).collect()
}

/// Reads the link whose opening brackets are at `start`.
fn link_at(text: &str, start: usize) -> Option<WrittenLink> {
    let (before, rest) = (&text[..start], &text[start + "[[".len()..]);
    // `rows[[1]]` is an index.
    if before.ends_with(|last: char| last.is_ascii_alphanumeric() || "\\[".contains(last)) {
        return None;
    }
    let mut bytes = rest.bytes().take(MAX_LINK_BYTES);
    let end = bytes.position(|byte| b"[]\n".contains(&byte))?;
    if !rest[end..].starts_with("]]") {
        return None;
    }
    let link = WrittenLink::parse(&rest[..end])?;
    let is_attachment =
        before.ends_with('!') && link.name.contains('.') && !is_markdown(&link.name);
    (!is_attachment).then_some(link)
}

fn code_ranges(text: &str) -> Vec<Range<usize>> {
    Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect()
}

/// Returns a file's name without its folder, and without an extension of Markdown's.
fn stem_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((stem, _)) if is_markdown(name) => stem,
        _ => name,
    }
}

/// Returns the id at the end of a name that a tool gave a file.
fn id_ending(stem: &str) -> Option<Id> {
    let (_, digits) = stem.rsplit_once('-')?;
    digits
        .parse()
        .ok()
        .filter(|_| digits.len() == GENERATED_ID_DIGITS)
}

#[cfg(test)]
mod tests {
    use super::links_in;

    fn names(text: &str) -> Vec<String> {
        links_in(text).into_iter().map(|link| link.name).collect()
    }

    #[test]
    fn links_are_found_in_prose() {
        let text = "See [[42]], [[db engine|the engine]] and ![[a/b.md]].\n\n- 見て[[c#d]][[42]]";
        assert_eq!(names(text), ["42", "db engine", "a/b.md", "c#d"]);
    }

    #[test]
    fn code_and_data_hold_no_links() {
        for text in [
            "`[[a]]` and ``x ` [[b]]``",
            "```toml\n[[bin]]\n```",
            "- item\n\n  ~~~\n  [[bin]]\n  ~~~",
            "Text\n\n    [[bin]]",
            "if [[ -f x ]] then rows[[1]] = [[1, 2]] or [[1], [2]] or [[:alpha:]]",
            "\\[[a]] [[]] [[a\nb]] [[#heading]] ![[photo.png]] [[open",
        ] {
            assert_eq!(names(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_name_may_be_a_topic_or_a_file() {
        let link = links_in("[[CI/CD#Steps]]").remove(0);
        assert_eq!(link.keys, ["ci/cd#steps", "ci/cd", "cd"]);
        let link = links_in("[[memories/pool-656359441005.md]]").remove(0);
        assert_eq!(link.id, "656359441005".parse().ok());
    }
}

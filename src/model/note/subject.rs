//! What a note is called.

use std::borrow::Cow;

use serde_json::Value;

use crate::model::field::{SOURCE, TAGS};
use crate::model::list_syntax::{scalar_text, texts_of};
use crate::model::{Entry, Kind, excerpt, lowercase_words};

/// The keys that name a note or sum it up.
pub const NAMING_KEYS: [&str; 6] = [
    "title",
    "name",
    "aliases",
    "alias",
    "description",
    "summary",
];
pub const MARKDOWN_EXTENSIONS: [&str; 3] = ["md", "mdc", "markdown"];
/// File names that say nothing about what is in the file.
const GENERIC_NAMES: [&str; 8] = [
    "note", "notes", "memory", "goal", "untitled", "index", "readme", "new",
];
const MAX_SUMMARY_CHARS: usize = 200;
/// About what a reader takes in at a glance.
const OPENING_WORDS: usize = 25;

impl Entry {
    /// Returns what to show before the text: its name and its description, as far as the text does
    /// not open with them.
    pub fn subject(&self) -> Option<String> {
        let summary = self
            .summaries()
            .next()
            .filter(|summary| !self.text.is_empty() && !self.opens_with(summary));
        let summary = summary.map(|summary| excerpt(&summary, MAX_SUMMARY_CHARS));
        match (self.name(), summary) {
            (Some(name), Some(summary)) => Some(format!("{name} ({summary})")),
            (name, summary) => name.or(summary),
        }
    }

    /// Returns its `title`, or else its `name` or the name of its file, unless the text already
    /// says that.
    pub fn name(&self) -> Option<String> {
        let has_heading = self.text.starts_with("# ");
        if let Some(title) = self.named("title") {
            let is_repeated = has_heading && self.opens_with(&title);
            return (!is_repeated).then_some(title);
        }
        if let Some(name) = self.named("name") {
            return (!self.opens_with(&name)).then_some(name);
        }
        // A file's name is often a loose summary of the text, so most of its words are enough.
        let file_title = self.file_title().filter(|_| !has_heading)?;
        let missing = words_missing_from_opening(&self.text, &file_title);
        (2 * missing >= lowercase_words(&file_title).count()).then_some(file_title)
    }

    /// Returns whether it is a memory or a goal: a whole file, which a person may have named.
    pub fn is_note(&self) -> bool {
        matches!(self.kind, Kind::Memory | Kind::Goal)
    }

    /// Returns the text, or for a note that is front matter alone, what that says.
    pub fn text_or_properties(&self) -> Cow<'_, str> {
        if !self.text.is_empty() || !self.is_note() {
            return self.text.as_str().into();
        }
        let mut properties = Vec::new();
        for (key, value) in self.properties() {
            let text = texts_of(value).map_or_else(|| value.to_string(), |texts| texts.join(", "));
            properties.push(format!("{key}: {text}"));
        }
        properties.join("; ").into()
    }

    /// Returns the text with its subject in front, as a reader needs it away from its file.
    pub fn text_with_subject(&self) -> String {
        let text = self.text_or_properties();
        match self.subject() {
            Some(subject) if text.is_empty() => subject,
            Some(subject) => format!("{subject}: {text}"),
            None if text.is_empty() => format!("({} has no text)", self.file()),
            None => text.into_owned(),
        }
    }

    /// Returns all that it is called: its title, name and aliases, and the name of its file.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for key in ["title", "name", "aliases", "alias"] {
            names.extend(self.fields.find(key).and_then(texts_of).unwrap_or_default());
        }
        if let Some(file_title) = self.file_title()
            && !names
                .iter()
                .any(|name| lowercase_words(name).eq(lowercase_words(&file_title)))
        {
            names.push(file_title);
        }
        names
    }

    /// Returns its `description` and `summary`.
    pub fn summaries(&self) -> impl Iterator<Item = String> {
        ["description", "summary"]
            .into_iter()
            .filter_map(|key| self.named(key))
    }

    /// Returns the fields other than its title and those that only keep its books.
    fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        let is_shown_elsewhere = |key: &str| {
            ["title", "name", "status", "hashes", "replaces", "source"]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(key))
        };
        self.fields
            .iter()
            .filter(move |(key, _)| !is_shown_elsewhere(key))
    }

    /// Returns the tags that a filter finds it by. `tags: infra db` is one tag to some and two to
    /// others, so it has all three.
    pub fn filter_tags(&self) -> Vec<String> {
        let mut tags = self.get(TAGS).unwrap_or_default();
        if let [only] = &tags[..]
            && only.contains(char::is_whitespace)
            && !self.fields.raw(TAGS.key).is_some_and(Value::is_array)
        {
            let words: Vec<String> = only.split_whitespace().map(String::from).collect();
            tags.extend(words);
        }
        tags
    }

    fn opens_with(&self, phrase: &str) -> bool {
        words_missing_from_opening(&self.text, phrase) == 0
    }

    fn named(&self, key: &str) -> Option<String> {
        scalar_text(self.fields.find(key)?).filter(|text| !text.trim().is_empty())
    }

    /// Returns the name that a person gave its file, as words. A file that a tool named ends in
    /// its id, and then an import has kept the original's name as its `source`.
    fn file_title(&self) -> Option<String> {
        if !self.is_note() {
            return None;
        }
        let stem = markdown_stem(&self.location.file.path)?;
        let (_, last_part) = stem.rsplit_once('-').unwrap_or_default();
        let title = if last_part.parse() == Ok(self.id) {
            markdown_stem(&self.get(SOURCE)?)?.replace(['-', '_'], " ")
        } else {
            stem.replace(['-', '_'], " ")
        };
        let letters = title
            .trim_matches(|mark: char| !mark.is_alphabetic())
            .to_lowercase();
        let is_telling = letters.len() > 1 && !GENERIC_NAMES.contains(&letters.as_str());
        is_telling.then_some(title)
    }
}

/// Returns the name of a Markdown file without its folder and extensions.
fn markdown_stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    let is_markdown = MARKDOWN_EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension));
    is_markdown.then(|| stem.trim_end_matches(".instructions"))
}

/// Counts the words of `phrase` with which none of the first words of `text` starts.
fn words_missing_from_opening(text: &str, phrase: &str) -> usize {
    let first_line = text.lines().next().unwrap_or_default();
    let opening: Vec<String> = lowercase_words(first_line).take(OPENING_WORDS).collect();
    let is_missing = |word: &String| !opening.iter().any(|own| own.starts_with(word));
    lowercase_words(phrase).filter(is_missing).count()
}

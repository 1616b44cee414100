//! Names for new files. They are plain ASCII, so that they check out alike on every platform.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::field::TOPIC;
use crate::model::{Entry, Time};
use crate::store::layout::JOURNAL;

const MAX_SLUG_CHARS: usize = 40;
/// How far into a text a slug's words are looked for.
const MAX_SCANNED_CHARS: usize = 400;

/// Returns `<folder>/<slug>-<id>.md`. The slug is from the topic, else the text, else the kind.
pub fn entry_path(folder: &str, entry: &Entry) -> String {
    let slug = entry
        .get(TOPIC)
        .and_then(|topic| slug(&topic))
        .or_else(|| slug(&entry.text))
        .unwrap_or_else(|| entry.kind.to_string());
    format!("{folder}/{slug}-{}.md", entry.id)
}

/// Returns `journal/<yyyy-mm>/<date>-<random>.md`.
pub fn journal_path(day: Time) -> String {
    journal_path_with(day, "")
}

/// Returns a journal path that sorts after those given out before it for the same day, which
/// orders entries of equal time.
pub fn ordered_journal_path(day: Time) -> String {
    journal_path_with(day, &format!("{:011x}", Time::next().millis()))
}

fn journal_path_with(day: Time, sort_key: &str) -> String {
    let date = day.date();
    let month = &date[..7];
    let random: String = (0..8).map(|_| fastrand::digit(36)).collect();
    format!("{JOURNAL}/{month}/{date}-{sort_key}{random}.md")
}

/// Joins the first ASCII words of `text` with hyphens. Returns `None` if it has none.
fn slug(text: &str) -> Option<String> {
    let unaccented: String = text
        .nfkd()
        .filter(|character| !is_combining_mark(*character))
        .take(MAX_SCANNED_CHARS)
        .collect();
    let mut words = unaccented
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = words.next()?.to_owned();
    slug.truncate(MAX_SLUG_CHARS);
    for word in words {
        if slug.len() + word.len() >= MAX_SLUG_CHARS {
            break;
        }
        slug.push('-');
        slug.push_str(word);
    }
    Some(slug.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::slug;

    #[test]
    fn slugs_are_short_plain_words() {
        assert_eq!(slug("../Café: DÉJÀ vu!").unwrap(), "cafe-deja-vu");
        assert_eq!(slug("数据库"), None);
        assert_eq!(slug(&"word ".repeat(20)).unwrap(), ["word"; 8].join("-"));
        assert_eq!(slug(&"x".repeat(50)).unwrap(), "x".repeat(40));
    }
}

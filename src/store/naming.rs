//! Names for new files. They are plain ASCII, so that they check out alike on every platform.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::field::TOPIC;
use crate::model::{Entry, Time};

const SLUG_CHARS: usize = 40;

/// `<folder>/<slug>-<id>.md`
pub fn entry_path(folder: &str, entry: &Entry) -> String {
    let slug = [entry.get(TOPIC).as_deref(), Some(&entry.text)]
        .into_iter()
        .flatten()
        .map(slug)
        .find(|slug| !slug.is_empty());
    format!(
        "{folder}/{}-{}.md",
        slug.unwrap_or_else(|| entry.kind.to_string()),
        entry.id
    )
}

/// `journal/<yyyy-mm>/<date>-<random>.md`
pub fn journal_path(day: Time) -> String {
    journal_file(day, "")
}

/// The same, but a day's names sort as they were given out, which orders entries of equal time.
pub fn next_journal_path(day: Time) -> String {
    journal_file(day, &format!("{:011x}", Time::next().millis()))
}

fn journal_file(day: Time, rank: &str) -> String {
    let date = day.date();
    let random: String = std::iter::repeat_with(|| fastrand::digit(36))
        .take(8)
        .collect();
    format!("{}/{}/{date}-{rank}{random}.md", super::JOURNAL, &date[..7])
}

fn slug(text: &str) -> String {
    let plain: String = text
        .nfkd()
        .filter(|it| !is_combining_mark(*it))
        .take(400)
        .collect();
    let words = plain
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    let mut slug = String::new();
    for word in words {
        if !slug.is_empty() && slug.len() + word.len() >= SLUG_CHARS {
            break;
        }
        slug.extend((!slug.is_empty()).then_some('-'));
        slug.push_str(&word[..word.len().min(SLUG_CHARS)].to_ascii_lowercase());
    }
    slug
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_short_plain_words() {
        assert_eq!(slug("../Café: DÉJÀ vu!"), "cafe-deja-vu");
        assert_eq!(slug("数据库"), "");
        assert_eq!(slug(&"word ".repeat(20)), ["word"; 8].join("-"));
    }
}

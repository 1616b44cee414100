//! Keys that other programs use too, with a meaning of their own. Each keeps its value under
//! `original_<key>`, where it does nothing and is not warned of for ever.

use super::notes::ORIGINAL_TOPIC;
use crate::model::field::{TAGS, TOPIC};
use crate::model::note::date_fields;
use crate::model::{Entry, Storage};

/// The key under which an item of project-memory.json has its time.
const LIST_TIME_KEY: &str = "timestamp";

/// Renames each field that the entry's kind cannot take as it is.
pub fn set_aside_unusable(entry: &mut Entry) {
    let dates = date_fields(&entry.fields);
    let is_unusable = |key: &str, value| {
        let is_invalid = entry
            .kind
            .field_spec(key)
            .is_some_and(|field| !(field.accepts)(value));
        let is_unclear_date = dates
            .iter()
            .any(|date| date.key == key && date.time.is_none());
        let is_taken = matches!(
            entry.kind.storage(),
            Storage::List { text_key, .. } if key == text_key || key == LIST_TIME_KEY
        );
        is_invalid || is_unclear_date || is_taken
    };
    let renamed = entry.fields.iter().map(|(key, value)| {
        let prefix = if is_unusable(key, value) {
            "original_"
        } else {
            ""
        };
        (format!("{prefix}{key}"), value.clone())
    });
    entry.fields = renamed.collect();
}

/// Makes a tag of a note's `topic`. To other programs it is a subject that many notes share, while
/// here a topic has one live memory.
pub fn turn_topic_into_tag(entry: &mut Entry) {
    let Some(topic) = entry.get(TOPIC) else {
        return;
    };
    let typed = entry.fields.raw(TOPIC.key).cloned().unwrap_or_default();
    entry.fields.set_raw(ORIGINAL_TOPIC, typed);
    entry.fields.set(TOPIC, None);
    add_tag(entry, topic);
}

pub fn add_tag(entry: &mut Entry, tag: String) {
    let mut tags = entry.filter_tags();
    if !tags.contains(&tag) {
        tags.push(tag);
        entry.fields.set(TAGS, Some(tags));
    }
}

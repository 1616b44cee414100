//! The date that an entry's fields give.

use serde_json::Value;

use crate::model::fields::is_spelling_of;
use crate::model::list_syntax::texts_of;
use crate::model::{Fields, Time};

/// Best first: when a note was written says more than when it was last touched.
pub const DATE_KEYS: [&str; 29] = [
    "time",
    "date",
    "created",
    "timestamp",
    "datetime",
    "createdat",
    "createdon",
    "createddate",
    "createdtime",
    "datecreated",
    "creationdate",
    "recordedat",
    "decisiondate",
    "published",
    "publishedat",
    "publishdate",
    "datepublished",
    "pubdate",
    "updated",
    "updatedat",
    "updatedon",
    "dateupdated",
    "lastupdated",
    "modified",
    "modifiedat",
    "datemodified",
    "modificationdate",
    "lastmodified",
    "lastmod",
];

pub struct DateField<'a> {
    pub key: &'a str,
    /// `None` if the value is not one certain date.
    pub time: Option<Time>,
}

/// Returns the fields that are meant as the entry's date, best first. Those in a `metadata` map
/// come last.
pub fn date_fields(fields: &Fields) -> Vec<DateField<'_>> {
    let mut found = ranked(fields.iter());
    if let Some(Value::Object(metadata)) = fields.find("metadata") {
        found.extend(ranked(
            metadata.iter().map(|(key, value)| (key.as_str(), value)),
        ));
    }
    found
}

pub fn time_in_fields(fields: &Fields) -> Option<Time> {
    date_fields(fields).iter().find_map(|field| field.time)
}

fn ranked<'a>(pairs: impl Iterator<Item = (&'a str, &'a Value)>) -> Vec<DateField<'a>> {
    let mut by_rank = Vec::new();
    for (key, value) in pairs {
        // `published: true` is no attempt at a date.
        if !value.is_boolean()
            && !value.is_null()
            && let Some(rank) = DATE_KEYS.iter().position(|name| is_spelling_of(name, key))
        {
            by_rank.push((
                rank,
                DateField {
                    key,
                    time: read_date(value),
                },
            ));
        }
    }
    by_rank.sort_by_key(|(rank, _)| *rank);
    by_rank.into_iter().map(|(_, field)| field).collect()
}

/// Also reads a link to a day's note, as in `[[2026-03-21]]`.
fn read_date(value: &Value) -> Option<Time> {
    let [text] = <[String; 1]>::try_from(texts_of(value)?).ok()?;
    Time::from_json(&text.trim_matches(['[', ']']).into())
}

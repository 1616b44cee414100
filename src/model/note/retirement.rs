//! Whether a memory's own file says that it no longer holds.

use serde_json::Value;

use super::head::stated_status;
use crate::model::field::{FieldType, STATUS};
use crate::model::fields::is_spelling_of;
use crate::model::list_syntax::texts_of;
use crate::model::{Entry, Kind, Status, Time};

/// Other keys for a status. An import may have moved one to `original_status`.
const STATUS_KEYS: [&str; 4] = ["originalstatus", "state", "lifecycle", "adrstatus"];
/// Keys that name what has taken the note's place.
const SUCCESSOR_KEYS: [&str; 5] = [
    "supersededby",
    "supercededby",
    "replacedby",
    "obsoletedby",
    "deprecatedby",
];
/// Keys that end a note with `true` or a date.
const FLAG_KEYS: [&str; 15] = [
    "superseded",
    "deprecated",
    "obsolete",
    "outdated",
    "archived",
    "retired",
    "retracted",
    "rejected",
    "withdrawn",
    "isdeprecated",
    "isarchived",
    "supersededat",
    "deprecatedat",
    "deprecatedon",
    "archivedat",
];
/// Keys that end a note with `false`.
const VALIDITY_KEYS: [&str; 3] = ["active", "isactive", "valid"];
/// What a template leaves under a key that does not apply.
const BLANKS: [&str; 10] = [
    "", "-", "—", "~", "false", "no", "none", "null", "n/a", "tbd",
];

impl Entry {
    /// Returns whether it is a memory or a document whose own file says that it no longer holds.
    pub fn is_retired(&self) -> bool {
        self.retirement().is_some()
    }

    /// Returns the status with which a memory's own file ends it, if it does.
    pub fn retirement(&self) -> Option<Status> {
        if !matches!(self.kind, Kind::Memory | Kind::Doc) {
            return None;
        }
        let retired = |status: Option<Status>| status.filter(|status| status.is_retired());
        if self.kind == Kind::Doc {
            // A section has the status of its whole document.
            return retired(self.get(STATUS));
        }
        let by_keys = retired(self.get(STATUS)).or_else(|| {
            self.fields
                .iter()
                .find_map(|(key, value)| retirement_by_key(key, value))
        });
        // Tools write `active`, and what they were given as text is only text.
        let typed_status = self.fields.raw(STATUS.key).and_then(Value::as_str);
        if by_keys.is_some() || typed_status.is_some_and(|word| word.parse() == Ok(Status::Active))
        {
            return by_keys;
        }
        self.retirement_in_metadata()
            .or_else(|| retired(stated_status(&self.text)))
    }

    /// Sets the status. `Active` also takes out the other keys that had ended a memory.
    pub fn set_status(&mut self, status: Status) {
        self.fields.set(STATUS, Some(status));
        if self.kind == Kind::Memory && status == Status::Active {
            self.fields
                .retain(|key, value| retirement_by_key(key, value).is_none());
        }
    }

    fn retirement_in_metadata(&self) -> Option<Status> {
        let metadata = self.fields.find("metadata")?.as_object()?;
        metadata
            .iter()
            .find_map(|(key, value)| retirement_by_key(key, value))
    }
}

pub fn is_retiring_key(key: &str) -> bool {
    is_one_of(&SUCCESSOR_KEYS, key) || is_one_of(&FLAG_KEYS, key)
}

fn retirement_by_key(key: &str, value: &Value) -> Option<Status> {
    let text = || Some(texts_of(value)?.concat().trim().to_lowercase());
    if is_spelling_of(STATUS.key, key) || is_one_of(&STATUS_KEYS, key) {
        Status::read(value).filter(|status| status.is_retired())
    } else if is_one_of(&SUCCESSOR_KEYS, key) {
        (!BLANKS.contains(&text()?.as_str())).then_some(Status::Superseded)
    } else if is_one_of(&FLAG_KEYS, key) {
        let text = text()?;
        // `deprecated` may give its reason. Under `rejected`, a text is more often an option.
        let is_reason = is_spelling_of("deprecated", key)
            && value.is_string()
            && !BLANKS.contains(&text.as_str());
        let is_set =
            matches!(text.as_str(), "true" | "yes" | "1") || Time::from_json(value).is_some();
        let status = Status::from_phrase(key).unwrap_or(Status::Retracted);
        (is_set || is_reason).then_some(status)
    } else if is_one_of(&VALIDITY_KEYS, key) {
        matches!(text()?.as_str(), "false" | "no").then_some(Status::Retracted)
    } else {
        None
    }
}

fn is_one_of(names: &[&str], key: &str) -> bool {
    names.iter().any(|name| is_spelling_of(name, key))
}

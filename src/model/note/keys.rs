//! The keys that have a meaning.

use super::dating::DATE_KEYS;
use super::retirement::is_retiring_key;
use super::subject::NAMING_KEYS;
use crate::model::field::FILES;
use crate::model::fields::is_spelling_of;
use crate::model::list_syntax::scalar_text;
use crate::model::{Entry, Kind};

/// Cursor's mark for a rule that holds for every task.
const ALWAYS_KEY: &str = "alwaysapply";

impl Entry {
    /// Returns whether it is a memory that is meant as a directive.
    pub fn applies_always(&self) -> bool {
        let value = self.fields.find(ALWAYS_KEY).and_then(scalar_text);
        self.kind == Kind::Memory
            && value.is_some_and(|word| ["true", "yes"].contains(&word.to_lowercase().as_str()))
    }
}

/// Returns whether a key of front matter tells anything about an entry of this kind.
pub fn is_known_key(kind: Kind, key: &str) -> bool {
    let mut names = ["id", ALWAYS_KEY]
        .into_iter()
        .chain(DATE_KEYS)
        .chain(NAMING_KEYS)
        .chain(FILES.other_names());
    kind.field_spec(key).is_some()
        || names.any(|name| is_spelling_of(name, key))
        || is_retiring_key(key)
}

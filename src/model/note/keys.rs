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
/// Windsurf's, as a key and its value.
const ALWAYS_TRIGGER: (&str, &str) = ("trigger", "always_on");
/// Copilot's, as the scope of a rule.
const PATTERNS_FOR_ALL_FILES: [&str; 2] = ["**", "**/*"];

impl Entry {
    /// Returns whether it is a memory that is meant as a directive.
    pub fn applies_always(&self) -> bool {
        self.kind == Kind::Memory && self.stated_always() == Some(true)
    }

    /// Returns whether another tool's keys give the rule to every task, or `None` if they leave
    /// that open.
    pub fn stated_always(&self) -> Option<bool> {
        let (trigger_key, always_on) = ALWAYS_TRIGGER;
        if self.fields.find(trigger_key) == Some(&always_on.into()) {
            return Some(true);
        }
        if let Some(word) = self.fields.find(ALWAYS_KEY).and_then(scalar_text) {
            return Some(["true", "yes"].contains(&word.to_lowercase().as_str()));
        }
        let patterns = self.get(FILES).filter(|patterns| !patterns.is_empty())?;
        let is_for_all_files = patterns
            .iter()
            .any(|pattern| PATTERNS_FOR_ALL_FILES.contains(&pattern.as_str()));
        // Under our own key, that asks to come at any file.
        Some(is_for_all_files && self.fields.raw(FILES.key).is_none())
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

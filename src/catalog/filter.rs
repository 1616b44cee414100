//! What a caller can ask the catalog for.

use crate::model::{Anchor, Id, Kind, Scope, Time, Zone};
use crate::search::QUOTES;
use crate::workspace::Call;

/// Which entries are wanted, whatever their words. The default is every live entry.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Empty means all.
    pub kinds: Vec<Kind>,
    pub scope: Option<Scope>,
    /// An entry needs all of them. One item may hold several, with commas between.
    pub tags: Vec<String>,
    /// From the project's root. An entry must be anchored at, above or below one of them.
    pub paths: Vec<String>,
    /// Both ends are included. With either, undated entries are left out.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Whose days count, for an entry that has a bare date and for a date in a query.
    pub zone: Zone,
    /// As [`crate::model::topic_key`] spells it.
    pub topic: Option<String>,
    pub ids: Option<Vec<Id>>,
    pub except_ids: Vec<Id>,
    /// Only entries that some tool call would bring, or only the others.
    pub has_triggers: Option<bool>,
    /// Only entries that were recorded towards one of these goals.
    pub goals: Option<Vec<Id>>,
    /// Only entries about one of these hypotheses.
    pub hypotheses: Option<Vec<Id>>,
    /// Only memories that are meant as directives, as with `alwaysApply: true`.
    pub applies_always: bool,
    /// Also superseded and retracted memories, and expired Working Memory.
    pub include_inactive: bool,
    /// Also entries that were written from a template. A search never finds them.
    pub include_scaffolding: bool,
    /// Also the sections of the project's documents. No list of kinds brings them by itself.
    pub include_docs: bool,
    /// Also the lines of the project memory's sections. Without it `kinds` does not bring them.
    pub include_sections: bool,
}

impl Filter {
    /// Returns a filter for the live entries of `kinds`.
    pub fn live(kinds: &[Kind]) -> Self {
        Self {
            kinds: kinds.into(),
            ..Self::default()
        }
    }

    /// Returns a filter for all entries of `kinds` that the files hold.
    pub fn stored(kinds: &[Kind]) -> Self {
        Self {
            include_inactive: true,
            include_scaffolding: true,
            ..Self::live(kinds)
        }
    }

    /// Turns a caller's `files` argument into [`Self::paths`]. A path outside the project is only
    /// warned of. It stays in the filter, which without any path would pass every entry.
    pub fn paths_of(call: &Call, files: &[String]) -> Vec<String> {
        let anchor = |file: &String| {
            Anchor::resolve(call.root(), file).unwrap_or_else(|problem| {
                call.warn(problem);
                Anchor::parse(file)
            })
        };
        files.iter().map(|file| anchor(file).path).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Query {
    /// Blank, or `*`, asks for the newest entries that pass the filter.
    pub text: String,
    pub limit: usize,
    pub filter: Filter,
    /// Whether meaning counts too, where there is a model. Callers that take a hit as evidence of
    /// shared words, or that must not wait for a model, leave it off.
    pub by_meaning: bool,
}

impl Query {
    pub fn new(text: impl Into<String>, limit: usize) -> Self {
        Self {
            text: text.into(),
            limit,
            filter: Filter::default(),
            by_meaning: false,
        }
    }

    /// For text that was not written as a query, in which quotation marks ask for no phrase.
    pub fn prose(text: &str, limit: usize) -> Self {
        Self::new(text.replace(QUOTES, " "), limit)
    }

    pub fn among(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

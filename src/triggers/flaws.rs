//! What keeps a trigger from ever firing, or a guard from doing what it says.

use super::command::CommandTrigger;
use super::error::ErrorTrigger;
use super::guard::Guard;
use super::pattern;
use crate::model::field::{ADDS, COMMANDS, ERRORS, EXAMPLES, GUARD};
use crate::model::{Entry, excerpt};

const MAX_QUOTED_CHARS: usize = 60;

/// One item of a field that cannot be used.
pub struct Flaw {
    pub key: &'static str,
    pub item: String,
    /// Completes a sentence about the item.
    pub why: String,
}

impl Flaw {
    pub fn message(&self) -> String {
        let item = excerpt(&self.item, MAX_QUOTED_CHARS);
        format!("\"{item}\" in `{}` {}", self.key, self.why)
    }
}

pub fn flaws_of(entry: &Entry) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for item in entry.get(COMMANDS).unwrap_or_default() {
        if let Err(why) = CommandTrigger::parse(&item) {
            flaws.push(Flaw {
                key: COMMANDS.key,
                item,
                why,
            });
        }
    }
    for item in entry.get(ERRORS).unwrap_or_default() {
        if let Err(why) = ErrorTrigger::parse(&item) {
            flaws.push(Flaw {
                key: ERRORS.key,
                item,
                why,
            });
        }
    }
    if let Some(guard) = Guard::of(entry) {
        flaws.extend(flaws_of_guard(&guard, entry));
    } else if entry.get(GUARD).is_none()
        && let Some(item) = entry.get(ADDS).into_iter().flatten().next()
    {
        let why = "does nothing without `guard: once` or `guard: always`".into();
        flaws.push(Flaw {
            key: ADDS.key,
            item,
            why,
        });
    }
    flaws
}

fn flaws_of_guard(guard: &Guard, entry: &Entry) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut add = |key, item: &str, why: &str| {
        flaws.push(Flaw {
            key,
            item: item.into(),
            why: why.into(),
        });
    };
    if guard.commands.is_empty() && !guard.is_on_changes() {
        add(
            GUARD.key,
            guard.mode.name(),
            "has no `commands`, `files` or `adds` to be on",
        );
    }
    for text in &guard.adds {
        if let Err(why) = pattern::compile(text) {
            add(ADDS.key, text, &why);
        }
    }
    let examples = entry.get(EXAMPLES).unwrap_or_default();
    for example in examples
        .stops
        .iter()
        .filter(|example| !guard.stops_example(example))
    {
        add(
            EXAMPLES.key,
            example,
            "is under `stops`, but the guard allows it",
        );
    }
    for example in examples
        .allows
        .iter()
        .filter(|example| guard.stops_example(example))
    {
        add(
            EXAMPLES.key,
            example,
            "is under `allows`, but the guard stops it",
        );
    }
    flaws
}

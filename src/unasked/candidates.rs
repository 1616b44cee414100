//! The entries that could be said, the most deserving first.

use std::cmp::Reverse;

use super::conversation::Mention;
use super::rules::rules_at;

use crate::catalog::{Catalog, EntryView, Filter, Floor, Work};
use crate::memory::project_memory::urgency_of;
use crate::model::{Anchor, Client, Kind, Result, Urgency, cut_short};
use crate::triggers::{Cues, Reason};

/// A prompt can hold a pasted log, and its start says what the task is.
const MAX_TASK_CHARS: usize = 2_000;
const MAX_NAMED_PATHS: usize = 20;
/// Every briefing has these, and they are about no one task.
const BRIEFED_KINDS: [Kind; 3] = [Kind::Priority, Kind::Working, Kind::Goal];

pub struct Candidate {
    pub view: EntryView,
    pub why: Reason,
}

impl Candidate {
    pub fn mention(&self) -> Mention {
        Mention {
            id: self.view.id,
            why: self.why.clone(),
        }
    }
}

/// Returns the entries and rules whose triggers fire, the most specific first.
pub fn at_cues(catalog: &Catalog, cues: &Cues, client: Option<Client>) -> Result<Vec<Candidate>> {
    let mut views = catalog.triggered(cues)?;
    views.extend(rules_at(catalog, cues, client, &views)?);
    let mut fired = Vec::new();
    for view in views {
        if let Some((specificity, why)) = cues.best_match(&view) {
            let is_urgent = view.kind == Kind::Directive && urgency_of(&view) == Urgency::High;
            let rank = (specificity, !is_urgent, Reverse(view.time), view.id);
            fired.push((rank, Candidate { view, why }));
        }
    }
    fired.sort_by_key(|(rank, _)| *rank);
    Ok(fired.into_iter().map(|(_, candidate)| candidate).collect())
}

/// Returns the entries whose words bear on a task, with the files `in_play` and those it names.
pub fn by_words(
    catalog: &Catalog,
    task: &str,
    in_play: &[String],
    floor: Floor,
) -> Result<Vec<EntryView>> {
    let words = cut_short(task, MAX_TASK_CHARS, "");
    let paths = [in_play, &named_paths(&words)].concat();
    let mut kinds = Kind::ALL.to_vec();
    kinds.retain(|kind| !BRIEFED_KINDS.contains(kind));
    catalog.relevant(
        Work {
            words: &words,
            paths: &paths,
            floor,
        },
        &Filter::live(&kinds),
    )
}

pub fn for_task(
    catalog: &Catalog,
    task: &str,
    in_play: &[String],
    floor: Floor,
) -> Result<Vec<Candidate>> {
    let views = by_words(catalog, task, in_play, floor)?;
    Ok(views
        .into_iter()
        .map(|view| Candidate {
            view,
            why: Reason::Words,
        })
        .collect())
}

/// Looks up entries that were found at an earlier event. Those no longer live are left out.
pub fn recalled(catalog: &Catalog, mentions: Vec<Mention>) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for Mention { id, why } in mentions {
        let mut views = catalog.with_id(id, Kind::ALL)?;
        if views.is_empty() {
            views.extend(catalog.docs().rule_with_id(id)?);
        }
        let live = views.into_iter().find(|view| view.is_live);
        candidates.extend(live.map(|view| Candidate { view, why }));
    }
    Ok(candidates)
}

/// Returns the words that may be paths from the root, such as `@src/db.rs:12`.
fn named_paths(text: &str) -> Vec<String> {
    let words =
        text.split(|letter: char| letter.is_whitespace() || "`'\"(),@*?{}".contains(letter));
    let words = words.map(|word| word.trim_end_matches(['.', ':', '!']));
    let paths = words
        .filter(|word| word.contains(['/', '.']))
        .map(|word| Anchor::parse(word).path);
    paths
        .filter(|path| !path.is_empty() && !path.starts_with('/'))
        .take(MAX_NAMED_PATHS)
        .collect()
}

//! One entry as a list item: its text, and then in brackets what is known about it.

use super::quote::{block, bullet, label};
use crate::catalog::EntryView;
use crate::memory::journal;
use crate::memory::project_memory::urgency_of;
use crate::model::field::{
    CATEGORY, CONTEXT, LEARNINGS, PREDICTION, PRIORITY, REASONING, STATUS, TASK,
};
use crate::model::{Entry, Kind, Scope, Status, Time, Urgency, excerpt};
use crate::search::best_passage;

const MAX_STALE_NAMED: usize = 3;
const MAX_LABEL_CHARS: usize = 100;

/// How much of an entry's text is shown.
#[derive(Clone, Copy)]
pub struct Length {
    /// A text of up to this many characters is shown whole.
    pub whole: usize,
    /// A longer one is cut to this many.
    pub excerpt: usize,
}

pub struct EntryLine<'a> {
    pub view: &'a EntryView,
    /// What the caller knows about it, such as who committed it.
    pub remarks: Vec<String>,
    pub length: Length,
    /// An excerpt is the passage that has these words, or else the first paragraph.
    pub words: &'a str,
}

impl EntryLine<'_> {
    /// Returns Markdown that ends in a line end.
    pub fn render(&self) -> String {
        let view = self.view;
        let mut text = whole_text(view);
        let mut labels = own_labels(view);
        labels.extend(view.guard_mode().map(|_| "a guard".into()));
        labels.extend(doubts(view));
        labels.extend(self.remarks.iter().cloned());
        if text.chars().nth(self.length.whole).is_some() {
            text = self.excerpt_of(&text);
            labels.push(match view.kind {
                Kind::Doc => "an excerpt".into(),
                _ => format!("excerpt of {}", view.file()),
            });
        }
        let mut labels: Vec<String> = labels.iter().map(|text| label(text)).collect();
        if view.kind == Kind::Priority {
            return block(&text, &labels);
        }
        labels.push(format!("id {}", view.id));
        bullet(&text, &labels)
    }

    /// A passage from the middle of a note still needs its subject.
    fn excerpt_of(&self, text: &str) -> String {
        let max_chars = self.length.excerpt;
        if let Some(subject) = self.view.subject()
            && let Some(body) = text.strip_prefix(&format!("{subject}: "))
        {
            let lead = format!("{}: ", excerpt(&subject, max_chars / 3));
            let chars_left = max_chars.saturating_sub(lead.chars().count());
            return lead + &best_passage(body, self.words, chars_left);
        }
        best_passage(text, self.words, max_chars)
    }
}

fn whole_text(entry: &Entry) -> String {
    let mut text = match entry.kind {
        Kind::Priority => entry.text.clone(),
        _ => entry.text_with_subject(),
    };
    for field in [CONTEXT, REASONING, PREDICTION, LEARNINGS] {
        let key = field.key;
        if let Some(value) = entry.get(field) {
            text.push_str(&format!("; {key}: {value}"));
        }
    }
    text
}

/// Returns what the entry's own fields say about it, as far as that helps with its kind.
fn own_labels(entry: &Entry) -> Vec<String> {
    let date = entry.time.map(Time::local_date);
    // What was learned in the last day goes without saying when.
    let age = date
        .clone()
        .filter(|_| entry.time < Some(Time::now().days_earlier(1.0)));
    let named = |name: String| excerpt(&name, MAX_LABEL_CHARS);
    let labels = match entry.kind {
        Kind::Priority => Vec::new(),
        Kind::Directive => vec![(urgency_of(entry) == Urgency::High).then(|| "high".into())],
        Kind::Working => vec![date],
        Kind::Task => vec![
            Some(entry.get(TASK).map_or("task".into(), |name| {
                format!("ATLAS task_id {}", named(name))
            })),
            entry.get(STATUS).map(|status| status.to_string()),
            date,
        ],
        Kind::Goal => {
            let status = journal::status_of(entry);
            vec![
                entry
                    .get(PRIORITY)
                    .map(|rank| format!("priority {}", rank.0)),
                (status != Status::Active).then(|| status.to_string()),
            ]
        }
        Kind::Memory => vec![
            (entry.location.file.scope == Scope::User).then(|| "the user's own".into()),
            (entry.location.file.scope == Scope::Private).then(|| "private".into()),
            age,
        ],
        Kind::Note => vec![
            entry
                .get(CATEGORY)
                .map(|category| format!("{} note", named(category))),
            age,
        ],
        Kind::Doc => vec![Some(format!("rule in {}", named(entry.file().into())))],
        kind => vec![Some(kind.to_string()), date],
    };
    labels.into_iter().flatten().collect()
}

/// Returns what a reader should know before taking the entry at its word.
fn doubts(view: &EntryView) -> Vec<String> {
    let mut doubts: Vec<String> = view
        .disputed_with
        .iter()
        .map(|id| format!("disputed by {id}"))
        .collect();
    if view.rival_count > view.disputed_with.len() {
        doubts.push(format!(
            "and by {} more",
            view.rival_count - view.disputed_with.len()
        ));
    }
    if let Some(verdict) = view.verdict {
        doubts.push(verdict.to_string());
    } else if view.is_contradicted {
        doubts.push("contradicted by an observation".into());
    }
    for stale in view.stale_anchors().into_iter().take(MAX_STALE_NAMED) {
        let anchor = excerpt(&stale.anchor.to_string(), MAX_LABEL_CHARS);
        doubts.push(format!("stale: {anchor} {}", stale.why));
    }
    // Lines that only shifted within their file are not worth the room.
    let mut moved = view.moved_anchors();
    moved.retain(|state| state.present().path != state.anchor.path);
    for state in moved.iter().take(MAX_STALE_NAMED) {
        let place = excerpt(&state.present().to_string(), MAX_LABEL_CHARS);
        doubts.push(format!("moved to {place}"));
    }
    doubts
}

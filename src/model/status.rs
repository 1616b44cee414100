//! An entry's status, and the phrases in which people state one.

use super::word_enum;

word_enum!(Status {
    Active = "active",
    Completed = "completed",
    Abandoned = "abandoned",
    Retracted = "retracted",
    Superseded = "superseded",
    Waiting = "waiting",
    Running = "running",
    Failed = "failed",
});

/// Other words for each status, with commas between them.
const SYNONYMS: [(Status, &str); 5] = [
    (
        Status::Superseded,
        "superseded,superceded,replaced,obsoleted,overridden,overruled,supplanted",
    ),
    (
        Status::Retracted,
        "retracted,deprecated,depreciated,rejected,declined,obsolete,archived,archive,retired,\
         withdrawn,revoked,rescinded,reverted,repealed,outdated,out of date,stale,expired,\
         inactive,invalid,invalidated,incorrect,wrong,refuted,disproved,disproven,deleted,\
         removed,discarded,discontinued,disabled,historical,historic,legacy,sunset,void,\
         no longer,not accepted,not valid,not current,not active,do not use",
    ),
    (
        Status::Abandoned,
        "abandoned,cancelled,canceled,dropped,aborted,wontfix,won t do,won t fix,wont do,wont fix",
    ),
    (
        Status::Completed,
        "completed,complete,done,finished,closed,resolved,fixed,achieved,shipped",
    ),
    (
        Status::Active,
        "active,accepted,approved,adopted,agreed,decided,proposed,proposal,draft,current,valid,\
         final,stable,live,new,open,ongoing,in progress,in review,in use,under review,review,\
         reviewed,wip,todo,to do,doing,started,not started,planned,planning,pending,backlog,\
         idea,ready,blocked,paused,on hold,deferred,implemented,published,verified,confirmed,\
         amended,updated,supersedes,experimental,enabled,evergreen,partially,partly",
    ),
];
/// Words that may stand before the one that names the status.
const FILLERS: [&str; 8] = ["now", "is", "was", "has", "been", "but", "later", "then"];
/// Words that may follow one that ends an entry. With any other, as in `rejected options are
/// below`, it is about something else.
const SEQUELS: [&str; 17] = [
    "by", "in", "on", "at", "as", "for", "from", "with", "since", "after", "because", "due", "per",
    "and", "see", "use", "adr",
];
/// A status is stated briefly, so no more of a text is read.
const MAX_PHRASE_CHARS: usize = 1_000;

impl Status {
    /// Reads a phrase such as `Accepted`, `[[Done]]` or `accepted, superseded by [ADR-7](7.md)`.
    /// A clause that ends the entry outweighs the others.
    pub fn from_phrase(phrase: &str) -> Option<Self> {
        if let Ok(status) = phrase.parse() {
            return Some(status);
        }
        let phrase: String = phrase.chars().take(MAX_PHRASE_CHARS).collect();
        let phrase =
            without_links(&without_struck_text(&phrase.to_lowercase())).replace(" - ", ",");
        let statuses: Vec<Self> = phrase
            .split([',', ';', ':', '.', '(', '|', '/', '>', '→', '–', '—', '\n'])
            .filter_map(Self::from_clause)
            .collect();
        // A template that was not filled in offers every choice.
        if statuses.len() > 2 && phrase.matches(['|', '/']).count() >= 2 {
            return Some(Self::Active);
        }
        let ending = statuses.iter().rfind(|status| status.is_retired());
        ending.or(statuses.first()).copied()
    }

    /// Returns whether a memory with this status no longer holds.
    pub fn is_retired(self) -> bool {
        matches!(self, Self::Superseded | Self::Retracted | Self::Abandoned)
    }

    fn from_clause(clause: &str) -> Option<Self> {
        let words: Vec<&str> = clause
            .split(|letter: char| !letter.is_alphabetic())
            .skip_while(|word| word.is_empty() || FILLERS.contains(word))
            .filter(|word| !word.is_empty())
            .collect();
        let clause = words.join(" ") + " ";
        for (status, synonyms) in SYNONYMS {
            for synonym in synonyms.split(',') {
                let Some(rest) = clause
                    .strip_prefix(synonym)
                    .filter(|rest| rest.starts_with(' '))
                else {
                    continue;
                };
                let next_word = rest.split_whitespace().next();
                let is_about_entry =
                    synonym == "no longer" || next_word.is_none_or(|word| SEQUELS.contains(&word));
                if is_about_entry || !status.is_retired() {
                    return Some(status);
                }
            }
        }
        None
    }
}

/// Leaves out what stands between `~~` marks.
fn without_struck_text(phrase: &str) -> String {
    phrase.split("~~").step_by(2).collect()
}

/// Leaves out the links that follow a word, since they hold other notes' titles.
fn without_links(phrase: &str) -> String {
    let mut kept = String::new();
    let mut rest = phrase;
    while let Some((before, link)) = rest.split_once('[')
        && let Some((label, after)) = link.split_once(']')
    {
        kept.push_str(before);
        if !kept.contains(char::is_alphabetic) {
            kept.push_str(label);
        }
        rest = after;
        if after.starts_with('(')
            && let Some((_, after_address)) = after.split_once(')')
        {
            rest = after_address;
        }
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::Status;

    #[test]
    fn a_phrase_has_the_status_that_it_states() {
        let superseded = [
            "SUPERSEDED",
            "superseded by ADR-0007",
            "Superceded by [7. Use X](0007-x.md)",
            "superseded-by-adr-7",
            "Accepted, later replaced by 9",
            "~~Accepted~~ Superseded",
            "Accepted\n\nSuperseded by [[ADR 7]]",
        ];
        let retracted = [
            "⛔ **Deprecated**",
            "[[Archived]]",
            "Rejected (2026-01-05)",
            "obsolete - use the new one",
            "Accepted → Deprecated",
            "no longer true",
            "2026-01-05: withdrawn",
            "deprecated in favour of X",
        ];
        let active = [
            "Accepted",
            "proposed",
            "in-progress",
            "Accepted. Supersedes [3. Deprecated](3-rejected.md)",
            "Accepted (rejected options are below)",
            "Partially superseded by ADR-9",
            "{proposed | rejected | accepted | deprecated}",
            "Accepted. Option B was rejected",
        ];
        for (phrases, status) in [
            (&superseded[..], Some(Status::Superseded)),
            (&retracted, Some(Status::Retracted)),
            (&active, Some(Status::Active)),
            (
                &["not deprecated", "deprecated calls remain", "404", ""],
                None,
            ),
        ] {
            for phrase in phrases {
                assert_eq!(Status::from_phrase(phrase), status, "{phrase}");
            }
        }
    }
}

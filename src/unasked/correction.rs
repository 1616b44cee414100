//! Whether a prompt corrects the agent for good. It goes by a few English phrases.

/// A correction is short, and what follows one may be a pasted log.
const MAX_CHARS: usize = 1_000;
/// Any of these says that the rule outlasts the task, or that it was broken before.
const STANDING: [&str; 14] = [
    "from now on",
    "going forward",
    "in future",
    "in the future",
    "next time",
    "remember that",
    "remember to",
    "i told you",
    "i've told you",
    "i already told you",
    "how many times",
    "stop using",
    "don't ever",
    "do not ever",
];
/// A clause is read from its first word that is none of these.
const FILLERS: [&str; 15] = [
    "actually", "also", "and", "but", "just", "must", "no", "nope", "ok", "please", "should", "so",
    "to", "we", "you",
];
const OBJECTIONS: [&str; 5] = ["no", "nope", "wrong", "stop", "again"];
/// After an objection, these begin a rule.
const RULE_WORDS: [&str; 5] = ["use", "don't", "dont", "prefer", "avoid"];

pub fn is_standing_correction(prompt: &str) -> bool {
    let start: String = prompt.chars().take(MAX_CHARS).collect();
    let text = start
        .split("```")
        .next()
        .unwrap_or_default()
        .to_lowercase()
        .replace('’', "'");
    let mut statements = text
        .split_inclusive(['.', '!', '?', '\n'])
        .filter(|sentence| !sentence.ends_with('?'));
    let has_objected = words(&text)
        .next()
        .is_some_and(|word| OBJECTIONS.contains(&word));
    text.contains("how many times do i")
        || statements.any(|sentence| {
            sentence
                .split([',', ';', ':', '—', '–'])
                .flat_map(|clause| clause.split(" - "))
                .any(|clause| states_rule(clause, has_objected))
        })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .filter(|word| !word.is_empty())
}

fn states_rule(clause: &str, has_objected: bool) -> bool {
    let all: Vec<&str> = words(clause).collect();
    let rest: Vec<&str> = all
        .iter()
        .copied()
        .skip_while(|word| FILLERS.contains(word))
        .collect();
    let (whole, start) = (all.join(" "), rest.join(" "));
    if STANDING.iter().any(|phrase| {
        start.starts_with(phrase) || (whole.ends_with(phrase) && !phrase.contains("future"))
    }) {
        return true;
    }
    match rest.as_slice() {
        ["always" | "never", verb, ..] => is_imperative(verb),
        // "No, use the other file" is about this task. "No, we use pnpm" is about all.
        [verb, _, ..] if has_objected && RULE_WORDS.contains(verb) => {
            all.contains(&"we")
                || rest
                    .iter()
                    .any(|word| matches!(*word, "not" | "instead" | "here" | "ever" | "never"))
        }
        _ => false,
    }
}

/// Tells `always use` from `always fails`, `never happened` and `never mind`.
fn is_imperative(word: &str) -> bool {
    let is_inflected = (word.ends_with('s') && !word.ends_with("ss"))
        || (word.ends_with("ed") && word.len() > 5)
        || word.ends_with("ing");
    !is_inflected
        && !matches!(
            word,
            "mind"
                | "seen"
                | "been"
                | "saw"
                | "had"
                | "got"
                | "the"
                | "a"
                | "used"
                | "heard"
                | "said"
                | "get"
        )
}

#[cfg(test)]
mod tests {
    use super::is_standing_correction;

    #[test]
    fn a_rule_is_a_correction_and_a_report_or_a_question_is_not() {
        for prompt in [
            "no, always use pnpm here",
            "No. We use pnpm, not npm",
            "Never push to main!",
            "Please don’t ever edit the lock file",
            "From now on run the linter first",
            "Run the linter first from now on.",
            "That's wrong - you should always quote paths",
            "nope, use uv instead of pip",
            "How many times do I have to say it?",
        ] {
            assert!(is_standing_correction(prompt), "{prompt}");
        }
        for prompt in [
            "Fix the typo",
            "The test always fails on CI",
            "never mind, go on",
            "Should we always use pnpm?",
            "No, use the other file",
            "no thanks",
            "It hangs, never returns",
            "We may shard it in the future",
            "Explain this:\n```\nalways use the cache\n```",
        ] {
            assert!(!is_standing_correction(prompt), "{prompt}");
        }
    }
}

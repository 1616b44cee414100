//! Memories that say much the same, or may say opposite things of the same code.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use super::item::{Problem, ReviewItem};
use crate::anchors::AnchorChecker;
use crate::catalog::{EntryView, dice_coefficient, words};
use crate::model::field::FILES;
use crate::model::{Anchor, Entry};
use crate::workspace::Call;

/// The shares of their words that two texts must have in common.
const DUPLICATE_SIMILARITY: f64 = 0.7;
const CONTRADICTION_SIMILARITY: f64 = 0.3;
const IF_BOTH_HOLD: &str = "If they answer different questions, give each its own topic with \
                            update_memory.";

/// Indexes into the list of memories. The others are like the first.
type Group = Vec<usize>;

/// `memories` are live, and the oldest come first.
pub fn contradictions_and_duplicates(
    call: &Call,
    checker: &AnchorChecker,
    memories: &[&EntryView],
) -> (Vec<ReviewItem>, Vec<ReviewItem>) {
    let entries = |group: &Group| -> Vec<&Entry> {
        let members = group.iter().filter_map(|index| memories.get(*index));
        members.map(|memory| &*memory.entry).collect()
    };
    let mut contradictions = Vec::new();
    let on_same_code = contradicting(checker, memories);
    for (anchor, group) in &on_same_code {
        let fix = format!(
            "If they disagree, call forget_memory on what is wrong, or remember the right answer \
             with their ids in replaces. {IF_BOTH_HOLD}"
        );
        let anchor = anchor.to_string();
        contradictions.push(ReviewItem::new(
            Problem::Contradiction { anchor },
            entries(group),
            fix,
        ));
    }

    // Splitting every text into words takes longer than the rest of a review.
    let digests = memories.iter().map(|memory| {
        format!(
            "{} {} {:?} {:?}",
            memory.file(),
            memory.text,
            memory.topic_key(),
            memory.get(FILES)
        )
    });
    let key: String = digests.collect();
    let memo = call.stores().project_index().memo("duplicates", &key);
    let groups = match memories {
        [] | [_] => None,
        _ => memo.get_or(|| Some(near_duplicates(memories))),
    };
    let mut duplicates = Vec::new();
    for group in groups.unwrap_or_default() {
        let has_all =
            |(_, other): &(Anchor, Group)| group.iter().all(|index| other.contains(index));
        let is_disputed = |index: &usize| !memories[*index].disputed_with.is_empty();
        if !on_same_code.iter().any(has_all) && !group.iter().all(is_disputed) {
            let fix = format!(
                "Keep one and call forget_memory on the others, or remember one text with all \
                 their ids in replaces. {IF_BOTH_HOLD}"
            );
            duplicates.push(ReviewItem::new(Problem::Duplicate, entries(&group), fix));
        }
    }
    (contradictions, duplicates)
}

/// A topic is the question that a memory answers, so two topics keep two memories apart. So do
/// two scopes: to merge those would put a user's own words into the team's files.
fn may_be_rivals(one: &Entry, other: &Entry) -> bool {
    let topics = one.topic_key().zip(other.topic_key());
    one.scope() == other.scope() && topics.is_none_or(|(one, other)| one == other)
}

/// A part of a file that a memory is about.
struct AnchoredPart {
    memory: usize,
    anchor: Anchor,
}

fn contradicting(checker: &AnchorChecker, memories: &[&EntryView]) -> Vec<(Anchor, Group)> {
    let mut by_path: BTreeMap<String, Vec<AnchoredPart>> = BTreeMap::new();
    for (memory, view) in memories.iter().enumerate() {
        for state in checker.states(view) {
            let anchor = state.present().clone();
            if anchor.is_part() {
                let parts = by_path.entry(anchor.path.clone()).or_default();
                parts.push(AnchoredPart { memory, anchor });
            }
        }
    }
    let mut found: Vec<(Anchor, Group)> = Vec::new();
    for parts in by_path.values().filter(|parts| parts.len() > 1) {
        let texts: Vec<_> = parts
            .iter()
            .map(|part| words(memories[part.memory]))
            .collect();
        let mut is_taken = vec![false; parts.len()];
        for (first, head) in parts.iter().enumerate() {
            if is_taken[first] {
                continue;
            }
            let mut group = vec![head.memory];
            for (index, part) in parts.iter().enumerate().skip(first + 1) {
                let (one, other) = (memories[head.memory], memories[part.memory]);
                if !is_taken[index]
                    && !group.contains(&part.memory)
                    && one.text != other.text
                    && !one.disputed_with.contains(&other.id)
                    && may_be_rivals(one, other)
                    && dice_coefficient(&texts[first], &texts[index]) >= CONTRADICTION_SIMILARITY
                    && is_same_code(checker, &head.anchor, &part.anchor)
                {
                    is_taken[index] = true;
                    group.push(part.memory);
                }
            }
            if group.len() > 1 && found.iter().all(|(_, other)| *other != group) {
                found.push((head.anchor.clone(), group));
            }
        }
    }
    found
}

/// Two parts of one file are the same code if they are one symbol, or if lines overlap the other.
/// A type and one of its methods are not.
fn is_same_code(checker: &AnchorChecker, one: &Anchor, other: &Anchor) -> bool {
    let overlap = |one: RangeInclusive<usize>, other: RangeInclusive<usize>| {
        one.start() <= other.end() && other.start() <= one.end()
    };
    if one == other {
        return true;
    }
    match checker.lines_of(one).zip(checker.lines_of(other)) {
        Some((lines, others)) if one.symbol.is_some() && other.symbol.is_some() => lines == others,
        Some((lines, others)) => overlap(lines, others),
        None => false,
    }
}

/// Compares each memory with the first of each group so far, and only with those that share one
/// of its rarer words. Two texts that are similar enough always do.
fn near_duplicates(memories: &[&EntryView]) -> Vec<Group> {
    let texts: Vec<HashSet<String>> = memories.iter().map(|memory| words(memory)).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in texts.iter().flatten() {
        *counts.entry(word).or_default() += 1;
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut groups_by_word: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, text) in texts.iter().enumerate() {
        let rarer = rarer_words(text, &counts);
        let sharing = rarer.iter().filter_map(|word| groups_by_word.get(word));
        let mut candidates: Vec<usize> = sharing.flatten().copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        let is_like = |group: &usize| {
            let head = groups[*group][0];
            dice_coefficient(&texts[head], text) >= DUPLICATE_SIMILARITY
                && may_be_rivals(memories[head], memories[index])
                && !are_about_other_files(memories[head], memories[index])
        };
        if let Some(group) = candidates.into_iter().find(is_like) {
            groups[group].push(index);
            continue;
        }
        for word in rarer {
            groups_by_word.entry(word).or_default().push(groups.len());
        }
        groups.push(vec![index]);
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// Leaves out the commonest words, one fewer than a similar text must share.
fn rarer_words<'a>(text: &'a HashSet<String>, counts: &HashMap<&str, usize>) -> Vec<&'a str> {
    let mut words: Vec<&str> = text.iter().map(String::as_str).collect();
    words.sort_by_cached_key(|word| (counts.get(word).copied(), *word));
    let share = DUPLICATE_SIMILARITY / (2.0 - DUPLICATE_SIMILARITY);
    let must_share = (words.len() as f64 * share).floor() as usize;
    words.truncate(words.len() + 1 - must_share.max(1));
    words
}

/// The same warning may well stand on two files, or two functions.
fn are_about_other_files(one: &Entry, other: &Entry) -> bool {
    let anchors = |entry: &Entry| -> Vec<Anchor> {
        let files = entry.get(FILES).unwrap_or_default();
        files.iter().map(|file| Anchor::parse(file)).collect()
    };
    let (ones, others) = (anchors(one), anchors(other));
    let meet = |one: &Anchor, other: &Anchor| {
        (one.covers(&other.path) || other.covers(&one.path))
            && (one == other || !one.is_part() || !other.is_part())
    };
    let is_shared = |one: &Anchor| others.iter().any(|other| meet(one, other));
    !ones.is_empty() && !others.is_empty() && !ones.iter().any(is_shared)
}

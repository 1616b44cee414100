//! Whose a heading in the notepad is: a section's, an entry's or a person's own.

use std::slice;
use std::sync::Arc;

use proptest::prelude::prop;
use proptest::{prop_assert, proptest};

use super::support::{entry, file, open, seeded};
use crate::format::Document;
use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::format::merge::{Sides, merge};
use crate::model::Kind::{Manual, Priority, Working};
use crate::model::{Entry, Kind};

const NOTEPAD: &str = "notepad.md";

#[track_caller]
fn assert_reads(text: &str, expected: &[(Kind, &str)]) {
    let notepad = open(NOTEPAD, text);
    let entries = notepad.entries().iter();
    let read: Vec<_> = entries.map(|found| (found.kind, &*found.text)).collect();
    assert_eq!(read, expected, "{text}");
}

fn remove_where(notepad: &mut Document, is_gone: impl Fn(&Entry) -> bool) {
    let mut old: Vec<Arc<Entry>> = notepad.entries().to_vec();
    old.retain(|found| is_gone(found));
    let before = notepad.text().to_owned();
    assert!(notepad.remove(&old).is_ok(), "{before}");
}

fn expire(notepad: &mut Document) {
    remove_where(notepad, |old| old.kind == Working && old.time.is_some());
}

fn replace_priority(notepad: &mut Document) {
    remove_where(notepad, |old| old.kind == Priority);
    let new = Entry {
        time: None,
        ..entry(9, Priority, "new")
    };
    notepad.add(&[new]).unwrap();
}

#[test]
fn an_own_section_outlives_the_entry_above_it() {
    for own in [
        "## Release\n\nTag it",
        "# Release\nTag it\n## Then\nPublish",
        "### Release\nTag it",
        "Release\n-------\nTag it",
        "## Log\n\n### 2019-05-05 09:30\nChose Postgres\n### 2019-05-06 11:00\nChose Redis",
        "## Decisions\nNewest last\n### 2019-05-05\nChose Postgres",
    ] {
        let old = "### 2020-01-01 10:00\nold\n\n#### Detail\nold too";
        let mut notepad = open(NOTEPAD, &format!("## Working\n\n{old}\n\n{own}\n"));
        expire(&mut notepad);
        assert_eq!(notepad.text(), format!("## Working\n\n{own}\n"));
    }
}

#[test]
fn an_entry_keeps_the_headings_that_are_plainly_its_own() {
    for body in [
        "## Summary\ntext\n\n### Done\nmore",
        "text\n\n#### Detail\nmore",
        "text\n\n```sh\n# a comment\n```",
        "text\nmore\n---\nbelow a rule",
    ] {
        let text = format!("## Working\n### 2020-01-01 10:00\n{body}\n");
        assert_reads(&text, &[(Working, body)]);
    }
    let titled = "## Priority\n<!-- hint -->\n# Launch\nsoon\n\n### Risks\nnone\n## Working\n";
    assert_reads(titled, &[(Priority, "# Launch\nsoon\n\n### Risks\nnone")]);
}

#[test]
fn an_id_comment_closes_an_entry_whatever_headings_it_holds() {
    let body = "## Plan\ntext\n\n# More\n\n## 2. Working Memory\n\n\\## 1. Manual\n\n## Priorities";
    let text = format!(
        "## Priority\n\n{body}\n<!-- id: 1 -->\n## Working\n### 2020-01-01\n{body}\n<!-- id: 2 -->\n"
    );
    assert_reads(&text, &[(Priority, body), (Working, body)]);
}

#[test]
fn working_memory_goes_on_below_an_own_section() {
    let mut notepad = open(
        NOTEPAD,
        "## Working\n### 2020-01-01 10:00\nold\n\n## Release\nTag it\n\n### 2020-01-02 10:00\nold\n\n\
         ### 2020-01-03\nwritten\n<!-- id: 5 -->\n",
    );
    expire(&mut notepad);
    notepad.add(&[entry(7, Working, "new")]).unwrap();
    assert_eq!(
        notepad.text(),
        "## Working\n\n### 2026-03-01 10:00:00 UTC\nnew\n<!-- id: 7 -->\n\n## Release\nTag it\n"
    );
}

#[test]
fn an_own_section_below_the_priority_context_is_not_replaced_with_it() {
    let own = "## Release\nTag it\n\n### 2020-01-01 10:00\nDone\n";
    for old in ["", "\nold\n", "\nold\n<!-- id: 1 -->\n"] {
        let mut notepad = open(NOTEPAD, &format!("## Priority\n{old}\n{own}"));
        replace_priority(&mut notepad);
        let expected = format!("## Priority\n\nnew\n<!-- id: 9 -->\n\n{own}");
        assert_eq!(notepad.text(), expected);
    }
}

#[test]
fn an_own_section_below_the_priority_context_moves_to_manual_when_it_is_changed() {
    let mut notepad = open(
        NOTEPAD,
        "## Priority\nfirst\n\n## Release\nTag\n\n## MANUAL\n",
    );
    let old = notepad.entries()[1].clone();
    let new = Entry {
        text: "## Release\nSign".into(),
        ..Entry::clone(&old)
    };
    notepad.update(&old, &new).unwrap();
    assert_reads(notepad.text(), &[(Priority, "first"), (Manual, &new.text)]);
}

#[test]
fn a_subheading_with_the_name_of_a_section_is_text() {
    for kept in [
        "### Triage\nBugs\n\n#### Priority\nCrashes first",
        "### Priority\nCrashes first",
        "### Pumps\n#### Working\nTwo\n#### Manual\nOne",
    ] {
        let first = "## Priority Context\nfirst\n";
        let text = format!("{first}## MANUAL\n{kept}\n");
        assert_reads(&text, &[(Priority, "first"), (Manual, kept)]);
        assert_reads(&format!("## MANUAL\n{kept}\n"), &[(Manual, kept)]);
    }
    assert_reads(
        "## Working\n### 2020-01-01\n#### Priority\nhigh\n#### Manual\nby hand\n## MANUAL\n",
        &[(Working, "#### Priority\nhigh\n#### Manual\nby hand")],
    );
    assert_reads(
        "## Triage\n### Priority\nCrashes\n## Working\n",
        &[(Manual, "## Triage\n### Priority\nCrashes")],
    );
    assert_reads(
        "## MANUAL\n### Triage\n#### Priority\nCrashes\n### 2020-01-01\nnote\n<!-- id: 5 -->\n",
        &[
            (Manual, "### Triage\n#### Priority\nCrashes"),
            (Manual, "note"),
        ],
    );
}

#[test]
fn a_priority_context_that_was_written_below_a_subheading_is_read_and_replaced() {
    let text = "## Priority\n\n## MANUAL\n### Triage\n\n#### Priority\n\nold\n<!-- id: 1 -->\n";
    assert_reads(text, &[(Manual, "### Triage"), (Priority, "old")]);
    let mut notepad = open(NOTEPAD, text);
    replace_priority(&mut notepad);
    assert_reads(notepad.text(), &[(Priority, "new"), (Manual, "### Triage")]);
}

#[test]
fn numbered_sections_are_read_and_written_to() {
    for [one, two, three] in [
        ["1.", "2.", "3."],
        ["I)", "II)", "III)"],
        ["1 -", "1.2", "(3)"],
    ] {
        let text = format!(
            "## {one} Priority Context\na\n## {two} Working Memory\nb\n## {three} Manual\nc\n"
        );
        assert_reads(&text, &[(Priority, "a"), (Working, "b"), (Manual, "c")]);
        let mut notepad = open(NOTEPAD, &text);
        replace_priority(&mut notepad);
        assert_eq!(
            notepad.text(),
            text.replace("\na\n", "\n\nnew\n<!-- id: 9 -->\n\n")
        );
        notepad.add(&[entry(7, Working, "## 3. Manual")]).unwrap();
    }
}

#[test]
fn a_name_that_may_be_meant_for_a_missing_section_is_reported() {
    for (text, lines) in [
        ("## Priorities\na\n## Working notes\nb\n", &[1, 3][..]),
        ("## MANUAL\na\n## 2. Working Memory\nb\n", &[3]),
        ("## Priority Context\na\n## Priorities\nb\n", &[]),
        ("## MANUAL\n### Priorities\nb\n", &[]),
    ] {
        let notepad = open(NOTEPAD, text);
        let found: Vec<usize> = notepad.notices().iter().map(|notice| notice.line).collect();
        assert_eq!(found, lines, "{text}");
    }
}

#[test]
fn a_merge_keeps_an_own_section_as_it_was_typed() {
    let base = "## Working\n### 2020-01-01\nold\n\n## Release\nTag\n\n## MANUAL\n";
    let ours = base.replace("Tag", "Sign");
    let theirs = format!("{base}note\n");
    let sides = Sides {
        base: base.as_bytes(),
        ours: ours.as_bytes(),
        theirs: theirs.as_bytes(),
    };
    let merged = merge(&file(NOTEPAD), sides, DEFAULT_SIZE).unwrap();
    assert_eq!(merged.source.text, format!("{ours}note\n"));
}

const TYPED_LINES: &[&str] = &[
    "",
    "",
    "text",
    "text",
    "## Priority Context",
    "## Working Memory",
    "## Working Memory",
    "## MANUAL",
    "#### Priority",
    "#### Working",
    "#### Manual",
    "## 2. Working Memory",
    "## Mine",
    "### Part",
    "### 2020-01-01",
    "### 2020-01-01 10:00",
    "<!-- hint -->",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_outline_takes_writes_and_keeps_its_own_sections(
        lines in prop::collection::vec(prop::sample::select(TYPED_LINES), 1..14),
    ) {
        let text = lines.join("\n").replace("## Mine", "\n## Mine");
        let mut notepad = open(NOTEPAD, &text);
        for id in [1, 2] {
            expire(&mut notepad);
            replace_priority(&mut notepad);
            for new in [entry(id, Working, "a\n\n## B"), entry(id + 2, Manual, "c")] {
                prop_assert!(notepad.add(slice::from_ref(&new)).is_ok(), "{}", notepad.text());
            }
        }
        let count = |text: &str| text.matches("## Mine").count();
        prop_assert!(count(notepad.text()) == count(&text), "{}", notepad.text());
    }
}

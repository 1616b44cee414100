//! What a note says about itself: its date, its status and its subject.

use std::sync::Arc;

use super::front_matter::{note, with_keys};
use super::support::open;
use crate::format::Document;
use crate::model::{FileRef, Id, Scope, Status, Time};

#[test]
fn a_date_is_read_under_any_usual_key() {
    for keys in [
        "date: 20260321",
        "Date: 2026-03-21",
        "date created: March 21, 2026",
        "created_at: 1774051200",
        "createdAt: \"[[2026-03-21]]\"",
        "updated: 2026-05-01\ncreated: 2026-03-21",
        "last-modified: 21.03.2026",
        "metadata:\n  modified: 2026-03-21T00:00:00Z",
    ] {
        let date = note(&with_keys(keys))
            .time
            .map(|time| time.date().to_string());
        assert_eq!(date.as_deref(), Some("2026-03-21"), "{keys}");
    }
    let with_clock = note(&with_keys("date: 2026-03-21\ntime: 14:30"));
    assert_eq!(with_clock.time, Time::parse("2026-03-21 14:30"));
}

#[test]
fn an_unclear_date_is_reported_under_any_key() {
    for key in [
        "time: 2026",
        "Date: 03/04/2026",
        "created: {{date}}",
        "updated: soon",
    ] {
        let document = open("memories/a.md", &with_keys(&format!("topic: a\n{key}")));
        let lines: Vec<usize> = document
            .notices()
            .iter()
            .map(|notice| notice.line)
            .collect();
        assert_eq!(
            (document.entries()[0].time, lines),
            (None, vec![3]),
            "{key}"
        );
    }
}

#[test]
fn a_clock_that_is_not_certain_is_reported() {
    for (heading, notices) in [
        ("10:30 CST", 1),
        ("25:61", 1),
        ("10:30 CET", 0),
        ("Standup", 0),
    ] {
        let journal = open("journal/a.md", &format!("### 2026-03-21 {heading}\nText"));
        assert_eq!(journal.notices().len(), notices, "{heading}");
    }
}

#[test]
fn a_key_ends_a_note_in_any_usual_way() {
    for (keys, status) in [
        ("status: superseded by ADR-0007", Some(Status::Superseded)),
        ("superseded_by: 7", Some(Status::Superseded)),
        ("original_status: Superseded by 7", Some(Status::Superseded)),
        ("status: deprecated", Some(Status::Retracted)),
        ("status:\n  - \"[[Archived]]\"", Some(Status::Retracted)),
        ("deprecated: true", Some(Status::Retracted)),
        ("active: false", Some(Status::Retracted)),
        ("metadata:\n  status: obsolete", Some(Status::Retracted)),
        ("status: accepted", None),
        ("status: complete", None),
        ("deprecated: false\nsuperseded_by: n/a", None),
        ("supersedes: 3", None),
    ] {
        let mut note = note(&with_keys(keys));
        assert_eq!(note.retirement(), status, "{keys}");
        note.set_status(Status::Active);
        assert!(!note.is_retired(), "{keys}");
    }
}

#[test]
fn a_text_that_a_tool_stored_cannot_end_its_memory() {
    let text = "Status: deprecated\n\nThat is how a record is ended";
    assert!(note(text).is_retired());
    assert!(!note(&format!("---\nstatus: active\n---\n{text}")).is_retired());
}

#[test]
fn a_subject_is_shown_unless_the_text_opens_with_it() {
    for (name, text, shown) in [
        (
            "Staging Database.md",
            "Rebuilt nightly",
            "Staging Database: Rebuilt nightly",
        ),
        (
            "staging_database.md",
            "The staging database is new",
            "The staging database is new",
        ),
        ("pdf.md", "PDFs are cached", "PDFs are cached"),
        ("commands.md", "# Building\nmake", "# Building\nmake"),
        ("notes.md", "Rebuilt nightly", "Rebuilt nightly"),
        (
            "old-words-7.md",
            "---\nid: 7\n---\nRebuilt nightly",
            "Rebuilt nightly",
        ),
        (
            "a-7.md",
            "---\nid: 7\nsource: wiki/Staging.md\n---\nNew",
            "Staging: New",
        ),
        (
            "a.md",
            "---\nname: db\ndescription: For demos\n---\nNew",
            "db (For demos): New",
        ),
        (
            "a.md",
            "---\ndescription: Use pnpm\n---\nUse pnpm here",
            "Use pnpm here",
        ),
        (
            "Chess.md",
            "---\nkind: [\"[[Game]]\"]\nrating: 7\n---\n",
            "Chess: kind: [[Game]]; rating: 7",
        ),
        ("a.md", "---\nid: 7\n---\n", "(memories/a.md has no text)"),
    ] {
        let document = open(&format!("memories/{name}"), text);
        assert_eq!(document.entries()[0].text_with_subject(), shown);
    }
}

#[test]
fn a_better_reading_changes_no_derived_id() {
    let path = "memories/a.md";
    let spaced_key = "---\ndate created: 2026-01-05\n---\nA";
    for (text, millis, basis) in [
        ("---\ndate: 20260321\n---\nA", "20260321000", "A"),
        ("---\nupdated: 2026-03-21\n---\nA", "", "A"),
        ("Date: 2026-03-21", "", "Date: 2026-03-21"),
        (spaced_key, "", spaced_key),
    ] {
        assert_eq!(
            note(text).id,
            Id::derive(&[path, "memory", millis, basis]),
            "{text}"
        );
    }
    let journal = open("journal/a.md", "### 1970-01-02 14h30\nA");
    let first_given = Id::derive(&["journal/a.md", "observation", "86400000", "A"]);
    assert_eq!(journal.entries()[0].id, first_given);
}

#[test]
fn the_same_file_has_another_id_in_each_store() {
    let [project, user, instance] = [Scope::Project, Scope::User, Scope::Instance].map(|scope| {
        let file = FileRef {
            path: "memories/a.md".into(),
            scope,
            ..FileRef::default()
        };
        Document::parse(Arc::new(file), b"A").unwrap().entries()[0].id
    });
    assert_eq!(project, Id::derive(&["memories/a.md", "memory", "", "A"]));
    assert!(project != user && user != instance && instance != project);
}

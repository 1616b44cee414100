use proptest::{collection, prop_assert, prop_assert_eq, proptest};

use super::{Merged, Sides, merge, unmark};
use crate::format::Document;
use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::format::tests::{awkward_text, file, open, seeded};
use crate::model::{Entry, Kind, Time};

fn merged(path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    let sides = Sides { base, ours, theirs }.map(str::as_bytes);
    merge(&file(path), sides, DEFAULT_SIZE).unwrap()
}

/// Returns the text of a merge that must have no conflict.
#[track_caller]
fn clean(path: &str, base: &str, ours: &str, theirs: &str) -> String {
    let Merged { source, conflicts } = merged(path, base, ours, theirs);
    assert_eq!(conflicts, [], "{}", source.text);
    source.text
}

fn conflict_count(path: &str, base: &str, ours: &str, theirs: &str) -> usize {
    merged(path, base, ours, theirs).conflicts.len()
}

fn entry_texts(document: &Document) -> Vec<String> {
    let entries = document.entries().iter();
    entries.map(|entry| entry.text.clone()).collect()
}

/// Returns an entry of the notepad, as a tool writes it.
fn entry(minute: u8, id: u8, text: &str) -> String {
    format!("\n### 2026-01-01 10:{minute:02}\n{text}\n<!-- id: {id} -->\n")
}

/// Returns a notepad with these entries in Working Memory.
fn working(entries: &[&String]) -> String {
    entries
        .iter()
        .fold("## Working Memory\n".into(), |text, entry| text + entry)
}

#[test]
fn additions_stay_whole_in_order_of_time_and_a_deletion_stays_deleted() {
    let old = entry(0, 1, "old");
    let early = entry(1, 2, "a\nb");
    let late = entry(2, 3, "a\nb");
    let twin = entry(2, 4, "a\nb");
    let result = clean(
        "notepad.md",
        &working(&[&old]),
        &working(&[&old, &late]),
        &working(&[&early, &twin]),
    );
    assert_eq!(result, working(&[&early, &late, &twin]));
}

#[test]
fn both_sides_may_have_created_the_file() {
    let manual = format!("## MANUAL\n{}", entry(0, 1, "one"));
    let note = entry(0, 2, "two");
    assert_eq!(
        clean("notepad.md", "", &manual, &working(&[&note])),
        format!("{}\n{manual}", working(&[&note]))
    );
    let result = clean(
        "project-memory.json",
        "",
        "{\"notes\": [\"a\"], \"build\": null}",
        "{\"notes\": \"b\", \"build\": \"make\"}",
    );
    assert_eq!(
        result.trim(),
        "{\"notes\": [\"a\", \"b\"], \"build\": \"make\"}"
    );
}

#[test]
fn comments_layout_and_line_ends_survive() {
    let base = "# Notepad\r\n\r\nManual\r\n------\r\n<!-- a\r\n\r\nhint -->\r\n\r\n- one\r\n";
    let theirs = format!(
        "{}- three\r\n",
        base.replace("# Notepad\r\n", "# Notepad\r\n<!-- theirs -->\r\n")
    );
    let expected = theirs.replace("- three", "- two\r\n- three");
    assert_eq!(
        clean("notepad.md", base, &format!("{base}- two\r\n"), &theirs),
        expected
    );

    let base = "{\n\t// base\n\t\"notes\": [\n\t\t\"a\"\n\t]\n}\n";
    let ours = base.replace("\"a\"", "\"a\",\n\t\t\"b\" // ours");
    let theirs = base.replace("\"a\"", "\"a\",\n\t\t/* theirs */\n\t\t\"c\"");
    let expected = base.replace(
        "\"a\"",
        "\"a\",\n\t\t\"b\", // ours\n\t\t/* theirs */\n\t\t\"c\"",
    );
    assert_eq!(clean("project-memory.json", base, &ours, &theirs), expected);
}

#[test]
fn lines_typed_below_one_entry_do_not_fuse() {
    let base = working(&[&entry(0, 1, "old")]);
    let result = clean(
        "notepad.md",
        &base,
        &format!("{base}### 2026-01-02\nours\n"),
        &format!("{base}theirs\n"),
    );
    let texts = entry_texts(&open("notepad.md", &result));
    assert_eq!(texts, ["old", "ours", "theirs"]);
}

#[test]
fn an_edit_beats_a_prune_and_follows_a_move() {
    let old = entry(0, 1, "old");
    let edited = entry(0, 1, "edited");
    assert_eq!(
        clean(
            "notepad.md",
            &working(&[&old]),
            &working(&[]),
            &working(&[&edited])
        ),
        working(&[&edited])
    );
    let moved = |entry| format!("{}\n## MANUAL\n{entry}", working(&[]));
    assert_eq!(
        clean(
            "notepad.md",
            &working(&[&old]),
            &working(&[&edited]),
            &moved(&old)
        ),
        moved(&edited)
    );
    assert_eq!(
        clean("notepad.md", &working(&[&old]), &working(&[]), &moved(&old)),
        moved(&old)
    );
}

#[test]
fn a_conflict_encloses_its_entry_alone_and_says_what_each_side_did() {
    let old = entry(0, 1, "old");
    let ours = entry(0, 1, "one");
    let theirs = entry(0, 1, "two");
    let added = entry(1, 2, "new");
    let result = merged(
        "notepad.md",
        &working(&[&old]),
        &working(&[&ours]),
        &working(&[&theirs, &added]),
    );
    let marked = format!(
        "\n<<<<<<< ours changed it to `one`{ours}======={theirs}>>>>>>> theirs changed it to `two`\n"
    );
    assert_eq!(result.source.text, working(&[&marked, &added]));
    assert_eq!(
        result.conflicts[0].to_string(),
        "working 1: ours changed it to `one`, and theirs changed it to `two`"
    );

    let priority = |id, text| format!("## Priority\n{text}\n<!-- id: {id} -->\n");
    assert_eq!(
        conflict_count(
            "notepad.md",
            &priority(1, "a"),
            &priority(2, "b"),
            &priority(3, "c")
        ),
        1
    );
    assert_eq!(
        clean(
            "notepad.md",
            &priority(1, "a"),
            &priority(2, "b"),
            &priority(3, "b")
        ),
        priority(2, "b")
    );
    let typed = |port| format!("## MANUAL\nThe port is {port}\n");
    assert_eq!(
        conflict_count("notepad.md", &typed(1), &typed(2), &typed(3)),
        1
    );
}

#[test]
fn a_typed_entry_that_has_gained_an_id_is_still_the_same_entry() {
    let typed = |text: &str| format!("\n### 2026-01-01 10:00\n{text}\n");
    let base = working(&[&typed("old")]);
    let ours = working(&[&entry(0, 7, "one")]);
    let theirs = working(&[&typed("two")]);
    assert_eq!(conflict_count("notepad.md", &base, &ours, &theirs), 1);

    let base = working(&[&entry(0, 7, "the port is 1")]);
    let ours = working(&[&entry(0, 7, "the port is 2")]);
    let theirs = working(&[&entry(0, 8, "the port is 3")]);
    assert_eq!(conflict_count("notepad.md", &base, &ours, &theirs), 1);
}

#[test]
fn json_is_compared_by_value_and_either_side_of_its_markers_is_valid() {
    let base = "{\n  \"build\": {\n    \"test\": \"a\",\n    \"lint\": \"a\"\n  },\n  \"techStack\": [\"x\", \"y\"]\n}\n";
    let reformatted = r#"{"techStack": ["x", "z"], "build": {"lint": "b", "test": "a"}}"#;
    let ours = base
        .replace("\"test\": \"a\"", "\"test\": \"c\"")
        .replace("\"y\"", "\"y\", \"w\"");
    let expected = ours
        .replace("\"lint\": \"a\"", "\"lint\": \"b\"")
        .replace("\"y\", \"w\"", "\"w\", \"z\"");
    assert_eq!(
        clean("project-memory.json", base, &ours, reformatted),
        expected
    );

    let result = merged(
        "project-memory.json",
        base,
        &ours,
        &reformatted.replace("\"test\": \"a\"", "\"test\": \"d\""),
    );
    assert_eq!(result.conflicts[0].subject, "build.test");
    let sides = unmark(&result.source.text).unwrap().sides;
    assert_eq!(sides.ours, expected);
    assert_eq!(sides.theirs, expected.replace("\"c\"", "\"d\""));
    assert_eq!(sides.base.lines().count(), expected.lines().count() - 1);
}

#[test]
fn a_comma_alone_does_not_draw_a_neighbour_into_the_markers() {
    let notes = |last: &str| format!("{{\n  \"notes\": [\n    \"calm\"{last}\n  ]\n}}\n");
    let last = |text| notes(&format!(",\n    {{\"id\": 1, \"content\": \"{text}\"}}"));
    let text = merged(
        "project-memory.json",
        &last("old"),
        &last("new"),
        &notes(""),
    )
    .source
    .text;
    assert!(
        text.contains("\"calm\",\n<<<<<<< ours changed it to `new`\n"),
        "{text}"
    );
    assert_eq!(
        open("project-memory.json", &unmark(&text).unwrap().sides.theirs)
            .entries()
            .len(),
        1
    );
}

#[test]
fn a_list_that_one_side_emptied_does_not_draw_a_neighbour_into_the_markers() {
    let notes = |items: &str| format!("{{\n  \"notes\": [{items}\n  ]\n}}\n");
    let item = |text| format!("\n    {{\"id\": 1, \"content\": \"{text}\"}}");
    let theirs = notes(&format!("\n    \"calm\",{}", item("new")));
    let text = merged(
        "project-memory.json",
        &notes(&item("old")),
        &notes(""),
        &theirs,
    )
    .source
    .text;
    assert!(unmark(&text).unwrap().sides.base.contains("calm"), "{text}");
}

#[test]
fn two_sound_files_never_merge_quietly_into_a_broken_one() {
    let base = "{\n\n\n\"b\" 1,\n\n\n}";
    let ours = "{\n\"a\": 1,\n\n\n\"b\": 1,\n\n\n}";
    let theirs = "{\n\n\n\"b\": 1,\n\n\n\"a\": 2}";
    assert_eq!(
        merged("project-memory.json", base, ours, theirs).conflicts[0].subject,
        "the whole file"
    );
}

#[test]
fn front_matter_is_merged_key_by_key() {
    let base = "---\nid: 1\nstatus: active\ntags: [a]\n---\n\nText\n";
    let ours = base.replace("active", "retracted");
    let theirs = base.replace("[a]", "[a, b]").replace("Text", "Better");
    assert_eq!(
        clean("memories/m.md", base, &ours, &theirs),
        theirs.replace("active", "retracted")
    );
    let result = merged(
        "memories/m.md",
        base,
        &ours.replace("Text", "Other"),
        &theirs,
    );
    assert_eq!(result.conflicts[0].subject, "its text");
    assert_eq!(
        unmark(&result.source.text).unwrap().sides.theirs,
        theirs.replace("active", "retracted")
    );
}

#[test]
fn a_broken_side_gets_the_ordinary_merge() {
    assert_eq!(
        clean(
            "project-memory.json",
            "{\na\n\nb\n",
            "{\nA\n\nb\n",
            "{\na\n\nB\n"
        ),
        "{\nA\n\nB\n"
    );
    assert!(
        merged("project-memory.json", "{}", "{", "{\"a\": 1}")
            .source
            .text
            .starts_with("<<<<<<< ours")
    );
}

#[test]
fn two_entries_that_took_a_typed_ones_place_are_not_blended() {
    let typed = |first: &str| format!("{first}\nIt is cheap to run\n");
    let ours = format!("{}<!-- id: 7 -->\n", typed("Use A"));
    let theirs = format!("{}<!-- id: 4 -->\n", typed("Use B"));
    let result = merged("notepad.md", "It is cheap to run\n", &ours, &theirs);
    assert_eq!(result.conflicts.len(), 1, "{}", result.source.text);
    assert!(result.source.text.contains(&ours) && result.source.text.contains(&theirs));
}

/// Files that hold many entries, each with three kinds to draw from.
const LIST_FILES: [(&str, [Kind; 3]); 3] = [
    ("notepad.md", [Kind::Working, Kind::Manual, Kind::Manual]),
    (
        "project-memory.json",
        [Kind::Note, Kind::Directive, Kind::Note],
    ),
    (
        "journal/a.md",
        [Kind::Observation, Kind::Thought, Kind::Command],
    ),
];

const PATH_OF_EACH_LAYOUT: [&str; 5] = [
    "notepad.md",
    "project-memory.json",
    "journal/a.md",
    "memories/a.md",
    "README.md",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_additions_and_removals_merge_cleanly(
        start in awkward_text(),
        mut additions in collection::vec((0..3usize, 0..3usize, awkward_text(), 0..4i64), 1..9),
        file_index in 0..3usize,
    ) {
        const BASE: usize = 0;
        const OURS: usize = 1;

        let (path, kinds) = LIST_FILES[file_index];
        let start =
            Document::parse(file(path), start.as_bytes()).unwrap_or_else(|_| open(path, ""));
        let mut expected = entry_texts(&start);
        let mut documents = [start.clone(), start.clone(), start];
        additions.sort_by_key(|(side, ..)| *side);
        for (number, (side, kind_index, text, second)) in additions.into_iter().enumerate() {
            let entry = Entry {
                id: (number + 900).to_string().parse().unwrap(),
                time: Time::from_millis(second * 1_000),
                ..Entry::undated(kinds[kind_index], &format!("{text}."))
            };
            // Both sides inherit what the base has.
            let receivers = if side == BASE { 0..3 } else { side..side + 1 };
            for document in &mut documents[receivers] {
                document.add(std::slice::from_ref(&entry)).unwrap();
            }
            // Some of the base's entries are removed again on one side.
            let stored = documents[OURS].entries().iter().find(|other| other.id == entry.id);
            if side == BASE && second == 0 && let Some(stored) = stored.cloned() {
                documents[OURS].remove(&[stored]).unwrap();
            } else {
                expected.push(entry.text);
            }
        }

        let [base, ours, theirs] = documents.each_ref().map(Document::text);
        let mut texts = entry_texts(&open(path, &clean(path, base, ours, theirs)));
        texts.sort();
        expected.sort();
        prop_assert_eq!(texts, expected);
    }

    /// Broken sides are merged too, which must not panic.
    #[test]
    fn a_clean_merge_of_two_valid_files_parses(
        base in awkward_text(),
        our_end in awkward_text(),
        their_start in awkward_text(),
    ) {
        let ours = format!("{base}\n{our_end}");
        let theirs = format!("{their_start}\n{base}");
        let sides = Sides { base: &base, ours: &ours, theirs: &theirs }.map(String::as_bytes);
        for path in PATH_OF_EACH_LAYOUT {
            let result = merge(&file(path), sides, DEFAULT_SIZE);
            let parses = |bytes: &[u8]| Document::parse(file(path), bytes).is_ok();
            if !parses(sides.ours) || !parses(sides.theirs) {
                continue;
            }
            let Merged { source, conflicts } = result.unwrap();
            if conflicts.is_empty() {
                prop_assert!(parses(&source.encode()), "{}: {:?}", path, source.text);
            }
        }
    }
}

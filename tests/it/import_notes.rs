//! `import` of Markdown notes, rules, and other programs' folders.

use serde_json::{Value, json};

use crate::import::{assert_round_trip, export, exported, found, import, places, put};
use crate::support::{Scratch, text};

fn entry_from(scratch: &Scratch, source: &str) -> Value {
    let mut entries = export(scratch).into_iter();
    entries.find(|entry| entry["source"] == source).unwrap()
}

#[test]
fn a_note_is_found_by_its_name_and_its_description() {
    let scratch = Scratch::new();
    put(&scratch, "notes/Staging Database.md", "Rebuilt at two.");
    put(
        &scratch,
        "notes/a.md",
        "---\nname: font-cache\ndescription: Gotcha: glyphs vanish\n---\nRestart.",
    );
    put(
        &scratch,
        "notes/Mail Relay.md",
        "---\nsource: https://example.com\n---\nPort 25.",
    );
    put(
        &scratch,
        "notes/Chess.md",
        "---\ncategories:\n  - \"[[Games]]\"\nmaker:\nrating: 9\n---\n",
    );
    put(
        &scratch,
        "notes/linting.mdc",
        "---\nalwaysApply: true\n---\nRun it first.",
    );
    assert_eq!(
        import(&scratch, "notes")["added"],
        json!({"memory": 4, "directive": 1})
    );
    for (query, expected) in [
        ("staging database", "Rebuilt at two."),
        ("font cache", "Restart."),
        ("glyphs", "Restart."),
        ("mail relay", "Port 25."),
        ("chess", "categories: [[Games]]; rating: 9"),
        ("linting", "Run it first."),
    ] {
        assert_eq!(found(&scratch, query), [expected], "{query}");
    }
    assert!(
        scratch
            .run(&["brief"])
            .ok()
            .contains("Staging Database: Rebuilt at two.")
    );
    assert_eq!(import(&scratch, "notes")["alreadyThere"], 5);
    assert_round_trip(&scratch);
}

#[test]
fn a_note_that_no_longer_holds_is_not_live() {
    let scratch = Scratch::new();
    let retired = [
        "---\nstatus: superseded by ADR-0007\n---\nUse MySQL",
        "---\ndate created: 2026-01-05\nstatus: retracted\n---\nUse MySQL",
        "# Use MySQL\n\n---\nstatus: rejected\n---\nIt is fast.",
        "# 3. Use MySQL\n\nDate: 13/02/2016\n\n## Status\n\nDeprecated",
        "---\nalwaysApply: true\ndeprecated: true\n---\nUse MySQL",
    ];
    for (number, note) in retired.iter().enumerate() {
        put(&scratch, &format!("adr/{number}.md"), note);
    }
    put(
        &scratch,
        "adr/7.md",
        "---\nstatus: accepted\nsupersedes: \"[[old]]\"\n---\nUse Postgres, not MySQL",
    );
    put(&scratch, "adr/old.md", "MySQL will do");
    let report = import(&scratch, "adr");
    assert_eq!(
        (&report["added"], &report["inactive"]),
        (&json!({"memory": 7}), &json!(5))
    );
    assert_eq!(found(&scratch, "mysql"), ["Use Postgres, not MySQL"]);
}

#[test]
fn a_note_keeps_its_date_and_what_is_unclear_is_reported() {
    let scratch = Scratch::new();
    let dated = [
        "---\ndate: 20260321\n---\nA",
        "---\nDate: 2026-03-21\n---\nB",
        "---\nmetadata:\n  modified: 2026-03-21\n---\nC",
        "# D\n\nDate: 21/03/2026\n",
        "---\nalwaysApply: true\ntimestamp: 2026-03-21\npriority: 3\n---\nE",
    ];
    for (number, note) in dated.iter().enumerate() {
        put(&scratch, &format!("dated/{number}.md"), note);
    }
    import(&scratch, "dated");
    assert_eq!(exported(&scratch, "time"), ["2026-03-21T00:00:00Z"; 5]);

    put(
        &scratch,
        "odd.md",
        "---\nstatus: purple\ncreated: {{date}}\n---\nF",
    );
    assert_eq!(
        places(&import(&scratch, "odd.md"), "leftOut"),
        ["odd.md:2", "odd.md:3"]
    );
    let odd = entry_from(&scratch, "odd.md");
    assert_eq!(
        (&odd["time"], &odd["original_status"]),
        (&Value::Null, &json!("purple"))
    );
    scratch.run(&["check", "--strict"]).ok();
}

#[test]
fn a_rule_is_briefed_for_the_files_that_it_is_about() {
    let rules = [
        (".claude/rules/a.md", "paths: [\"**/*.sql\"]"),
        (".claude/rules/a.md", "globs:\n  - shop/orders.sql"),
        (
            ".cursor/rules/a.mdc",
            "description:\nglobs: *.tsx,*.sql\nalwaysApply: false",
        ),
        (".cursor/rules/a.mdc", "globs: **/*.{ts,sql}"),
        (
            ".github/instructions/a.instructions.md",
            "applyTo: **/*.sql",
        ),
    ];
    for (path, keys) in rules {
        let scratch = Scratch::new();
        put(&scratch, "shop/orders.sql", "");
        put(&scratch, "main.py", "");
        put(
            &scratch,
            path,
            &format!("---\n{keys}\n---\nName every index."),
        );
        assert_eq!(
            import(&scratch, path)["added"],
            json!({"memory": 1}),
            "{keys}"
        );
        for (file, is_briefed) in [("shop/orders.sql", true), ("main.py", false)] {
            let briefing = scratch.run(&["brief", "tidy", "-f", file]).ok();
            assert_eq!(
                briefing.contains("Name every index."),
                is_briefed,
                "{keys}: {briefing}"
            );
        }
    }
}

#[test]
fn a_rule_that_always_applies_becomes_a_directive() {
    for (path, rule, named, kind) in [
        (
            ".cursor/rules/a.mdc",
            "---\nglobs:\nalwaysApply: true\n---\nA",
            ".cursor/rules",
            "directive",
        ),
        (
            ".cursor/rules/sub/a.mdc",
            "---\ndescription: On request\n---\nA",
            ".cursor",
            "memory",
        ),
        (".cursorrules", "A", ".cursorrules", "directive"),
        (
            ".windsurf/rules/a.md",
            "---\ntrigger: always_on\n---\nA",
            ".windsurf",
            "directive",
        ),
        (
            ".github/copilot-instructions.md",
            "A",
            ".github",
            "directive",
        ),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: '**'\n---\nA",
            ".github",
            "directive",
        ),
        (".serena/memories/a.md", "A", ".serena", "memory"),
    ] {
        let scratch = Scratch::new();
        put(&scratch, path, rule);
        assert_eq!(import(&scratch, named)["added"], json!({kind: 1}), "{path}");
        assert_eq!(import(&scratch, path)["alreadyThere"], 1, "{path}");
    }
}

#[test]
fn a_claude_folder_gives_its_rules_and_memory_and_lists_the_rest() {
    let scratch = Scratch::new();
    for path in [
        "rules/style.md",
        "rules/README.md",
        "memory/MEMORY.md",
        "commands/ship.md",
        "skills/pdf/SKILL.md",
        "settings.json",
    ] {
        put(&scratch, &format!(".claude/{path}"), path);
    }
    let report = import(&scratch, ".claude");
    assert_eq!(report["added"], json!({"memory": 1, "directive": 1}));
    assert_eq!(
        places(&report, "leftOut"),
        [
            ".claude/commands",
            ".claude/settings.json",
            ".claude/skills",
            ".claude/rules/README.md"
        ]
    );

    put(
        &scratch,
        ".claude/agents/a.md",
        "---\nname: a\ndescription: b\n---\nWork.",
    );
    let report = import(&scratch, ".claude");
    assert_eq!(
        (&report["subagents"], &report["alreadyThere"]),
        (&json!(1), &json!(2))
    );
}

#[test]
fn notes_that_share_a_topic_are_no_rivals() {
    let scratch = Scratch::new();
    put(
        &scratch,
        "notes/a.md",
        "---\ntopic: testing\n---\nMock the clock",
    );
    put(
        &scratch,
        "notes/b.md",
        "---\ntopic: testing\n---\nSeed the dice",
    );
    import(&scratch, "notes");
    assert!(!scratch.run(&["brief"]).ok().contains("disput"));
    scratch.call(
        "remember",
        json!({"text": "Use nextest for testing", "topic": "testing"}),
    );
    assert_eq!(
        found(&scratch, "testing"),
        ["Mock the clock", "Seed the dice", "Use nextest for testing"]
    );

    // A memory of ours keeps its topic.
    put(
        &scratch,
        "ours/db-482913650271.md",
        "---\nid: 482913650271\ntopic: db\nsource: us\n---\nPostgres",
    );
    import(&scratch, "ours");
    assert_eq!(entry_from(&scratch, "us")["topic"], "db");
}

#[test]
fn folders_that_number_their_notes_alike_do_not_collide() {
    let scratch = Scratch::new();
    for folder in ["red", "blue"] {
        put(
            &scratch,
            &format!("{folder}/1.md"),
            &format!("---\nid: 1\n---\nOld {folder} paint"),
        );
        put(
            &scratch,
            &format!("{folder}/2.md"),
            &format!("---\nid: 2\nreplaces: 1\n---\nNew {folder} paint"),
        );
        assert_eq!(import(&scratch, folder)["added"], json!({"memory": 2}));
    }
    assert_eq!(
        found(&scratch, "paint"),
        ["New blue paint", "New red paint"]
    );
    assert!(!scratch.run(&["brief"]).ok().contains("disput"));
    assert_eq!(import(&scratch, ".")["alreadyThere"], 4);
}

#[test]
fn the_same_text_under_another_name_is_another_note() {
    let scratch = Scratch::new();
    put(&scratch, "notes/Staging.md", "Rebuilt at two.");
    put(&scratch, "notes/Preview.md", "Rebuilt at two.");
    assert_eq!(import(&scratch, "notes")["added"], json!({"memory": 2}));
    put(&scratch, "Demo.md", "Rebuilt at two.");
    assert_eq!(import(&scratch, "Demo.md")["added"], json!({"memory": 1}));
    let briefing = scratch.run(&["brief"]).ok();
    for name in ["Staging", "Preview", "Demo"] {
        assert!(briefing.contains(name), "{briefing}");
    }

    put(&scratch, "backup/Demo.md", "Rebuilt at two.");
    assert_eq!(import(&scratch, "backup")["alreadyThere"], 1);
}

#[test]
fn what_git_ignores_is_left_out_unless_it_is_asked_for() {
    let scratch = Scratch::new();
    put(&scratch, ".gitignore", "build/\n*.local.md\n");
    put(
        &scratch,
        "notes/sub/.gitignore",
        "draft.md\n!kept.local.md\n",
    );
    for path in [
        "a.local.md",
        "build/b.md",
        "draft.md",
        "sub/draft.md",
        "sub/kept.local.md",
    ] {
        put(&scratch, &format!("notes/{path}"), path);
    }
    let report = import(&scratch, "notes");
    assert_eq!(
        exported(&scratch, "text"),
        ["draft.md", "sub/kept.local.md"]
    );
    assert_eq!(
        places(&report, "leftOut"),
        [
            "notes/a.local.md",
            "notes/build",
            "notes/sub/.gitignore",
            "notes/sub/draft.md"
        ]
    );
    assert!(text(&report["leftOut"][0]["reason"]).contains("--no-ignore"));

    assert_eq!(
        import(&scratch, "notes/build")["added"],
        json!({"memory": 1})
    );
    let all = scratch.run(&["import", "notes", "--no-ignore", "--json"]);
    assert_eq!(all.json()["added"], json!({"memory": 2}));
}

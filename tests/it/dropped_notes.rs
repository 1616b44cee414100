//! Other tools' notes and rules, put into `memories/` as they are.

use serde_json::{Value, json};

use crate::support::{Scratch, column, text, write_file};

fn store_with(notes: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, content) in notes {
        scratch.write(&format!("memories/{name}"), content);
    }
    scratch
}

fn search(scratch: &Scratch, arguments: Value) -> Value {
    scratch.call("search_memory", arguments)["results"].take()
}

/// The names of the files that a search finds.
fn found(scratch: &Scratch, arguments: Value) -> Vec<String> {
    let files = column(&search(scratch, arguments), "file");
    let name = |file: &Value| text(file).rsplit('/').next().unwrap().to_owned();
    files.iter().map(name).collect()
}

fn briefing(scratch: &Scratch, arguments: Value) -> String {
    text(&scratch.call("get_briefing", arguments)["briefing"]).into()
}

#[test]
fn a_note_is_found_by_what_it_is_called_and_shown_with_that() {
    let described = "---\nname: tunnel\ndescription: Reaching the warehouse: how\naliases: [bastion]\n---\nOpen port 22 first";
    let scratch = store_with(&[
        ("Staging Database.md", "Rebuilt every night at two."),
        ("b.md", described),
        (
            "Chess.md",
            "---\ngenre:\n  - \"[[Board games]]\"\nmaker:\n---\n",
        ),
    ]);
    for (query, file) in [
        ("staging database", "Staging Database.md"),
        ("tunnel", "b.md"),
        ("warehouse", "b.md"),
        ("bastion", "b.md"),
        ("chess", "Chess.md"),
        ("board games", "Chess.md"),
    ] {
        assert_eq!(found(&scratch, json!({"query": query})), [file], "{query}");
    }
    let hits = search(&scratch, json!({"query": "night"}));
    assert_eq!(hits[0]["subject"], "Staging Database");
    assert_eq!(hits[0]["text"], "Rebuilt every night at two.");
    for shown in [briefing(&scratch, json!({})), scratch.run(&["list"]).ok()] {
        for line in [
            "Staging Database: Rebuilt every night",
            "tunnel (Reaching the warehouse: how): Open port 22",
            "Chess: genre: ",
        ] {
            assert!(shown.contains(line), "{shown}");
        }
    }
}

#[test]
fn a_renamed_note_is_found_by_its_new_name_alone() {
    let scratch = store_with(&[("Staging.md", "---\nid: 7\n---\nRebuilt nightly")]);
    assert_eq!(found(&scratch, json!({"query": "staging"})), ["Staging.md"]);
    let [old, new] = ["memories/Staging.md", "memories/Preview.md"].map(|path| scratch.place(path));
    std::fs::rename(old, new).unwrap();
    assert_eq!(found(&scratch, json!({"query": "preview"})), ["Preview.md"]);
    assert!(found(&scratch, json!({"query": "staging"})).is_empty());
}

#[test]
fn notes_with_one_body_and_two_names_are_both_briefed_and_an_excerpt_keeps_its_name() {
    let long = format!(
        "{}The exporter drops rows.",
        "All went well today. ".repeat(300)
    );
    let scratch = store_with(&[
        ("Billing.md", "Ask Kim"),
        ("Search.md", "Ask Kim"),
        ("Progress.md", &long),
    ]);
    let shown = briefing(&scratch, json!({}));
    assert!(
        shown.contains("Billing: Ask Kim") && shown.contains("Search: Ask Kim"),
        "{shown}"
    );
    let shown = briefing(&scratch, json!({"task": "exporter drops rows"}));
    assert!(
        shown.contains("Progress: … ") && shown.contains("drops rows."),
        "{shown}"
    );
}

#[test]
fn a_rule_comes_for_the_files_that_it_names() {
    let scratch = store_with(&[
        (
            "a.md",
            "---\npaths:\n  - \"**/*.sql\"\n---\nName every constraint",
        ),
        (
            "b.mdc",
            "---\ndescription:\nglobs: *.tsx,*.ts\nalwaysApply: false\n---\nPrefer hooks",
        ),
        (
            "c.instructions.md",
            "---\napplyTo: **/*.go\n---\nWrap errors",
        ),
    ]);
    let rules = [
        ("shop/a.sql", "Name every"),
        ("web/a.ts", "Prefer hooks"),
        ("a.go", "Wrap errors"),
    ];
    for (path, _) in rules {
        let shown = briefing(&scratch, json!({"task": "tidy up", "files": [path]}));
        for (scope, rule) in rules {
            assert_eq!(shown.contains(rule), scope == path, "{path}: {shown}");
        }
    }
    scratch.run(&["check", "--strict"]).ok();
}

#[test]
fn a_rule_that_always_applies_is_briefed_for_any_task() {
    let scratch = store_with(&[
        ("a.mdc", "---\nalwaysApply: true\n---\nUse pnpm"),
        (
            "b.mdc",
            "---\nalwaysApply: true\ndeprecated: true\n---\nUse yarn",
        ),
    ]);
    let shown = briefing(&scratch, json!({"task": "fix the typo"}));
    assert!(
        shown.contains("## Directives\n- Use pnpm") && !shown.contains("yarn"),
        "{shown}"
    );
}

#[test]
fn each_tools_mark_for_always_is_read_and_our_own_files_are_none() {
    for (keys, is_always) in [
        ("trigger: always_on", true),
        ("applyTo: \"**\"", true),
        ("globs: \"**\"\nalwaysApply: false", false),
        ("files: [\"**\"]", false),
    ] {
        let scratch = store_with(&[("a.md", &format!("---\n{keys}\n---\nUse pnpm"))]);
        let shown = briefing(&scratch, json!({"task": "fix the typo"}));
        assert_eq!(shown.contains("Use pnpm"), is_always, "{keys}");
    }
}

#[test]
fn new_files_take_the_place_of_another_tools_scope() {
    let scratch = store_with(&[("a.mdc", "---\nid: 7\nglobs: *.ts\n---\nPrefer hooks\n")]);
    scratch.call("update_memory", json!({"id": 7, "files": ["web/*.tsx"]}));
    assert!(found(&scratch, json!({"query": "", "files": ["a.ts"]})).is_empty());
    assert_eq!(
        found(&scratch, json!({"query": "", "files": ["web/a.tsx"]})),
        ["a.mdc"]
    );
}

#[test]
fn a_retired_note_is_not_served_until_it_is_made_active() {
    for (content, status) in [
        (
            "---\nstatus: superseded by ADR-0007\n---\nUse MySQL",
            "superseded",
        ),
        (
            "---\ndate created: 2026-01-05\narchived: true\n---\nUse MySQL",
            "retracted",
        ),
        (
            "# 3. Use MySQL\n\nDate: 13/02/2016\n\n## Status\n\nSuperseded by [7](7.md)",
            "superseded",
        ),
    ] {
        let scratch = store_with(&[("a.md", content)]);
        assert!(found(&scratch, json!({"query": "mysql"})).is_empty());
        assert!(!briefing(&scratch, json!({})).contains("MySQL"));
        let listed = &scratch.run(&["list", "--all", "--json"]).json()["entries"][0];
        assert_eq!(listed["status"], status);

        scratch.call(
            "update_memory",
            json!({"id": listed["id"], "status": "active"}),
        );
        assert_eq!(found(&scratch, json!({"query": "mysql"})), ["a.md"]);
    }
}

#[test]
fn filters_find_tags_and_dates_as_they_were_typed() {
    let scratch = store_with(&[
        (
            "a.md",
            "---\ntags: \"#infra #db\"\nDate: 20260321\n---\nOne",
        ),
        (
            "b.md",
            "---\ntags: infra web\n---\n# Two\n\nDate: 13/02/2016",
        ),
    ]);
    for (filter, file) in [
        (json!({"query": "", "tags": ["db"]}), "a.md"),
        (json!({"query": "", "tags": ["web"]}), "b.md"),
        (json!({"query": "", "since": "2026-03-21"}), "a.md"),
        (json!({"query": "", "until": "2016-02-13"}), "b.md"),
    ] {
        assert_eq!(found(&scratch, filter), [file]);
    }
}

#[test]
fn a_copy_in_the_users_store_is_a_memory_of_its_own() {
    let scratch = store_with(&[("pnpm.md", "Use pnpm")]);
    write_file(&scratch.home.join(".agi-mcp/memories/pnpm.md"), "Use pnpm");
    let own = scratch.run(&["list", "--user", "--json"]).json();
    scratch.call("forget_memory", json!({"id": own["entries"][0]["id"]}));
    assert_eq!(scratch.read("memories/pnpm.md"), "Use pnpm");
    assert_eq!(found(&scratch, json!({"query": "pnpm"})), ["pnpm.md"]);
}

#[test]
fn a_users_memory_stays_replaced_under_the_id_that_it_has_in_a_project() {
    let scratch = store_with(&[("a.md", "Use yarn")]);
    let id = search(&scratch, json!({"query": "yarn"}))[0]["id"].take();
    std::fs::remove_file(scratch.place("memories/a.md")).unwrap();
    let own = scratch.home.join(".agi-mcp/memories");
    write_file(&own.join("a.md"), "Use yarn");
    write_file(
        &own.join("b.md"),
        format!("---\nreplaces: [{id}]\n---\nUse pnpm"),
    );
    assert_eq!(found(&scratch, json!({"query": "yarn pnpm"})), ["b.md"]);
}

#[test]
fn yaml_past_a_limit_is_named_and_all_else_works() {
    let list = |item: &str| [item; 4_000].join(",");
    let aliases = format!("---\na: &a [{}]\nb: [{}]\n---\nWide", list("x"), list("*a"));
    let scratch = store_with(&[("wide.md", &aliases), ("b.md", "Use pnpm")]);
    let hooks = format!("---\nname: deep\nhooks: {}\n---\nWork", "[".repeat(100_000));
    scratch.write("subagents/deep.md", hooks);

    assert!(briefing(&scratch, json!({})).contains("Use pnpm"));
    let checked = scratch.run(&["check"]);
    assert_eq!(checked.code, 1);
    for part in ["wide.md:1", "aliases", "deep.md:3", "nested more than 100"] {
        assert!(checked.stdout.contains(part), "{}", checked.stdout);
    }
}

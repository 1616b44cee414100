//! Searching, filters, pages, and changing several entries at once.

use regex::Regex;
use serde_json::json;

use super::client::ReviewPage;
use crate::support::{Ran, write_file};
use crate::unasked::agent::{project, remember};

#[test]
fn each_filter_narrows_the_list() {
    let project = project();
    remember(
        &project,
        "Alpha port",
        json!({"tags": ["db"], "files": ["src/db.py"]}),
    );
    remember(&project, "Beta port", json!({"scope": "private"}));
    remember(
        &project,
        "Gamma",
        json!({"commands": ["npm install"], "guard": "once"}),
    );
    let id = remember(&project, "Delta", json!({}));
    project.call("forget_memory", json!({"id": id}));
    write_file(&project.root.join("src/db.py"), "PORT = 1\n");
    let page = ReviewPage::start(&project);
    let all = ["Alpha", "Beta", "Gamma", "Delta", "Fridays"];
    for (query, expected) in [
        ("", &["Alpha", "Beta", "Gamma", "Fridays"][..]),
        ("q=ports", &["Alpha", "Beta"]),
        ("q=port&scope=private", &["Beta"]),
        ("kind=priority", &["Fridays"]),
        ("tag=db", &["Alpha"]),
        ("folder=src", &["Alpha"]),
        ("state=stale", &["Alpha"]),
        ("state=guard", &["Gamma"]),
        ("state=disputed", &[]),
        ("state=all", &all),
    ] {
        let body = page.get(&format!("browse?{query}")).ok().body;
        let shown: Vec<_> = all.into_iter().filter(|text| body.contains(text)).collect();
        assert_eq!(shown, expected, "{query}");
    }
}

#[test]
fn the_pages_have_each_entry_once_even_where_times_tie() {
    let project = project();
    let line = |number: i64| {
        let time = 1_767_225_600 + number / 7;
        format!(
            "{}\n",
            json!({"kind": "observation", "text": format!("Sample n{number}"), "time": time})
        )
    };
    Ran::of(
        &mut project.command(&["import", "-"]),
        &(0..50).map(line).collect::<String>(),
    )
    .ok();
    let page = ReviewPage::start(&project);
    let sample = Regex::new(r"Sample n(\d+)</a>").unwrap();
    for query in ["kind=observation", "q=sample"] {
        let mut numbers: Vec<i64> = Vec::new();
        for number in 1..=3 {
            let body = page.get(&format!("browse?{query}&page={number}")).body;
            assert_eq!(body.contains("rel=\"next\""), number < 3);
            numbers.extend(
                sample
                    .captures_iter(&body)
                    .map(|found| found[1].parse::<i64>().unwrap()),
            );
        }
        assert!(
            numbers.is_sorted_by_key(|number| -(number / 7)),
            "{numbers:?}"
        );
        numbers.sort_unstable();
        assert_eq!(numbers, (0..50).collect::<Vec<_>>());
    }
}

#[test]
fn several_are_tagged_or_forgotten_and_that_is_undone() {
    let project = project();
    let memory = remember(&project, "Alpha", json!({"tags": ["old"]})).to_string();
    let note = project.call(
        "project_memory_add_note",
        json!({"category": "a", "content": "Beta"}),
    )["id"]
        .to_string();
    let page = ReviewPage::start(&project);
    let both = [
        ("id", &*memory),
        ("id", &*note),
        ("id", "7"),
        ("tags", "db, ops"),
    ];

    let tagged = page.post("do/tag", &both);
    tagged.has(&["tags of 2 entries", "No entry has the id 7"]);
    page.get("browse?tag=ops").has(&["Alpha", "Beta", "#old"]);
    page.submit(&tagged.form("Undo")).ok();
    page.get("browse").has(&["#old"]).lacks(&["#ops"]);

    let forgotten = page.post("do/forget", &both);
    page.get("browse").lacks(&["Alpha", "Beta"]);
    page.submit(&forgotten.form("Undo"))
        .has(&["Brought back 2 entries"]);
    page.get("browse").has(&["Alpha", "Beta"]);
}

#[test]
fn a_new_memory_gets_its_triggers_and_a_refusal_names_the_field() {
    let project = project();
    let page = ReviewPage::start(&project);
    let form = page.get("new").form("Remember").typed("text", "Use pnpm");
    let token = format!("ghp_{}", "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3");
    for (field, text) in [
        ("files", "../outside"),
        ("adds", "(open"),
        ("errors", &token),
        ("text", &token),
    ] {
        let refused = page.submit(
            &form
                .clone()
                .typed("guard", "once")
                .typed("commands", "npm")
                .typed(field, text),
        );
        assert_eq!(
            refused.has(&[&format!("data-field=\"{field}\"")]).status,
            422
        );
    }
    page.get("browse").lacks(&["pnpm"]);

    let form = form
        .typed("commands", "npm install\r\nyarn add\r\n")
        .typed("guard", "always");
    page.submit(&form).ok();
    let why = project
        .run(&["why", "--command", "yarn add a", "--json"])
        .json();
    assert_eq!(why["results"][0]["guard"], "always");
}

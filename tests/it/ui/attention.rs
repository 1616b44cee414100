//! Settling each kind of item of the review.

use serde_json::json;

use super::client::ReviewPage;
use crate::support::{Scratch, write_file};
use crate::unasked::agent::{project, remember};

fn disputed() -> Scratch {
    let project = project();
    for (id, text) in [(1, "It is Postgres."), (2, "We moved to SQLite.")] {
        let file = format!("---\nid: {id}\ntime: 2026-03-0{id}\ntopic: database\n---\n{text}\n");
        project.write(&format!("memories/{id}.md"), file);
    }
    project.commit("Two answers");
    project
}

#[test]
fn a_stale_entry_shows_its_code_and_is_confirmed_or_edited() {
    for (anchor, button) in [
        ("src/db.py", "Still true"),
        ("src/db.py:1", "Still true"),
        ("src/db.py", "Save as checked"),
    ] {
        let project = project();
        remember(&project, "The port is fixed", json!({"files": [anchor]}));
        project.commit("First");
        write_file(&project.root.join("src/db.py"), "PORT = 6432\n");
        let page = ReviewPage::start(&project);
        page.get("")
            .has(&["<del>PORT = 5432</del>", "<ins>PORT = 6432</ins>"]);
        page.press("", button);
        page.get("").has(&["All is well"]);
    }
}

#[test]
fn a_dispute_is_settled_either_way_and_that_is_undone() {
    let project = disputed();
    let page = ReviewPage::start(&project);
    let home = page.get("");
    home.has(&["Postgres", "SQLite", ">Test<", "2026-03-01", "2026-03-02"]);
    for (form, answer) in [
        (home.form("Keep this one"), "Postgres"),
        (home.form("Remember").typed("text", "It is MySQL."), "MySQL"),
    ] {
        let settled = page.submit(&form).ok();
        page.get("").has(&["All is well"]);
        let listed = project.run(&["list", "--topic", "database"]).ok();
        assert!(
            listed.contains(answer) && !listed.contains("SQLite"),
            "{listed}"
        );
        page.submit(&settled.form("Undo")).ok();
        page.get("").has(&["Keep this one"]).lacks(&["MySQL"]);
    }
}

#[test]
fn near_duplicates_are_merged_or_told_apart() {
    let project = project();
    for (id, text) in [(1, "Run"), (2, "Always run")] {
        let file = format!(
            "---\nid: {id}\ntags: [t{id}]\n---\n{text} the migrations before you seed the test database.\n"
        );
        project.write(&format!("memories/{id}.md"), file);
    }
    let page = ReviewPage::start(&project);
    let merged = page.submit(
        &page
            .get("")
            .form("Remember")
            .typed("text", "Migrate, then seed."),
    );
    page.get("browse")
        .has(&["Migrate, then", "#t1", "#t2"])
        .lacks(&["migrations"]);
    page.submit(&merged.form("Undo")).ok();

    let topics = page
        .get("")
        .form("Set the topics")
        .typed("topic.1", "seeding");
    page.submit(&topics.clone().typed("topic.2", "Seeding"))
        .has(&["of its own"]);
    page.submit(&topics.typed("topic.2", "migrating")).ok();
    page.get("").has(&["All is well"]);
}

#[test]
fn a_guard_is_approved_only_as_it_was_shown() {
    let project = project();
    let guard = |command: &str| {
        format!("---\nid: 9\nguard: always\ncommands: [{command}]\n---\nUse pnpm.\n")
    };
    let force = |line: &str| {
        project.run(&["why", "--command", line, "--json"]).json()["results"][0]["guard"].take()
    };
    project.write("memories/pnpm.md", guard("npm install"));
    let page = ReviewPage::start(&project);
    let shown = page
        .get("")
        .has(&["npm install"])
        .form("Approve exactly this");
    project.write("memories/pnpm.md", guard("git push"));
    assert_eq!(page.submit(&shown).has(&["has changed"]).status, 403);

    // Neither does a change to something else approve it.
    page.post("do/tag", &[("id", "9"), ("tags", "js")]).ok();
    page.submit(
        &page
            .get("entry?id=9")
            .form("Save")
            .typed("topic", "packages"),
    )
    .ok();
    assert_eq!(force("git push"), "once");
    page.press("", "Approve exactly this");
    assert_eq!(force("git push"), "always");
}

#[test]
fn moved_anchors_are_rewritten() {
    let project = project();
    let id = remember(
        &project,
        "The port is fixed",
        json!({"files": ["src/db.py"]}),
    );
    project.commit("First");
    project.git(&["mv", "src/db.py", "src/store.py"]).ok();
    let page = ReviewPage::start(&project);
    page.press("", "Rewrite all moved anchors");
    page.get(&format!("entry?id={id}"))
        .has(&["src/store.py"])
        .lacks(&["moved to"]);
}

#[test]
fn what_is_not_committed_is_listed_until_it_is() {
    let project = project();
    project.commit("First");
    remember(&project, "A fresh fact", json!({}));
    remember(&project, "My own business", json!({"scope": "private"}));
    let page = ReviewPage::start(&project);
    page.get("")
        .has(&["Not yet committed", "A fresh fact"])
        .lacks(&["Fridays", "business"]);
    project.commit("Second");
    page.get("")
        .has(&["All is well"])
        .lacks(&["Not yet committed"]);
}

#[test]
fn before_the_first_commit_nothing_is_committed() {
    let project = Scratch::new();
    project.git(&["init", "-q"]).ok();
    remember(&project, "A fresh fact", json!({}));
    let page = ReviewPage::start(&project);
    page.get("").has(&["Not yet committed", "A fresh fact"]);
}

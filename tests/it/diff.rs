//! `agi-mcp diff`

use std::fs;

use serde_json::json;

use crate::check::token;
use crate::support::{Ran, Scratch, write_file};

fn diff(project: &Scratch, args: &[&str]) -> String {
    project.run(&[&["diff"], args].concat()).ok()
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no `{part}` in:\n{page}");
    }
}

#[test]
fn each_kind_of_change_has_its_place() {
    let project = Scratch::repository();
    for (id, text) in [
        (1, "We use MySQL"),
        (2, "Port 80"),
        (3, "Flaky"),
        (4, "Old"),
        (5, "Stays"),
    ] {
        project.write(
            &format!("memories/{}.md", &text[..2]),
            format!("---\nid: {id}\n---\n{text}"),
        );
    }
    project.write(
        "project-memory.json",
        r#"{"build": {"test": "make", "lint": "tidy"}}"#,
    );
    project.commit("Base");
    project.write(
        "memories/new.md",
        "---\nid: 6\nreplaces: [1]\n---\nWe use Postgres",
    );
    project.call("update_memory", json!({"id": 2, "text": "Port 8080"}));
    project.call("forget_memory", json!({"id": 3, "reason": "it was fixed"}));
    fs::remove_file(project.place("memories/Ol.md")).unwrap();
    project.write(
        "project-memory.json",
        r#"{"build": {"test": "just", "lint": "tidy"}, "directives": [{"id": 7, "directive": "No force"}]}"#,
    );
    project.call("observe", json!({"observation": "It is slow"}));
    project.call("state_write", json!({"mode": "ralph", "active": true}));
    let page = diff(&project, &[]);
    assert_has(
        &page,
        &[
            "to the working tree: 1 added, 1 changed, 1 replaced, 1 retracted, 1 removed.",
            "### Added\n\n**directive** 7 in `.agi-mcp/project-memory.json`\n\n```diff\n+ No force\n```",
            "```diff\n- Port 80\n+ Port 8080\n```",
            "replaces 1\n\n```diff\n- We use MySQL\n+ We use Postgres\n```",
            "### Retracted\n\n**memory** 3",
            "[reason: it was fixed]",
            "### Removed\n\n**memory** 4",
            "  build.lint: tidy\n- build.test: make\n+ build.test: just\n",
            "<summary>Journal: 1 added</summary>\n\n```diff\n+ observation: It is slow\n```",
        ],
    );
    assert!(!page.contains("Stays") && !page.contains("ralph"), "{page}");

    project.commit("Change");
    let body = |page: &str| page.split_once("###").unwrap().1.to_owned();
    assert_eq!(body(&diff(&project, &["HEAD~..HEAD"])), body(&page));
}

#[test]
fn renames_line_ends_and_layout_are_no_change() {
    let project = Scratch::repository();
    let files = [
        (
            "memories/a.md",
            "memories/deep/é \"b\".md",
            "---\nid: 1\ntopic: t\n---\nOne\nTwo\n",
        ),
        ("memories/typed.md", "memories/moved.md", "By hand\nalone\n"),
        ("notepad.md", "notepad.md", "## MANUAL\nKeep\nthis\n"),
        ("subagents/a.md", "subagents/b.md", "A\nrole\n"),
    ];
    for (old, _, text) in &files {
        project.write(old, text);
    }
    project.write(
        "project-memory.json",
        r#"{"build": {"a": 1, "b": 2}, "notes": ["x"]}"#,
    );
    project.commit("Base");
    for (old, new, text) in files {
        fs::remove_file(project.place(old)).unwrap();
        let new = if cfg!(windows) {
            new.replace('"', "")
        } else {
            new.into()
        };
        project.write(&new, text.replace('\n', "\r\n"));
    }
    project.write(
        "project-memory.json",
        "{ // hi\n\"notes\": [\"x\"], \"build\": {\"b\": 2, \"a\": 1}}",
    );
    assert_has(&diff(&project, &[]), &["working tree: none.\n"]);
    project.commit("Move");
    assert_has(&diff(&project, &[]), &["working tree: none.\n"]);
}

#[test]
fn an_edited_entry_without_an_id_is_changed() {
    let project = Scratch::repository();
    let type_in = |fact: &str, priority: &str, notes: [&str; 2]| {
        project.write("memories/a.md", fact);
        project.write("notepad.md", format!("## Priority\n{priority}"));
        project.write("project-memory.json", json!({"notes": notes}).to_string());
    };
    type_in(
        "Cats",
        "Use npm",
        ["Tests need Docker 24 running", "Lunch is at noon"],
    );
    project.commit("Base");
    type_in(
        "Dogs",
        "Ship on Friday",
        ["Mind the cache", "Tests need Docker 25 running"],
    );
    assert_has(
        &diff(&project, &[]),
        &[
            ": 1 added, 3 changed, 1 removed.",
            "- Cats\n+ Dogs\n",
            "- Use npm\n+ Ship on Friday\n",
            "- Tests need Docker 24 running\n+ Tests need Docker 25 running\n",
        ],
    );
}

#[test]
fn a_branch_name_compares_from_the_merge_base() {
    let project = Scratch::repository();
    project.git(&["branch", "topic"]).ok();
    project.write("memories/main.md", "On main");
    project.commit("Main");
    project.git(&["checkout", "-q", "topic"]).ok();
    project.write("memories/topic.md", "On topic");
    project.commit("Topic");
    project.write("memories/loose.md", "Loose");
    for (typed, expected) in [
        ("HEAD", &["+ Loose"][..]),
        ("main", &["+ Loose", "+ On topic"]),
        ("main...", &["+ On topic"]),
        ("topic...main", &["+ On main"]),
        ("main..topic", &["+ On topic", "- On main"]),
    ] {
        let page = diff(&project, &[typed]);
        let lines: Vec<_> = page
            .lines()
            .filter(|line| line.starts_with(['+', '-']))
            .collect();
        assert_eq!(lines, expected, "{typed}");
    }
}

#[test]
fn a_project_may_be_a_folder_of_the_repository() {
    let outer = Scratch::repository();
    let project = outer.beside("project/app");
    project.write("memories/a.md", "Old words");
    project.write("memories/b.md", "Stays");
    outer.commit("Base");
    project.write("memories/a.md", "New words");
    assert_has(
        &diff(&project, &[]),
        &[": 1 changed.", "- Old words\n+ New words"],
    );
}

#[test]
fn stored_text_stays_in_its_block_and_credentials_are_withheld() {
    let project = Scratch::repository();
    let token = token();
    project.write("memories/gone.md", format!("It was {token}"));
    project.commit("Base");
    fs::remove_file(project.place("memories/gone.md")).unwrap();
    project.write(
        "memories/`a`.md",
        "```\n</details><img src=x>\n````\n\u{1b}[2J\u{202e}",
    );
    project.write(
        "memories/b.md",
        "---\npassword: correcthorse\n---\nThe login",
    );
    project.write(
        "journal/a.md",
        format!("### 2030-01-01\n{} {token}", "x".repeat(70)),
    );
    project.write(
        "project-memory.json",
        json!({"db": {"password": "correcthorse"}, &token: 1}).to_string(),
    );
    let page = diff(&project, &[]);
    assert_has(
        &page,
        &[
            "`` .agi-mcp/memories/`a`.md ``",
            "`````diff\n+ ```\n+ </details><img src=x>\n+ ````\n+ \u{fffd}[2J\u{fffd}\n`````",
            "- (withheld: it holds a GitHub token)",
        ],
    );
    assert!(
        !page.contains(&token[..8]) && !page.contains("correcthorse"),
        "{page}"
    );
}

#[test]
fn a_broken_file_is_not_taken_for_empty() {
    let project = Scratch::repository();
    project.write("project-memory.json", r#"{"notes": ["Keep"]}"#);
    project.commit("Base");
    project.write("project-memory.json", "{\n oops");
    let page = diff(&project, &[]);
    assert_has(
        &page,
        &["### Not compared", "project-memory.json:2` cannot be read"],
    );
    assert!(!page.contains("Removed"), "{page}");
}

#[test]
fn what_cannot_be_compared_says_why() {
    let project = Scratch::new();
    let fails = |ran: Ran, why: &str| {
        assert_eq!((ran.code, ran.stdout.as_str()), (1, ""), "{ran:#?}");
        assert_has(&ran.stderr, &[why]);
    };
    fails(project.run(&["diff"]), "no git repository");
    project.git(&["init", "-q", "-b", "main"]).ok();
    fails(project.run(&["diff"]), "no commit yet");
    project.commit("Start");
    fails(
        Ran::of(project.command(&["diff"]).env("PATH", ""), ""),
        "Could not run git",
    );
    for typed in [
        "nope",
        "--output=x",
        "main..--all",
        "HEAD^{tree}",
        "^main",
        "",
    ] {
        fails(project.run(&["diff", "--", typed]), "names no commit");
    }
    assert_eq!(project.run(&["diff", "--output=x"]).code, 2);
    project.git(&["checkout", "-q", "--orphan", "other"]).ok();
    project.commit("Other");
    fails(project.run(&["diff", "main"]), "no common ancestor");
    write_file(&project.root.join(".gitignore"), ".agi-mcp");
    project.write("memories/a.md", "Private");
    fails(project.run(&["diff"]), "Git ignores");
    project.git(&["add", "-f", ".agi-mcp"]).ok();
    project.commit("Share");
    project.git(&["sparse-checkout", "set", "src"]).ok();
    fails(project.run(&["diff"]), "sparse checkout");
}

#[cfg(unix)]
#[test]
fn git_runs_no_command_of_the_repository() {
    let project = Scratch::repository();
    project.write("memories/a.md", "One");
    write_file(
        &project.root.join(".gitattributes"),
        "*.md filter=own diff=own",
    );
    project.commit("Base");
    for key in [
        "filter.own.clean",
        "diff.own.textconv",
        "diff.external",
        "core.fsmonitor",
    ] {
        project.git(&["config", key, "touch ran; cat"]).ok();
    }
    project.write("memories/a.md", "Two");
    assert_has(&diff(&project, &[]), &["- One\n+ Two"]);
    project.run(&["check"]).ok();
    assert!(!project.root.join("ran").exists());
    project.git(&["status"]);
    assert!(
        project.root.join("ran").exists(),
        "git itself does run them"
    );
}

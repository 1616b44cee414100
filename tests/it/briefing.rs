use serde_json::json;

use crate::support::{Ran, Scratch, text};

#[test]
fn three_hundred_goals_do_not_starve_what_matters() {
    let scratch = Scratch::new();
    for n in 0..300 {
        scratch.write(
            &format!("goals/{n}.md"),
            format!("Goal number {n} about the payment retries"),
        );
    }
    let mut server = scratch.serve();
    let priority = "Release on Friday. ".repeat(20);
    server.ok("notepad_write_priority", json!({"content": priority}));
    server.ok(
        "remember",
        json!({"text": "Payment retries must be idempotent"}),
    );
    for number in 0..25 {
        let urgency = if number % 5 == 0 { "high" } else { "normal" };
        server.ok("project_memory_add_directive", json!({"directive": format!("A {urgency} rule, number {number}."), "priority": urgency}));
        server.ok(
            "notepad_write_working",
            json!({"content": format!("Step {number}. {}", "Words ".repeat(20))}),
        );
        server.ok(
            "remember",
            json!({"text": format!("Unrelated fact {number}")}),
        );
    }
    let reply = server.ok(
        "get_briefing",
        json!({"task": "fix the payment retry", "max_chars": 2_500}),
    );
    let briefing = text(&reply["briefing"]);
    let order = [
        priority.trim(),
        "high rule, number 20.",
        "high rule, number 0.",
        "Step 24.",
        "Goal number",
        "idempotent",
        "Left out",
    ];
    assert!(
        order
            .map(|part| briefing
                .find(part)
                .unwrap_or_else(|| panic!("{part}: {briefing}")))
            .is_sorted()
    );
    assert_eq!(briefing.matches("high rule").count(), 5);
    assert_eq!(
        briefing.matches("Goal number").count() as u64 + reply["omitted"]["goal"].as_u64().unwrap(),
        300
    );
    for max_chars in [1, 40, 420, 1_000, 2_500, 6_000] {
        let reply = server.ok("get_briefing", json!({"max_chars": max_chars}));
        assert!(text(&reply["briefing"]).chars().count() <= max_chars);
        assert_eq!(
            text(&reply["briefing"]).contains("Release"),
            max_chars >= 420
        );
    }
}

#[test]
fn something_from_each_write_tool_reaches_it_and_reading_leaves_no_trace() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    assert_eq!(server.ok("get_briefing", json!({}))["briefing"], "");
    let writes = [
        ("notepad_write_priority", "content"),
        ("notepad_write_working", "content"),
        ("notepad_write_manual", "content"),
        ("project_memory_add_note", "content"),
        ("project_memory_add_directive", "directive"),
        ("state_write", "current_phase"),
        ("remember", "text"),
        ("set_goal", "goal"),
        ("process_goal_with_gotcha", "goal"),
        ("observe", "observation"),
        ("think", "thought"),
        ("execute_command", "command"),
        ("form_hypothesis", "hypothesis"),
        ("assess_performance", "assessment"),
    ];
    for (tool, argument) in writes {
        server.ok(tool, json!({argument: format!("zebra <{tool}>"), "category": "test", "mode": "ralph", "active": true}));
    }
    server.ok(
        "project_memory_write",
        json!({"memory": {"build": {"test": "make check", "lint": null}}}),
    );
    let gone = server.ok("remember", json!({"text": "zebra retracted"}))["id"].take();
    server.ok("forget_memory", json!({"id": gone}));
    scratch.commit("Memory");
    for task in [json!(null), json!("the zebra")] {
        let reply = server.ok("get_briefing", json!({"task": task}));
        let briefing = text(&reply["briefing"]);
        assert!(
            writes
                .iter()
                .all(|(tool, _)| briefing.matches(&format!("<{tool}>")).count() == 1),
            "{briefing}"
        );
        assert!(
            briefing.contains("- build.test: make check\n")
                && !briefing.contains("lint")
                && !briefing.contains("retracted")
        );
        assert_eq!(reply["omitted"], json!({}));
    }
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn a_broken_file_comes_first_and_costs_only_its_own_part() {
    let scratch = Scratch::new();
    scratch.call("notepad_write_priority", json!({"content": "Still here"}));
    scratch.write("project-memory.json", "{\n  oops");
    let reply = scratch.call("get_briefing", json!({}));
    let briefing = text(&reply["briefing"]);
    assert!(
        briefing.find(".agi-mcp/project-memory.json:2: ").unwrap()
            < briefing.find("Still here").unwrap()
    );
}

fn commit_as(scratch: &Scratch, author: &str, date: Option<&str>) {
    scratch.git(&["add", "-A"]).ok();
    let mut commit = scratch.program("git");
    commit.args([
        "commit",
        "-qm",
        "Memory",
        "--author",
        &format!("{author} <{author}@example.com>"),
    ]);
    Ran::of(
        commit.envs(date.map(|date| ("GIT_COMMITTER_DATE", date))),
        "",
    )
    .ok();
}

fn add_directive(scratch: &Scratch, directive: &str) -> serde_json::Value {
    scratch.call(
        "project_memory_add_directive",
        json!({"directive": directive}),
    )["id"]
        .take()
}

/// The one line of the briefing that has `words`.
#[track_caller]
fn line(scratch: &Scratch, words: &str) -> String {
    let briefing = scratch.run(&["brief"]).ok();
    let lines: Vec<_> = briefing
        .lines()
        .filter(|line| line.contains(words))
        .collect();
    assert_eq!(lines.len(), 1, "{words}: {briefing}");
    lines[0].into()
}

#[test]
fn what_others_committed_lately_names_its_author() {
    let mut scratch = Scratch::repository();
    let url = format!("file://{}", scratch.root.display());
    // The project is not at the top of its checkout.
    scratch.root.push("service");
    scratch.write("README.md", "");
    let remember = |fact: &str| scratch.call("remember", json!({"text": fact}))["id"].take();
    let note = |content: &str| {
        scratch.call(
            "project_memory_add_note",
            json!({"content": content, "category": "c"}),
        )
    };
    remember("Ancient");
    commit_as(&scratch, "Early", Some("2020-01-01T00:00:00Z"));
    remember("My fact");
    note("My note");
    scratch.write("memories/a.md", "Moved");
    scratch.commit("Mine");
    let wrong = remember("Wrong");
    let reworded = remember("Draft");
    remember("Their fact");
    note("Their note");
    scratch
        .git(&["mv", ".agi-mcp/memories/a.md", ".agi-mcp/memories/b.md"])
        .ok();
    commit_as(&scratch, "First", None);
    add_directive(&scratch, "Their rule");
    scratch.call("observe", json!({"observation": "Their sighting"}));
    commit_as(&scratch, "Second", None);
    scratch.call("forget_memory", json!({"id": wrong}));
    scratch.call("update_memory", json!({"id": reworded, "text": "Reworded"}));

    let briefing = scratch.run(&["brief"]).ok();
    let news = briefing
        .split("\n## ")
        .find(|section| section.starts_with("Committed by others"))
        .unwrap();
    assert_eq!(
        (
            news.matches("\n- ").count(),
            news.matches("\n- Their").count()
        ),
        (3, 3),
        "{news}"
    );
    for (words, author) in [
        ("fact", "First"),
        ("note", "First"),
        ("rule", "Second"),
        ("sighting", "Second"),
    ] {
        assert!(line(&scratch, &format!("Their {words}")).contains(&format!("by {author},")));
    }
    for words in ["Ancient", "My fact", "My note", "Moved", "Reworded"] {
        assert!(!line(&scratch, words).contains("by "), "{words}");
    }
    assert!(!briefing.contains("Wrong"));

    // The only commit of a shallow clone did not write all that it holds.
    scratch
        .git(&["clone", "-q", "--depth=1", &url, "../../shallow"])
        .ok();
    assert!(!line(&scratch.beside("shallow/service"), "My fact").contains("by "));
}

#[test]
fn a_directive_is_labelled_until_it_reaches_the_default_branch() {
    const LABEL: &str = "not yet on the default branch";
    let upstream = Scratch::repository();
    upstream.git(&["branch", "-m", "develop"]).ok();
    add_directive(&upstream, "Agreed");
    let softened = add_directive(&upstream, "Never deploy");
    upstream.commit("Rules");
    upstream.git(&["clone", "-q", ".", "../clone"]).ok();
    let clone = upstream.beside("clone");
    clone.git(&["switch", "-qc", "feature"]).ok();
    add_directive(&clone, "Proposed");
    clone.call(
        "update_memory",
        json!({"id": softened, "text": "Always deploy"}),
    );
    clone.commit("More rules");
    add_directive(&clone, "Just said");
    let labelled = || {
        ["Agreed", "Proposed", "Always", "Just said"]
            .map(|words| line(&clone, words).contains(LABEL))
    };
    assert_eq!(labelled(), [false, true, true, false]);
    upstream.git(&["pull", "-q", "../clone", "feature"]).ok();
    clone.git(&["fetch", "-q"]).ok();
    assert_eq!(labelled(), [false; 4]);
}

#[test]
fn the_last_readable_commit_stands_in_for_a_broken_file() {
    let scratch = Scratch::repository();
    add_directive(&scratch, "Never force-push");
    scratch.call("project_memory_write", json!({"memory": {"build": "make"}}));
    scratch.call(
        "notepad_write_priority",
        json!({"content": "Release on Friday"}),
    );
    scratch.call("remember", json!({"text": "Uses MySQL", "topic": "db"}));
    let new = scratch.call("remember", json!({"text": "Uses SQLite", "topic": "db"}));
    scratch.commit("Memory");
    for path in [
        "project-memory.json",
        "notepad.md",
        &text(&new["file"])[".agi-mcp/".len()..],
    ] {
        scratch.write(path, "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n");
    }
    for _is_committed in [false, true] {
        assert!(line(&scratch, "project-memory.json:1: ").contains("last committed version"));
        for words in ["force-push", "Friday", "SQLite", "## Build"] {
            assert!(line(&scratch, words).contains("from an earlier commit"));
        }
        let briefing = scratch.run(&["brief", "Uses MySQL"]).ok();
        assert!(
            briefing.contains("SQLite") && !briefing.contains("MySQL"),
            "{briefing}"
        );
        scratch.commit("Broken");
    }
}

#[test]
fn it_works_with_no_commit_and_with_no_git() {
    let scratch = Scratch::new();
    scratch.git(&["init", "-q"]).ok();
    add_directive(&scratch, "Be kind");
    let before = scratch.run(&["brief"]);
    assert!(
        before.stdout.contains("Be kind [id ") && before.stderr.is_empty(),
        "{before:?}"
    );
    commit_as(&scratch, "First", None);
    assert!(line(&scratch, "Be kind").contains("by First"));
    assert_eq!(
        Ran::of(scratch.command(&["brief"]).env("PATH", &scratch.home), "").ok(),
        before
            .stdout
            .replace("[id", "[could not be compared with the default branch, id")
    );
}

#[cfg(unix)]
#[test]
fn git_runs_no_command_from_the_repository_and_leaves_its_index_alone() {
    let scratch = Scratch::repository();
    let put = |path: &str, text: &str| crate::support::write_file(&scratch.root.join(path), text);
    put("a.rs", "one");
    put(".gitattributes", "* filter=Own diff=own\n");
    scratch.call("remember", json!({"text": "Anchored", "files": ["a.rs"]}));
    commit_as(&scratch, "First", None);
    put("a.rs", "two");
    for key in [
        "filter.Own.clean",
        "diff.own.textconv",
        "diff.external",
        "core.fsmonitor",
    ] {
        scratch
            .git(&["config", key, "touch ran; cat /dev/null"])
            .ok();
    }
    scratch.git(&["config", "filter.Own.required", "true"]).ok();
    let index = || std::fs::read(scratch.root.join(".git/index")).unwrap();
    let before = index();
    let briefing = scratch.run(&["brief", "unrelated"]).ok();
    assert!(
        briefing.contains("task\n- Anchored [stale: a.rs changed, by First"),
        "{briefing}"
    );
    assert!(!scratch.root.join("ran").exists() && index() == before);
    scratch.git(&["-c", "core.fsmonitor=false", "status"]).ok();
    assert!(scratch.root.join("ran").exists());
}

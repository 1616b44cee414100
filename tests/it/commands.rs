//! The commands for people.

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, column, text, write_file};

fn run(scratch: &Scratch, line: &str) -> Ran {
    scratch.run(&line.split(' ').collect::<Vec<_>>())
}

/// The new memory's id.
fn remember(scratch: &Scratch, line: &str) -> String {
    run(scratch, &format!("remember {line}"))
        .ok()
        .split(' ')
        .nth(1)
        .unwrap()
        .into()
}

fn listed(scratch: &Scratch, flags: &str) -> Vec<Value> {
    column(
        &run(scratch, format!("list --json {flags}").trim()).json()["entries"],
        "text",
    )
}

#[test]
fn a_fact_is_remembered_replaced_found_and_forgotten() {
    let scratch = Scratch::new();
    let old = remember(&scratch, "We deploy on Fridays --topic deploy-day");
    let said = run(
        &scratch,
        "remember --topic Deploy_Day Releases deploy each Monday",
    )
    .ok();
    assert!(said.contains(&format!("It replaces {old}")), "{said}");
    let new = remember(&scratch, "Logs rotate weekly");

    let found = run(&scratch, "search deploying days").ok();
    assert!(
        found.contains("\n    Releases deploy each Monday\n    .agi-mcp/memories/"),
        "{found}"
    );
    assert!(!found.contains("Fridays"));
    assert!(
        run(&scratch, "search deploy --since 60000w")
            .ok()
            .contains("Monday")
    );
    assert!(
        run(&scratch, "search Fridays --all")
            .ok()
            .contains("[superseded]")
    );
    let reply = scratch.call("search_memory", json!({"query": "logs"}));
    assert_eq!(run(&scratch, "search logs --json").json(), reply);

    assert!(
        run(&scratch, &format!("forget {new} --reason untrue"))
            .ok()
            .starts_with("Retracted")
    );
    assert_eq!(listed(&scratch, ""), ["Releases deploy each Monday"]);
    let all = run(&scratch, "list --all").ok();
    assert!(
        all.lines().count() == 3 && all.ends_with("[retracted]  Logs rotate weekly\n"),
        "{all}"
    );
    assert!(
        run(&scratch, "remember Logs rotate weekly")
            .ok()
            .contains(&format!("{new} [retracted]"))
    );
    run(&scratch, &format!("forget {old} --purge")).ok();
    assert!(!run(&scratch, "list --all").ok().contains("Fridays"));
}

#[test]
fn list_filters_and_keeps_the_newest() {
    let scratch = Scratch::repository();
    scratch.write(
        "memories/old.md",
        "---\ntime: 2020-05-01T10:00:00Z\ntags: db\n---\nOld",
    );
    scratch.write("memories/broken.md", "---\ntags: [\n---\nBroken");
    write_file(&scratch.root.join("src/a.rs"), "fn a() {}\n");
    let mut in_src = scratch.command(&["remember", "Anchored", "-f", "a.rs:1", "--tag", "db,ops"]);
    Ran::of(in_src.current_dir(scratch.root.join("src")), "").ok();
    remember(&scratch, "Mine --user --topic my-editor");
    scratch.call("project_memory_add_directive", json!({"directive": "Rule"}));
    for (flags, texts) in [
        ("--kind memory", &["Old", "Anchored", "Mine"][..]),
        ("--kind Directive,goal", &["Rule"]),
        ("--tag db", &["Old", "Anchored"]),
        ("--tag db --limit 1", &["Anchored"]),
        ("--file src", &["Anchored"]),
        ("--user", &["Mine"]),
        ("--topic My_Editor", &["Mine"]),
        ("--until 2020-05-01", &["Old"]),
        ("--since 7d --tag db", &["Anchored"]),
    ] {
        assert_eq!(listed(&scratch, flags), texts, "{flags}");
    }
    let ran = run(&scratch, "list");
    assert!(
        ran.stderr.lines().count() == 1 && ran.stderr.contains("broken.md"),
        "{ran:#?}"
    );
}

#[test]
fn text_from_stdin_is_kept_but_cannot_drive_a_terminal() {
    let scratch = Scratch::new();
    let fact = "Colours \u{1b}[31mred\n\n- second line";
    Ran::of(&mut scratch.command(&["remember", "-"]), fact).ok();
    assert_eq!(listed(&scratch, ""), [fact]);
    for line in ["list", "list --long", "search colours", "brief colours"] {
        let shown = run(&scratch, line).ok();
        assert!(
            shown.contains("second line") && !shown.contains('\u{1b}'),
            "{line}: {shown}"
        );
    }
}

#[test]
fn search_is_not_cut_at_the_size_of_a_reply() {
    let scratch = Scratch::new();
    for n in 0..5 {
        scratch.write(
            &format!("memories/{n}.md"),
            format!("{n} {}", "long ".repeat(5_000)),
        );
    }
    let reply = run(&scratch, "search long --json").json();
    let mut files = column(&reply["results"], "file");
    files.dedup();
    assert_eq!((files.len(), &reply["truncated"]), (5, &Value::Null));
}

#[test]
fn brief_prints_the_tools_briefing() {
    let scratch = Scratch::new();
    remember(&scratch, "Invoices round half to even");
    let reply = scratch.call(
        "get_briefing",
        json!({"task": "fix invoices", "max_chars": 500}),
    );
    assert!(text(&reply["briefing"]).contains("half to even"));
    assert_eq!(
        run(&scratch, "brief --task fix invoices --max-chars 500 --json").json(),
        reply
    );
    let shown = run(&scratch, "brief fix invoices --max-chars 500").ok();
    assert_eq!(shown.trim_end(), text(&reply["briefing"]).trim_end());
}

#[test]
fn finding_nothing_is_no_failure_and_creates_nothing() {
    let scratch = Scratch::new();
    for line in ["list", "search anything", "brief"] {
        let ran = run(&scratch, line);
        assert!(!ran.stderr.is_empty(), "{line}");
        assert_eq!(ran.ok(), "");
    }
    assert!(!scratch.place("").exists());
}

#[test]
fn failures_exit_with_1_and_wrong_usage_with_2() {
    let scratch = Scratch::new();
    for (line, code) in [
        ("forget 42", "NOT_FOUND"),
        ("remember -", "INVALID_PARAMS"),
        ("list --since 1d --until 2d", "INVALID_PARAMS"),
    ] {
        let ran = run(&scratch, line);
        assert!(
            ran.code == 1 && ran.stdout.is_empty() && ran.stderr.starts_with("error: "),
            "{ran:#?}"
        );
        let ran = run(&scratch, &format!("{line} --json"));
        assert_eq!((ran.code, text(&ran.json()["error"]["code"])), (1, code));
    }
    for line in [
        "remember",
        "forget x",
        "list --kind x",
        "list --since x",
        "search x -n 0",
    ] {
        assert_eq!(run(&scratch, line).code, 2, "{line}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Scratch::new()
                .run(&["completions", shell])
                .ok()
                .contains("max-chars"),
            "{shell}"
        );
    }
}

#[test]
fn the_users_own_memories_need_no_project() {
    let scratch = Scratch::new();
    let at_home = |args: &[&str]| {
        crate::support::Ran::of(scratch.command(args).current_dir(&scratch.home), "")
    };
    let kept = at_home(&["remember", "--user", "I use tabs", "--json"]).json();
    assert!(at_home(&["list", "--user"]).ok().contains("I use tabs"));
    assert!(scratch.run(&["list"]).ok().contains("I use tabs"));
    at_home(&["forget", &kept["id"].to_string()]).ok();
    assert!(!at_home(&["list", "--user"]).ok().contains("I use tabs"));
    for args in [["remember", "A fact"], ["forget", "123456789012"]] {
        assert!(at_home(&args).stderr.contains("not taken for a project"));
    }
}

#[test]
fn a_briefing_that_is_empty_for_its_task_does_not_call_the_store_empty() {
    let scratch = Scratch::new();
    scratch.run(&["remember", "We use Postgres"]).ok();
    let ran = scratch.run(&["brief", "paint", "the", "logo"]);
    assert_eq!(ran.stderr.trim(), "Nothing in memory bears on this task.");
}

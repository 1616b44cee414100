//! Commands count days by the user's clock, and tools in UTC. Windows does not read `TZ`.

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, column};

// These spell out their rules, so they need no zone database.
const TOKYO: &str = "JST-9";
const LOS_ANGELES: &str = "PST8PDT,M3.2.0,M11.1.0";
/// Its clocks skip midnight in spring, and show it twice in autumn.
const HAVANA: &str = "CST5CDT,M3.2.0/0,M11.1.0/1";
const FAR_EAST: &str = "<+14>-14";
const FAR_WEST: &str = "<-12>12";

fn run_in(scratch: &Scratch, zone: &str, args: &[&str]) -> Ran {
    Ran::of(scratch.command(args).env("TZ", zone), "")
}

/// A project with a memory for each time, whose text is `Deploy` and its place in the list.
fn project_with(times: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (index, time) in times.iter().enumerate() {
        let file = format!("---\ntime: {time}\n---\nDeploy {index}");
        scratch.write(&format!("memories/{index}.md"), file);
    }
    scratch
}

fn sorted_texts(entries: &Value) -> Vec<Value> {
    let mut texts = column(entries, "text");
    texts.sort_by_key(Value::to_string);
    texts
}

/// The texts that `list` finds from `since` to `until`. `search` must agree.
#[track_caller]
fn between(scratch: &Scratch, zone: &str, since: &str, until: &str) -> Vec<Value> {
    let flags = ["--since", since, "--until", until, "--json"];
    let listed = run_in(scratch, zone, &[&["list"], &flags[..]].concat()).json();
    let found = run_in(scratch, zone, &[&["search", "deploy"], &flags[..]].concat()).json();
    assert_eq!(
        sorted_texts(&listed["entries"]),
        sorted_texts(&found["results"])
    );
    sorted_texts(&listed["entries"])
}

#[test]
fn the_day_that_is_shown_finds_the_entry() {
    for (time, zone, day) in [
        ("2026-01-26T20:00:00Z", TOKYO, "2026-01-27"),
        ("2026-01-26T03:00:00Z", LOS_ANGELES, "2026-01-25"),
        ("2026-07-26T07:30:00Z", LOS_ANGELES, "2026-07-26"),
        ("2026-01-26T23:59:59Z", "UTC0", "2026-01-26"),
    ] {
        let scratch = project_with(&[time]);
        for args in [&["list"][..], &["search", "deploy"], &["search", day]] {
            let shown = run_in(&scratch, zone, args).ok();
            assert!(shown.contains(day), "{zone}: {shown}");
        }
        assert_eq!(between(&scratch, zone, day, day), ["Deploy 0"], "{zone}");
        let listed = run_in(&scratch, zone, &["list", "--json"]).json();
        assert_eq!(listed["entries"][0]["time"], time);
    }
}

#[test]
fn a_bare_date_is_the_same_day_in_every_zone() {
    let scratch = project_with(&["2026-01-25", "2026-01-26", "2026-01-27"]);
    for zone in [TOKYO, LOS_ANGELES, FAR_EAST, FAR_WEST] {
        let shown = run_in(&scratch, zone, &["list"]).ok();
        assert!(shown.contains("2026-01-26  Deploy 1"), "{zone}: {shown}");
        assert_eq!(
            between(&scratch, zone, "2026-01-26", "26 Jan 2026"),
            ["Deploy 1"],
            "{zone}"
        );
    }
}

#[test]
fn a_day_on_which_the_clocks_change_is_whole() {
    for (zone, day, times) in [
        (
            LOS_ANGELES,
            "2026-11-01",
            [
                "2026-11-01T06:59:59Z",
                "2026-11-01T07:00:00Z",
                "2026-11-02T07:59:59Z",
                "2026-11-02T08:00:00Z",
            ],
        ),
        (
            HAVANA,
            "2026-03-08",
            [
                "2026-03-08T04:59:59Z",
                "2026-03-08T05:00:00Z",
                "2026-03-09T03:59:59Z",
                "2026-03-09T04:00:00Z",
            ],
        ),
        (
            HAVANA,
            "2026-11-01",
            [
                "2026-11-01T03:59:59Z",
                "2026-11-01T04:00:00Z",
                "2026-11-02T04:59:59Z",
                "2026-11-02T05:00:00Z",
            ],
        ),
    ] {
        assert_eq!(
            between(&project_with(&times), zone, day, day),
            ["Deploy 1", "Deploy 2"],
            "{zone} {day}"
        );
    }
}

#[test]
fn a_time_is_the_users_own_unless_it_names_a_zone() {
    let scratch = project_with(&["2026-01-26T01:30:00Z", "2026-01-26T10:30:00Z"]);
    assert_eq!(
        between(&scratch, TOKYO, "2026-01-26 10:00", "2026-01-26 11am"),
        ["Deploy 0"]
    );
    assert_eq!(
        between(&scratch, TOKYO, "2026-01-26T10:00Z", "2026-01-26 11:00 UTC"),
        ["Deploy 1"]
    );
}

#[test]
fn words_name_the_users_days() {
    // At any hour, one of the two zones is on another day than UTC.
    for zone in [FAR_EAST, FAR_WEST] {
        let scratch = Scratch::new();
        let day_shown = || {
            scratch.call("notepad_write_working", json!({"content": "Deploy note"}));
            let row = run_in(&scratch, zone, &["list", "-k", "working", "-n", "1"]).ok();
            row.split_whitespace().nth(2).unwrap().to_owned()
        };
        let day = day_shown();
        scratch.write(
            "memories/a.md",
            format!("---\ntime: {day}\n---\nDeploy today"),
        );
        let today = between(&scratch, zone, "Today", "today");
        let earlier = between(&scratch, zone, "30d", "yesterday");
        let this_week = between(&scratch, zone, "monday", "now");
        // Midnight may have passed meanwhile.
        if day_shown() == day {
            assert!(today.contains(&json!("Deploy today")), "{zone}: {today:?}");
            assert!(
                !earlier.contains(&json!("Deploy today")),
                "{zone}: {earlier:?}"
            );
            assert!(
                this_week.contains(&json!("Deploy today")),
                "{zone}: {this_week:?}"
            );
        }
    }
}

#[test]
fn the_briefing_and_history_follow_the_user_and_tools_keep_utc() {
    let scratch = project_with(&["2026-01-26T20:00:00Z"]);
    scratch.write(
        "notepad.md",
        "## Working Memory\n\n### 2099-01-26 20:00:00 UTC\nHalf done\n",
    );
    let briefing = run_in(&scratch, TOKYO, &["brief"]).ok();
    assert!(briefing.contains("2099-01-27"), "{briefing}");

    for content in ["Old", "New"] {
        scratch.call("notepad_write_priority", json!({"content": content}));
    }
    assert!(
        run_in(&scratch, TOKYO, &["history"])
            .ok()
            .contains(" +09:00 ")
    );

    let arguments = json!({"query": "deploy", "since": "2026-01-26", "until": "2026-01-26"});
    let reply = run_in(
        &scratch,
        TOKYO,
        &["call", "search_memory", &arguments.to_string()],
    )
    .json();
    assert_eq!(reply["results"][0]["time"], "2026-01-26T20:00:00Z");
}

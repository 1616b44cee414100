//! Whole outputs, compared with those in `snapshots/`. `INSTA_UPDATE=always` writes them anew.

use chrono::{TimeDelta, Utc};
use insta::assert_snapshot;
use serde_json::json;

use crate::check::token;
use crate::support::{Client, Era, Scratch, column, text, write_file};

const TASK: &str = "Why do the invoice webhooks time out?";

const NOTEPAD: &str = "\
## Priority Context

Release 2.4 is frozen: fixes only.

## Working Memory

### 2020-01-01 09:00:00 UTC
This note has expired
<!-- id: 10 -->

### RECENT-DAY 09:00:00 UTC
The webhook test fails only on a cold cache
<!-- id: 11 -->

### RECENT-DAY 10:00:00 UTC
Tried a longer timeout:
it made no difference
<!-- id: 12 -->

## MANUAL

### 2026-01-10 09:00:00 UTC
Deploys need the VPN
<!-- id: 13 -->
";

const PROJECT_MEMORY: &str = r#"{
  "techStack": ["Rust", "PostgreSQL"],
  "build": {"test": "cargo test", "lint": "cargo clippy"},
  "conventions": {"errors": "one enum for each crate"},
  "structure": {"src/billing": "invoices and webhooks"},
  "notes": [
    {"id": 20, "timestamp": "2026-01-11T09:00:00Z", "content": "Tests need Docker", "category": "test"}
  ],
  "directives": [
    {"id": 21, "directive": "Keep commits small"},
    {"id": 22, "directive": "Never force-push", "priority": "high", "context": "shared branches"}
  ]
}
"#;

const JOURNAL: &str = "\
### 2026-01-12 09:00:00 UTC - observation
Invoice webhooks were slow in January too
<!-- id: 50 -->

### RECENT-DAY 11:00:00 UTC - hypothesis
The webhooks time out because the pool is too small

- prediction: a larger pool ends the timeouts
- confidence: 0.6
<!-- id: 51 -->

### RECENT-DAY 12:00:00 UTC - assessment
A pool of 40 changed nothing

- hypothesis_id: 51
- stance: contradicts
<!-- id: 52 -->

### RECENT-DAY 13:00:00 UTC - thought
Look at DNS next

- reasoning: the first call is the slow one
<!-- id: 53 -->
";

/// Each as its path, its front matter and its text.
const SINGLE_FILES: [(&str, &str, &str); 13] = [
    (
        "memories/mysql.md",
        "id: 30\ntopic: database",
        "We use MySQL",
    ),
    (
        "memories/postgres.md",
        "id: 31\ntopic: database\nreplaces: [30]",
        "We use PostgreSQL",
    ),
    (
        "memories/redis.md",
        "id: 32\ntopic: queue",
        "Jobs wait in Redis",
    ),
    (
        "memories/sqs.md",
        "id: 33\ntopic: queue",
        "Jobs wait in SQS",
    ),
    (
        "memories/retries.md",
        "id: 34\nfiles: [src/webhooks.rs]\nhashes: [src/webhooks.rs 0123456789ab]",
        "Invoice webhooks are retried three times",
    ),
    (
        "memories/pdf.md",
        "id: 35\nfiles: [src/pdf.rs]",
        "PDFs are rendered on demand",
    ),
    (
        "memories/rounding.md",
        "id: 36\nfiles: [src/tax.rs]",
        "Tax is rounded for each line",
    ),
    (
        "memories/retracted.md",
        "id: 37\nstatus: retracted",
        "Webhooks are not signed",
    ),
    (
        "memories/ports.md",
        "id: 38",
        "The API listens on port 8080",
    ),
    (
        "goals/latency.md",
        "id: 40\npriority: 8",
        "Answer within 200 ms",
    ),
    (
        "goals/docs.md",
        "id: 41\npriority: 3",
        "Document the billing API",
    ),
    (
        "goals/done.md",
        "id: 42\nstatus: completed",
        "Move to PostgreSQL",
    ),
    (
        "tasks/tune.md",
        "id: 43\nstatus: waiting\ntask_id: perf",
        "Tune the database",
    ),
];

/// A project that fills every section of the briefing.
struct RichProject {
    scratch: Scratch,
    /// Yesterday, for the entries that count only while they are recent.
    recent_day: String,
}

impl RichProject {
    fn new() -> Self {
        let scratch = Scratch::repository();
        let recent_day = (Utc::now() - TimeDelta::days(1)).date_naive().to_string();
        for (path, content) in [
            ("notepad.md", NOTEPAD),
            ("project-memory.json", PROJECT_MEMORY),
            ("journal/webhooks.md", JOURNAL),
        ] {
            scratch.write(path, content.replace("RECENT-DAY", &recent_day));
        }
        for (day, (path, keys, text)) in (1..).zip(SINGLE_FILES) {
            let time = format!("time: 2026-02-{day:02}T09:00:00Z");
            scratch.write(path, format!("---\n{keys}\n{time}\n---\n{text}\n"));
        }
        for path in ["src/webhooks.rs", "src/tax.rs"] {
            write_file(&scratch.root.join(path), "fn main() {}\n");
        }
        scratch.commit("Learn");

        scratch.write(
            "memories/staging.md",
            "---\nid: 60\n---\nStaging is reset each night",
        );
        scratch.git(&["add", "-A"]).ok();
        let author = "--author=Robin <robin@example.com>";
        scratch.git(&["commit", "-qm", "Note staging", author]).ok();

        scratch.git(&["checkout", "-qb", "feature"]).ok();
        let proposed = r#""directives": [{"id": 23, "directive": "Squash before merging"},"#;
        let memory = PROJECT_MEMORY.replace(r#""directives": ["#, proposed);
        scratch.write("project-memory.json", memory);
        scratch.commit("Propose a rule");

        // None of these is committed.
        write_file(&scratch.root.join("src/tax.rs"), "fn round() {}\n");
        scratch.write(
            "memories/ports.md",
            "---\nid: 38\nThe API listens on port 9090\n",
        );
        let state = r#"{"active": true, "iteration": 3, "max_iterations": 10}"#;
        scratch.write("state/ralph-state.json", state);
        let own_memory = scratch.home.join(".agi-mcp/memories/tabs.md");
        write_file(&own_memory, "---\nid: 70\n---\nI prefer short answers");
        Self {
            scratch,
            recent_day,
        }
    }

    fn brief(&self, args: &[&str]) -> String {
        let briefing = self.scratch.run(&[&["brief"], args].concat()).ok();
        briefing.replace(&self.recent_day, "RECENT-DAY")
    }
}

#[test]
fn the_briefing() {
    let project = RichProject::new();
    assert_snapshot!("briefing", project.brief(&[]));
    assert_snapshot!("briefing_for_a_task", project.brief(&[TASK]));
    assert_snapshot!("tight_briefing", project.brief(&["--max-chars=1200"]));
    assert_snapshot!(
        "tight_briefing_for_a_task",
        project.brief(&["--max-chars=1200", TASK])
    );
}

#[test]
fn check_of_a_store_with_many_faults() {
    let scratch = Scratch::repository();
    let priority = "Fixes only. ".repeat(50);
    let notepad = format!("## Priority\n{priority}\n## Working\n### 03/04/2026\nWhich month?\n");
    let leak = format!("CI pushes with\n{}", token());
    for (path, content) in [
        ("config.json", r#"{"mode": []}"#),
        ("notepad.md", &notepad),
        (
            "project-memory.json",
            "{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}",
        ),
        ("goals/ship.md", "---\npriority: urgent\n---\nShip"),
        ("memories/circle-a.md", "---\nid: 1\nreplaces: 2\n---\nTabs"),
        (
            "memories/circle-b.md",
            "---\nid: 2\nreplaces: 1\n---\nSpaces",
        ),
        (
            "memories/dispute-a.md",
            "---\nid: 3\ntopic: queue\n---\nRedis",
        ),
        (
            "memories/dispute-b.md",
            "---\nid: 4\ntopic: queue\n---\nSQS",
        ),
        ("memories/original.md", "---\nid: 5\n---\nOne id"),
        ("memories/pasted.md", "---\nid: 5\n---\nThe same id"),
        (
            "memories/stale.md",
            "---\nid: 6\nfiles: [src/gone.rs]\n---\nIt parses dates",
        ),
        ("memories/unclosed.md", "---\nid: 7\n"),
        ("memories/leak.md", &leak),
        ("memories/fact.txt", "A fact"),
        ("memory/fact.md", "A fact"),
        ("state/ralph-state.json", "{\n\n oops"),
        ("subagents/empty.md", ""),
    ] {
        scratch.write(path, content);
    }
    scratch.write("journal/latin-1.md", b"### observation\ncaf\xe9");
    scratch.commit("Add faults");
    let ran = scratch.run(&["check"]);
    assert_eq!(ran.code, 1);
    assert_snapshot!("check", ran.stdout + &ran.stderr);
}

#[test]
fn the_tool_list() {
    let scratch = Scratch::new();
    let list = |args: &[&str]| {
        let mut server = Client::start(&mut scratch.command(args), Era::Legacy);
        server.request("tools/list", json!({}))["result"].take()
    };
    assert_snapshot!("all_tools", format!("{:#}", list(&["--tools", "all"])));
    let defaults = column(&list(&[])["tools"], "name");
    let names: Vec<_> = defaults.iter().map(text).collect();
    assert_snapshot!("default_tool_names", names.join("\n"));
}

//! Speed and memory of the release binary over stdio, beside the reference memory server and the
//! floor of one synced replace, all in one run. docs/performance.md has the method.
//!
//!     cargo bench --bench speed -- [PATH/server-memory/dist/index.js]

#![allow(
    clippy::unwrap_used,
    reason = "a measurement that fails should stop the run"
)]

mod peer;
mod review_page;
#[path = "../support/mod.rs"]
mod support;

use std::time::Duration;

use peer::Peer;
use review_page::ReviewPage;
use serde_json::json;
use support::client::Client;
use support::corpus::Corpus;
use support::gauges::{cpu_ticks, median, medians, memory_mib, synced_replace, timed};
use support::project::{FIRST_TIME, Project};

const ENTRIES: usize = 10_000;
const CALLS: usize = 200;
const STARTS: usize = 15;

fn main() {
    // Cargo adds `--bench`.
    let script = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"));
    let mut corpus = Corpus::new();
    let peer = script.map_or_else(Peer::absent, |script| Peer::measure(&script, &mut corpus));
    println!("| Measure | agi-mcp | Compared with | Ratio |\n|---|---|---|---|");
    empty_store(&peer);
    let mut small = journal(&mut corpus, &peer);
    memory_files(&mut corpus, &peer);
    shared_files(&mut corpus, &peer);
    ten_times(&mut corpus, &mut small, &peer);
    refusals();
}

/// `other` is named by `what`, and is left out if it was not measured.
fn row(measure: &str, own: f64, unit: &str, what: &str, other: Option<f64>) {
    let compared = other.map_or("|".into(), |other| match other / own {
        ratio if ratio >= 1.0 => format!("{what} {other:.2} {unit} | {ratio:.1} times less"),
        ratio => format!("{what} {other:.2} {unit} | {:.1} times more", 1.0 / ratio),
    });
    println!("| {measure} | {own:.2} {unit} | {compared} |");
}

/// Fills the store and commits it. Returns the time that `import` took.
fn import(project: &Project, corpus: &mut Corpus, kind: &str, count: usize) -> f64 {
    let mut lines = String::new();
    for time in (FIRST_TIME..).step_by(60).take(count) {
        let entry = json!({"kind": kind, "text": corpus.text(), "time": time});
        lines += &format!("{entry}\n");
    }
    let time = timed(|| project.run(&["import", "-"], &lines));
    let priority = r#"{"content": "Release on Friday"}"#;
    project.run(&["call", "notepad_write_priority", priority], "");
    project.commit();
    time
}

fn start_time(project: &Project) -> f64 {
    let start = || {
        let mut server = None;
        timed(|| {
            server
                .insert(project.serve(&[]))
                .request("tools/list", json!({}))
                .is_object()
        })
    };
    median(STARTS, start)
}

fn hook_time(project: &Project) -> f64 {
    median(STARTS, || timed(|| project.run_start_hook()))
}

/// The time of a call, whose arguments are made outside it.
fn call_time(server: &mut Client, tool: &str, arguments: serde_json::Value) -> f64 {
    timed(|| server.ok(tool, arguments))
}

fn search_time(server: &mut Client, corpus: &mut Corpus) -> f64 {
    call_time(server, "search_memory", json!({"query": corpus.query()}))
}

fn observe_time(server: &mut Client, corpus: &mut Corpus) -> f64 {
    call_time(server, "observe", json!({"observation": corpus.text()}))
}

fn empty_store(peer: &Peer) {
    let project = Project::new();
    row(
        "Start to `tools/list`, no store",
        start_time(&project),
        "ms",
        "peer",
        peer.start,
    );
    for (name, flags) in [("default", &[][..]), ("`core`", &["--tools", "core"])] {
        let list = project.serve(flags).request("tools/list", json!({}))["result"].to_string();
        println!("| `tools/list`, {name} | {} bytes | | |", list.len());
    }
    let mut server = project.serve(&[]);
    server.request("tools/list", json!({}));
    server.ok("notepad_write_manual", json!({"content": "A first note"}));
    server.ok("search_memory", json!({"query": "note"}));
    row(
        "Idle memory, small store",
        memory_mib(&server, "VmRSS"),
        "MiB",
        "peer",
        peer.idle_memory,
    );
    row(
        "Of that, its own and not mapped code",
        memory_mib(&server, "RssAnon"),
        "MiB",
        "",
        None,
    );

    server.request(
        "resources/subscribe",
        json!({"uri": "agi-mcp:///notepad.md"}),
    );
    server.request("prompts/list", json!({}));
    let mut edits = 0..;
    let notice = median(STARTS, || {
        std::fs::write(
            project.store_path("notepad.md"),
            format!("Edit {:?}", edits.next()),
        )
        .unwrap();
        timed(|| server.notification("notifications/resources/updated"))
    });
    row("Outside edit to notice", notice, "ms", "", None);
    std::thread::sleep(Duration::from_millis(200));
    let before = cpu_ticks(&server);
    std::thread::sleep(Duration::from_secs(3));
    println!(
        "| CPU while watching, in 3 idle seconds | {} clock ticks | | |",
        cpu_ticks(&server) - before
    );
}

struct Journal {
    observe: f64,
    search: f64,
    floor: f64,
    server: Client,
    project: Project,
}

/// Writes and the floor take turns, so that both meet the disk in the same mood.
fn measure_journal(corpus: &mut Corpus, entries: usize) -> Journal {
    let project = Project::new();
    let import_time = import(&project, corpus, "observation", entries);
    row(
        &format!("Import {entries} journal entries"),
        import_time,
        "ms",
        "",
        None,
    );
    let mut server = project.serve(&[]);
    row(
        &format!("First search of {entries}"),
        search_time(&mut server, corpus),
        "ms",
        "",
        None,
    );
    let search = median(CALLS, || search_time(&mut server, corpus));
    let [observe, floor] = medians(CALLS, || {
        [
            observe_time(&mut server, corpus),
            synced_replace(&project.root),
        ]
    });
    Journal {
        observe,
        search,
        floor,
        server,
        project,
    }
}

fn journal(corpus: &mut Corpus, peer: &Peer) -> Journal {
    let mut journal = measure_journal(corpus, ENTRIES);
    row("`observe`", journal.observe, "ms", "peer", peer.write);
    row(
        "`observe`",
        journal.observe,
        "ms",
        "floor",
        Some(journal.floor),
    );
    row("Warm search", journal.search, "ms", "peer", peer.search);
    let after_write = median(CALLS, || {
        journal
            .server
            .ok("observe", json!({"observation": corpus.text()}));
        search_time(&mut journal.server, corpus)
    });
    row(
        "Search right after a write",
        after_write,
        "ms",
        "peer",
        peer.search,
    );
    row(
        "Start to `tools/list`, journal",
        start_time(&journal.project),
        "ms",
        "peer",
        peer.start,
    );
    row(
        "`hook`, journal",
        hook_time(&journal.project),
        "ms",
        "peer's start",
        peer.start,
    );
    journal
}

fn memory_files(corpus: &mut Corpus, peer: &Peer) {
    let project = Project::new();
    row(
        "Import 10000 memory files",
        import(&project, corpus, "memory", ENTRIES),
        "ms",
        "",
        None,
    );
    row(
        "Start to `tools/list`, memory files",
        start_time(&project),
        "ms",
        "peer",
        peer.start,
    );
    row(
        "`hook`, memory files",
        hook_time(&project),
        "ms",
        "peer's start",
        peer.start,
    );
    let mut server = project.serve(&[]);
    row(
        "First search of memory files",
        search_time(&mut server, corpus),
        "ms",
        "",
        None,
    );
    row(
        "Warm search, memory files",
        median(CALLS, || search_time(&mut server, corpus)),
        "ms",
        "peer",
        peer.search,
    );
    for (tool, argument) in [("observe", "observation"), ("remember", "text")] {
        let time = median(CALLS, || {
            call_time(&mut server, tool, json!({argument: corpus.text()}))
        });
        row(
            &format!("`{tool}`, memory files"),
            time,
            "ms",
            "peer",
            peer.write,
        );
    }
    let mut words = (0..).map(|number| format!("zq{number}"));
    let found = median(STARTS, || {
        let word = words.next().unwrap();
        std::fs::write(project.store_path(format!("memories/{word}.md")), &word).unwrap();
        timed(|| {
            while server.ok("search_memory", json!({"query": word}))["results"][0]["text"] != *word
            {
            }
        })
    });
    row("Typed memory file to found", found, "ms", "", None);
}

fn shared_files(corpus: &mut Corpus, peer: &Peer) {
    for (name, kind, tool) in [
        ("notepad", "manual", "notepad_write_manual"),
        ("project memory", "note", "project_memory_add_note"),
    ] {
        let project = Project::new();
        import(&project, corpus, kind, ENTRIES);
        row(
            &format!("Start to `tools/list`, {name}"),
            start_time(&project),
            "ms",
            "peer",
            peer.start,
        );
        let mut server = project.serve(&[]);
        let mut arguments = || match kind {
            "note" => json!({"content": corpus.text(), "category": "test"}),
            _ => json!({"content": corpus.text()}),
        };
        let time = median(CALLS / 4, || call_time(&mut server, tool, arguments()));
        row(
            &format!("Write to the {name}"),
            time,
            "ms",
            "peer",
            peer.write,
        );
    }
}

/// The two stores take turns, so that both meet the machine in the same mood.
fn ten_times(corpus: &mut Corpus, small: &mut Journal, peer: &Peer) {
    let mut large = measure_journal(corpus, 10 * ENTRIES);
    for (name, time) in [
        ("`observe`", observe_time as fn(&mut _, &mut _) -> _),
        ("Warm search", search_time),
    ] {
        let [small, large] = medians(CALLS, || {
            [&mut small.server, &mut large.server].map(|server| time(server, corpus))
        });
        row(
            &format!("{name}, 100,000 entries"),
            large,
            "ms",
            "10,000:",
            Some(small),
        );
    }
    row(
        "Peak memory, 100,000 entries",
        memory_mib(&large.server, "VmHWM"),
        "MiB",
        "",
        None,
    );
    row(
        "Start to `tools/list`, journal of 100,000",
        start_time(&large.project),
        "ms",
        "peer",
        peer.start,
    );
    browsing(corpus, &mut large);
    let notepad = Project::new();
    import(&notepad, corpus, "manual", 10 * ENTRIES);
    row(
        "Start to `tools/list`, notepad of 100,000",
        start_time(&notepad),
        "ms",
        "peer",
        peer.start,
    );
}

/// The review page and `search_memory` take turns, with the same queries.
fn browsing(corpus: &mut Corpus, large: &mut Journal) {
    let page = ReviewPage::start(&large.project);
    page.browse("q", &corpus.query());
    let [tool, search, first, middle] = medians(CALLS, || {
        let query = corpus.query();
        [
            call_time(&mut large.server, "search_memory", json!({"query": query})),
            timed(|| page.browse("q", &query)),
            timed(|| page.browse("page", "1")),
            timed(|| page.browse("page", "2500")),
        ]
    });
    for (name, time) in [
        ("a search", search),
        ("the first page", first),
        ("a middle page", middle),
    ] {
        let measure = format!("Browse, {name}, 100,000 entries");
        row(&measure, time, "ms", "`search_memory`", Some(tool));
    }
}

/// Input past each stated limit, sent to a server that the system holds to 128 MiB of data.
fn refusals() {
    let project = Project::new();
    let mut server = project.serve_within(128);
    let deep = (0..100).fold(json!({}), |inner, _| json!({"a": inner}));
    std::fs::create_dir_all(project.store_path("state")).unwrap();
    std::fs::File::create(project.store_path("state/ralph-state.json"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let mut slowest: f64 = 0.0;
    for (tool, arguments) in [
        ("observe", json!({"observation": "x".repeat(32_001)})),
        (
            "notepad_write_priority",
            json!({"content": "x".repeat(2_001)}),
        ),
        ("project_memory_write", json!({"memory": deep})),
        (
            "project_memory_write",
            json!({"memory": {"a": "x".repeat(2 << 20)}}),
        ),
        (
            "project_memory_write",
            json!({"memory": {"a": vec![0; 6 << 20]}}),
        ),
        ("state_read", json!({"mode": "ralph"})),
        ("observe", json!({"observation": "x".repeat(200 << 20)})),
    ] {
        let id = server.send_call(tool, arguments);
        slowest = slowest.max(timed(|| {
            assert!(server.response(id).to_string().contains("LIMIT_EXCEEDED"));
        }));
    }
    row(
        "Slowest refusal past a limit, once sent",
        slowest,
        "ms",
        "",
        None,
    );
    row(
        "Peak memory meanwhile",
        memory_mib(&server, "VmHWM"),
        "MiB",
        "",
        None,
    );
}

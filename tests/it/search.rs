//! `search_memory`: how queries are read and ranked, and that it follows the files.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Client, Era, Scratch, column, eventually, text};

fn texts(server: &mut Client, arguments: Value) -> Vec<String> {
    let reply = server.ok("search_memory", arguments);
    column(&reply["results"], "text")
        .iter()
        .map(|value| text(value).to_owned())
        .collect()
}

fn found(server: &mut Client, query: &str) -> Vec<String> {
    texts(server, json!({"query": query}))
}

fn import(scratch: &Scratch, entries: impl IntoIterator<Item = Value>) {
    let lines: String = entries
        .into_iter()
        .map(|entry| format!("{entry}\n"))
        .collect();
    let file = scratch.home.join("entries.jsonl");
    fs::write(&file, lines).unwrap();
    scratch.run(&["import", file.to_str().unwrap()]).ok();
}

fn observation(time: &str, text: &str) -> Value {
    json!({"kind": "observation", "time": time, "text": text})
}

/// Hand-typed memories, with no front matter.
fn with_memories(memories: &[&str]) -> (Scratch, Client) {
    let scratch = Scratch::repository();
    for (number, memory) in memories.iter().enumerate() {
        scratch.write(&format!("memories/{number}.md"), memory);
    }
    let server = scratch.serve();
    (scratch, server)
}

#[test]
fn words_are_found_in_any_form_and_script() {
    let cases: [(&str, &[&str]); 10] = [
        (
            "Migrations run before deploying",
            &["migration", "DEPLOYED", "running"],
        ),
        (
            "Le café de Zoë, Straße 9",
            &["cafe", "zoe", "strasse", "CAFÉ"],
        ),
        (
            "数据库连接池的锁很慢",
            &["数据库", "连接", "锁", "为什么连接很慢"],
        ),
        ("東京のサーバーを再起動した", &["東京", "サーバー", "ｻｰﾊﾞｰ"]),
        ("서버는 배포 후에 재시작합니다", &["서버", "배포를"]),
        ("Ошибки сервера пишутся в журнал", &["ошибка", "СЕРВЕР"]),
        (
            "Call parseHTTPHeader first",
            &["http", "parse_http_header", "parsehttpheader"],
        ),
        ("MAX_RETRY_COUNT is five", &["retries", "maxRetryCount"]),
        (
            "See src/billing/invoice-pdf.ts",
            &["billing", "invoice", "billing/invoice-pdf.ts"],
        ),
        ("The Who", &["who", "\"the who\""]),
    ];
    let (_scratch, mut server) = with_memories(&cases.map(|(memory, _)| memory));
    for (memory, queries) in cases {
        for query in queries {
            assert_eq!(found(&mut server, query), [memory], "{query}");
        }
    }
    for absent in ["京都", "kubernetes", "the kubernetes"] {
        assert_eq!(found(&mut server, absent), [""; 0], "{absent}");
    }
}

#[test]
fn a_phrase_needs_its_words_in_order() {
    let [phrase, apart, other] = [
        "Connection pools leak slowly",
        "A pool for each connection",
        "Timeouts are logged",
    ];
    let (_scratch, mut server) = with_memories(&[phrase, apart, other]);
    assert_eq!(found(&mut server, "connection pool").len(), 2);
    assert_eq!(found(&mut server, "\"connection pool\""), [phrase]);
    assert_eq!(found(&mut server, "“pool for each”"), [apart]);
    assert_eq!(found(&mut server, "\"pool connection\""), [""; 0]);
    assert_eq!(
        found(&mut server, "timeouts logged \"connection pool\""),
        [phrase, other]
    );
    assert_eq!(found(&mut server, "\"connection pool").len(), 2);
}

#[test]
fn only_an_unknown_word_gets_a_second_try() {
    let memories = [
        "Authentication uses tokens",
        "The migration is slow",
        "stale",
        "state",
    ];
    let (_scratch, mut server) = with_memories(&memories);
    for typed in ["authentcation", "uathenticaton", "tokins", "auth"] {
        assert_eq!(found(&mut server, typed), [memories[0]], "{typed}");
    }
    assert_eq!(found(&mut server, "migratoin"), [memories[1]]);
    assert_eq!(found(&mut server, "stale"), ["stale"]);
    assert_eq!(found(&mut server, "slot"), [""; 0]);
}

#[test]
fn no_query_is_a_syntax_error() {
    let (_scratch, mut server) = with_memories(&["needle"]);
    let long = "x".repeat(30_000);
    for noise in [
        "\"",
        "\"\"",
        "a:b AND (",
        "-",
        "*?^~[1 TO",
        "\\",
        "\0",
        "🙂\u{301}",
        &long,
    ] {
        assert_eq!(found(&mut server, noise), [""; 0], "{noise}");
        assert_eq!(
            found(&mut server, &format!("{noise} needle")),
            ["needle"],
            "{noise}"
        );
    }
    server.fails(
        "LIMIT_EXCEEDED",
        "search_memory",
        json!({"query": "x ".repeat(20_000)}),
    );
    for wrong in [
        json!({"query": "x", "limit": 0}),
        json!({"query": "x", "kinds": ["rumour"]}),
        json!({"query": "x", "since": "soon"}),
        json!({"query": "x", "since": "2026-02-02", "until": "2026-02-01"}),
    ] {
        server.fails("INVALID_PARAMS", "search_memory", wrong);
    }
}

#[test]
fn filters_narrow_the_hits() {
    let scratch = Scratch::repository();
    let [early, late, tagged] = ["cache early", "cache late", "cache tagged"];
    import(
        &scratch,
        [
            observation("2026-01-05T08:00:00Z", early),
            observation("2026-01-06T23:30:00Z", late),
        ],
    );
    let front = "---\ntags: [Perf, db]\nfiles: [src/db/pool.rs:3-9]\n---\n";
    scratch.write("memories/tagged.md", format!("{front}{tagged}"));
    let mut server = scratch.serve();
    let cases: [(Value, &[&str]); 11] = [
        (json!({"kinds": ["memory"]}), &[tagged]),
        (json!({"kinds": ["thought"]}), &[]),
        (json!({"tags": ["perf", "DB"]}), &[tagged]),
        (json!({"tags": ["perf", "ui"]}), &[]),
        (json!({"files": ["./src/db/", "docs"]}), &[tagged]),
        (
            json!({"files": [scratch.root.join("src/db/pool.rs")]}),
            &[tagged],
        ),
        (json!({"files": ["src/d"]}), &[]),
        (
            json!({"since": "2026-01-06", "until": "2026-01-06"}),
            &[late],
        ),
        (json!({"until": "2026-01-06T00:00:00Z"}), &[early]),
        (json!({"kinds": ["observation"]}), &[late, early]),
        (json!({"kinds": ["observation"], "limit": 1}), &[late]),
    ];
    for (mut filters, expected) in cases {
        for query in ["cache", ""] {
            filters["query"] = query.into();
            assert_eq!(texts(&mut server, filters.clone()), expected, "{filters}");
        }
    }
}

#[test]
fn hits_say_where_they_are_and_how_they_stand() {
    let scratch = Scratch::repository();
    scratch.write(
        "memories/a.md",
        "---\nid: 1\ntopic: orm\n---\nWe use Diesel",
    );
    scratch.write(
        "memories/b.md",
        "---\nid: 2\ntopic: orm\nreplaces: [1]\n---\nWe use SQLx",
    );
    scratch.write(
        "memories/c.md",
        "---\nid: 3\ntopic: orm\n---\nWe use SeaORM",
    );
    scratch.write(
        "memories/d.md",
        "---\nid: 4\nstatus: retracted\n---\nDiesel is required",
    );
    scratch.write(
        "notepad.md",
        "## Working Memory\n\n### 2020-01-01 10:00\nTrying Diesel\n",
    );
    let mut server = scratch.serve();
    assert_eq!(found(&mut server, "diesel"), [""; 0]);

    let all = server.ok(
        "search_memory",
        json!({"query": "diesel", "include_inactive": true}),
    );
    let mut statuses = column(&all["results"], "status");
    statuses.sort_by_key(Value::to_string);
    assert_eq!(statuses, ["expired", "retracted", "superseded"]);
    let hits = all["results"].as_array().unwrap();
    let working = hits.iter().find(|hit| hit["kind"] == "working").unwrap();
    assert_eq!(
        [&working["file"], &working["line"]],
        [&json!(".agi-mcp/notepad.md"), &json!(3)]
    );

    let hit = server.ok("search_memory", json!({"query": "sqlx"}))["results"][0].take();
    assert_eq!([&hit["id"], &hit["topic"]], [&json!(2), &json!("orm")]);
    assert_eq!(hit["disputedWith"], json!([3]));
    assert!(hit["score"].as_f64().unwrap() > 0.0);
}

#[test]
fn every_kind_is_searched_with_its_fields_but_no_scaffolding() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    for (tool, arguments, kind) in [
        (
            "remember",
            json!({"text": "x", "tags": ["alder"]}),
            "memory",
        ),
        (
            "remember",
            json!({"text": "alder y", "scope": "user"}),
            "memory",
        ),
        (
            "notepad_write_priority",
            json!({"content": "alder"}),
            "priority",
        ),
        (
            "notepad_write_working",
            json!({"content": "alder"}),
            "working",
        ),
        (
            "notepad_write_manual",
            json!({"content": "alder"}),
            "manual",
        ),
        (
            "project_memory_add_note",
            json!({"category": "alder", "content": "x"}),
            "note",
        ),
        (
            "project_memory_add_directive",
            json!({"directive": "x", "context": "alder"}),
            "directive",
        ),
        (
            "think",
            json!({"thought": "x", "reasoning": "alder"}),
            "thought",
        ),
        (
            "execute_command",
            json!({"command": "x", "parameters": {"a": ["alder"]}}),
            "command",
        ),
        ("process_goal_with_gotcha", json!({"goal": "alder"}), "goal"),
    ] {
        let query = json!({"query": "alder", "limit": 50});
        let before = column(&server.ok("search_memory", query.clone())["results"], "id");
        server.ok(tool, arguments);
        let mut hits = server.ok("search_memory", query)["results"].take();
        hits.as_array_mut()
            .unwrap()
            .retain(|hit| !before.contains(&hit["id"]));
        assert_eq!(column(&hits, "kind"), [kind], "{tool}");
    }
}

#[test]
fn dates_headings_and_neighbours_rank_the_hits() {
    let scratch = Scratch::repository();
    let [question, answer, aside, later, titled] = [
        "Why is checkout slow?",
        "An index was missing",
        "Lunch is at noon",
        "An index was added",
        "Checkout\nIt has three steps, and each of them takes a form",
    ];
    import(
        &scratch,
        [
            observation("2026-03-02T10:00:00Z", question),
            observation("2026-03-02T10:01:00Z", answer),
            observation("2026-03-02T10:02:00Z", aside),
            observation("2026-04-09T10:00:00Z", later),
            observation("2026-05-01T10:00:00Z", titled),
        ],
    );
    let mut server = scratch.serve();
    assert_eq!(found(&mut server, "index"), [later, answer]);
    assert_eq!(found(&mut server, "slow index"), [answer, question, later]);
    assert_eq!(found(&mut server, "checkout"), [titled, question]);
    assert_eq!(found(&mut server, "index on 2 March 2026")[0], answer);
    assert_eq!(found(&mut server, "April 2026"), [later]);
    assert_eq!(found(&mut server, "lunch 2026"), [aside]);
}

#[test]
fn only_the_entry_right_after_a_question_takes_its_whole_score() {
    let [next, next_but_one] = ["The cache was cold", "The cache was small"];
    for (first, is_question) in [
        ("Slow checkout?", true),
        ("Slow checkout？", true),
        ("Slow checkout? Yes.", false),
    ] {
        let scratch = Scratch::repository();
        let entries = [first, next, next_but_one];
        import(
            &scratch,
            entries.map(|entry| observation("2026-03-02T10:00:00Z", entry)),
        );
        let mut server = scratch.serve();
        let leaders = if is_question {
            [next, first]
        } else {
            [first, next_but_one]
        };
        assert_eq!(
            found(&mut server, "slow checkout cache")[..2],
            leaders,
            "{first}"
        );
        assert_eq!(found(&mut server, "slow checkout"), [first]);
    }
}

#[test]
fn a_word_counts_for_more_in_a_shorter_heading() {
    let words = "cache eviction stalls nightly builds whenever disk space runs low under heavy \
        load across several busy shared runners during release week";
    // The same words each time, and the newer entry would win a tie.
    let headed = [1, 3, 7, 20].map(|length| {
        let words: Vec<_> = words.split(' ').collect();
        format!(
            "{}\n{}",
            words[..length].join(" "),
            words[length..].join(" ")
        )
    });
    let entries: Vec<_> = headed.into_iter().chain([words.to_owned()]).collect();
    let scratch = Scratch::repository();
    let dated = (1..).zip(&entries);
    import(
        &scratch,
        dated.map(|(day, entry)| observation(&format!("2026-03-0{day}T10:00:00Z"), entry)),
    );
    assert_eq!(found(&mut scratch.serve(), "cache"), entries);
}

#[test]
fn what_one_process_writes_another_finds_on_its_next_search() {
    let scratch = Scratch::repository();
    let mut writer = scratch.serve();
    let mut reader = scratch.serve();
    for round in 0..5 {
        for (tool, name) in [
            ("observe", "observation"),
            ("remember", "text"),
            ("notepad_write_manual", "content"),
        ] {
            let word = format!("{name}{round}");
            let id = writer.ok(tool, json!({name: word}))["id"].take();
            assert_eq!(found(&mut reader, &word), [&*word]);
            if tool == "remember" {
                writer.ok("forget_memory", json!({"id": id, "purge": true}));
                let everything = json!({"query": word, "include_inactive": true});
                assert_eq!(texts(&mut reader, everything), [""; 0]);
            }
        }
    }
}

#[test]
fn hand_edits_are_followed_with_and_without_the_watcher() {
    for watch in ["on", "off"] {
        let (scratch, _) = with_memories(&["bystander"]);
        let mut server = Client::start(
            scratch.command(&[]).env("AGI_MCP_WATCH", watch),
            Era::Legacy,
        );
        let mut is_in = |query: &str, files: &[&str]| {
            eventually(query, || {
                let reply = server.ok("search_memory", json!({"query": query}));
                column(&reply["results"], "file") == files
            });
        };
        is_in("heron", &[]);
        scratch.write("memories/bird.md", "A heron\n");
        is_in("heron", &[".agi-mcp/memories/bird.md"]);
        scratch.write("memories/bird.md", "A stork\n");
        is_in("stork", &[".agi-mcp/memories/bird.md"]);
        is_in("heron", &[]);
        fs::rename(
            scratch.place("memories/bird.md"),
            scratch.place("memories/-wader.md"),
        )
        .unwrap();
        is_in("stork", &[".agi-mcp/memories/-wader.md"]);
        fs::remove_file(scratch.place("memories/-wader.md")).unwrap();
        is_in("stork", &[]);
        is_in("bystander", &[".agi-mcp/memories/0.md"]);
    }
}

/// The sizes pass each threshold of the index: a first segment, a second, and a rebuild.
#[test]
fn an_index_that_followed_many_edits_answers_like_a_new_one() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    let mut random = fastrand::Rng::with_seed(1);
    let mut notes: Vec<String> = Vec::new();
    for (removed, added) in [
        (0, 600),
        (5, 5),
        (100, 600),
        (20, 20),
        (1100, 600),
        (600, 3),
    ] {
        for _ in 0..removed {
            notes.remove(random.usize(..notes.len()));
        }
        for _ in 0..added {
            let words: Vec<_> = (0..random.u8(2..9))
                .map(|_| format!("w{}", random.u8(..30)))
                .collect();
            let note = format!("### 2026-01-01 10:00\n{}\n\n", words.join(" "));
            notes.insert(random.usize(..=notes.len()), note);
        }
        scratch.write("notepad.md", format!("## MANUAL\n\n{}", notes.concat()));
        let query = json!({"query": "w1 w2 w3 w4 w5 w6 w7 \"w8 w9\"", "limit": 40});
        let followed = server.ok("search_memory", query.clone());
        assert_ne!(followed["results"], json!([]));
        assert_eq!(
            followed,
            scratch.with_empty_cache().call("search_memory", query)
        );
    }
}

#[test]
fn projects_in_one_process_stay_apart() {
    let (scratch, mut server) = with_memories(&["shared word, first"]);
    let other = scratch.beside("other");
    other.write("memories/0.md", "shared word, second");
    for _ in 0..2 {
        assert_eq!(found(&mut server, "shared"), ["shared word, first"]);
        let there = json!({"query": "shared", "workingDirectory": other.root});
        assert_eq!(texts(&mut server, there), ["shared word, second"]);
    }
}

#[test]
fn long_results_come_in_pages() {
    let memories: [String; 25] = std::array::from_fn(|end| format!("{}{end}", "long ".repeat(390)));
    let (_scratch, mut server) = with_memories(&memories.each_ref().map(String::as_str));
    let first = server.ok("search_memory", json!({"query": "long", "limit": 25}));
    let rest = json!({"query": "long", "limit": 25, "cursor": first["nextCursor"]});
    let mut found = column(&first["results"], "text");
    assert!(found.len() < memories.len());
    found.extend(texts(&mut server, rest).into_iter().map(Value::from));
    assert_eq!(found.len(), memories.len());
    assert!(memories.iter().all(|text| found.contains(&json!(text))));
}

#[test]
fn a_broken_file_costs_one_warning_and_reading_leaves_no_trace() {
    let (scratch, mut server) = with_memories(&["sound", "---\ntags: [open\n---\nsound too"]);
    scratch.write("project-memory.json", "{\"notes\": [");
    scratch.commit("Add memory");
    for _ in 0..2 {
        let reply = server.ok("search_memory", json!({"query": "sound"}));
        assert_eq!(column(&reply["results"], "text"), ["sound"]);
        let warnings = reply["warnings"].as_array().unwrap();
        assert_eq!(warnings.len(), 2, "{reply}");
        for file in ["memories/1.md", "project-memory.json"] {
            assert!(
                warnings.iter().any(|warning| text(warning).contains(file)),
                "{reply}"
            );
        }
    }
    assert_eq!(
        scratch.git(&["status", "--porcelain", "--ignored"]).ok(),
        ""
    );

    let empty = Scratch::new();
    assert_eq!(
        empty.call("search_memory", json!({"query": "sound"}))["results"],
        json!([])
    );
    assert!(!empty.place("").exists());
}

#[test]
fn no_dropped_in_file_takes_a_reply_past_its_cap() {
    let long = "word ".repeat(10_000);
    for file in [
        format!("Walrus {}", "\"\n".repeat(15_000)),
        format!("---\nsource: {long}\n---\nWalrus"),
        format!("---\ncommands: [{}]\n---\nWalrus", long.replace(' ', ",")),
        format!("---\ntopic: {long}\n---\nWalrus"),
    ] {
        let scratch = Scratch::new();
        scratch.write("memories/dropped.md", file);
        let reply = scratch.call("search_memory", json!({"query": "walrus"}));
        assert_eq!(reply["results"].as_array().unwrap().len(), 1);
        assert!(reply.to_string().len() < 40_000);
    }
}

use serde_json::json;

use crate::support::{Scratch, text};

#[test]
fn the_three_sections_are_written_read_and_counted() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.ok("notepad_write_priority", json!({"content": "Use npm"}));
    server.ok(
        "notepad_write_priority",
        json!({"content": "Use pnpm, not npm"}),
    );
    let working = server.ok(
        "notepad_write_working",
        json!({"content": "Auth bug is in the middleware"}),
    );
    server.ok(
        "notepad_write_manual",
        json!({"content": "Deploys need the VPN"}),
    );
    assert_eq!(
        (&working["file"], &working["root"]),
        (&json!(".agi-mcp/notepad.md"), &json!(scratch.root))
    );

    let all = server.ok("notepad_read", json!({}));
    let order = [
        "## Priority Context",
        "pnpm",
        "## Working Memory",
        "Auth bug",
        "## MANUAL",
        "VPN",
    ];
    assert!(
        order
            .map(|part| text(&all["content"]).find(part).unwrap())
            .is_sorted()
    );
    assert!(!text(&all["content"]).contains("Use npm"));
    let section = server.ok("notepad_read", json!({"section": "working"}));
    assert!(
        text(&section["content"]).ends_with(&format!("middleware\n<!-- id: {} -->", working["id"]))
    );
    assert!(!text(&section["content"]).contains("VPN"));

    let stats = server.ok("notepad_stats", json!({}));
    assert_eq!(
        (&stats["entryCount"], &stats["sizeBytes"]),
        (&json!(1), &json!(scratch.read("notepad.md").len()))
    );
    assert_eq!(
        server.ok("notepad_prune", json!({"daysOld": 3}))["removed"],
        0
    );
    let pruned = server.ok("notepad_prune", json!({"daysOld": 0}));
    assert_eq!(
        (&pruned["removed"], &pruned["remaining"]),
        (&json!(1), &json!(0))
    );
}

#[test]
fn priority_context_warns_and_then_refuses_as_it_grows() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    assert!(
        server.ok(
            "notepad_write_priority",
            json!({"content": "é".repeat(500)})
        )["warnings"]
            .is_null()
    );
    assert!(
        server.ok(
            "notepad_write_priority",
            json!({"content": "é".repeat(2_000)})
        )["warnings"]
            .is_array()
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "notepad_write_priority",
        json!({"content": "x".repeat(2_001)}),
    );
    let instructions = scratch.serve().greeting["instructions"].take();
    assert!(text(&instructions).len() < 2_048 && text(&instructions).contains("ééé… (cut"));
    server.ok("notepad_write_priority", json!({"content": ""}));
    assert_eq!(server.ok("notepad_read", json!({}))["content"], "");
}

#[test]
fn old_working_memory_is_left_out_and_then_moved_but_undated_text_stays() {
    let scratch = Scratch::new();
    let typed = "## Working Memory\nundated\n\n### 2020-01-02 10:00\nancient\n\n### 03/04/2020\nambiguous\n";
    scratch.write("notepad.md", typed);
    let mut server = scratch.serve();
    let read = server.ok("notepad_read", json!({}));
    assert_eq!(read["expired"], 1);
    assert!(
        !text(&read["content"]).contains("ancient") && text(&read["content"]).contains("ambiguous")
    );
    assert!(text(&read["warnings"][0]).starts_with(".agi-mcp/notepad.md:7: "));
    assert_eq!(scratch.read("notepad.md"), typed);
    assert_eq!(
        server.ok("notepad_stats", json!({}))["oldestEntry"],
        "2020-01-02T10:00:00Z"
    );

    server.ok("notepad_write_manual", json!({"content": "new"}));
    assert!(
        scratch
            .read("notepad.md")
            .starts_with("## Working Memory\nundated\n\n### 03/04/2020\nambiguous\n")
    );
    assert_eq!(
        server.ok("notepad_prune", json!({"daysOld": 0}))["remaining"],
        2
    );
    assert_eq!(
        scratch.run(&["history", "--json"]).json()["entries"][0]["text"],
        "ancient"
    );
}

#[test]
fn local_working_memory_never_touches_the_shared_file() {
    let scratch = Scratch::repository();
    scratch.write("config.json", r#"{"workingMemory": "local"}"#);
    scratch.write(
        "notepad.md",
        "## Working Memory\nshared\n\n### 2020-01-01\nexpired\n",
    );
    scratch.commit("Store");
    let written = scratch.call("notepad_write_working", json!({"content": "mine"}));
    assert_eq!(written["file"], ".agi-mcp/local/notepad.md");
    let read = scratch.call("notepad_read", json!({"section": "working"}));
    assert!(text(&read["content"]).contains("shared") && text(&read["content"]).contains("mine"));
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn a_long_notepad_comes_in_pages_with_each_entry_once() {
    let scratch = Scratch::new();
    let entries = (0..300).map(|n| {
        format!(
            "### 2024-01-01 {:02}:{:02}\nentry-{n}- {}\n\n",
            n / 60,
            n % 60,
            "é\"".repeat(150)
        )
    });
    scratch.write(
        "notepad.md",
        format!(
            "## Priority Context\nfirst of all\n## MANUAL\n{}",
            entries.collect::<String>()
        ),
    );
    let mut server = scratch.serve();
    let mut pages = vec![server.ok("notepad_read", json!({}))];
    while let Some(cursor) = pages.last().unwrap().get("nextCursor").cloned() {
        server.ok("notepad_write_manual", json!({"content": "meanwhile"}));
        pages.push(server.ok("notepad_read", json!({"cursor": cursor})));
    }
    assert!(
        pages.len() > 3
            && pages
                .iter()
                .all(|page| page.to_string().chars().count() <= 40_000)
    );
    assert_eq!(pages[0]["truncated"], true);
    assert!(
        ["first of all", "entry-299-"]
            .iter()
            .all(|part| text(&pages[0]["content"]).contains(part))
    );
    let whole: String = pages.iter().map(|page| text(&page["content"])).collect();
    assert!((0..300).all(|n| whole.matches(&format!("entry-{n}-")).count() == 1));
    server.fails(
        "INVALID_PARAMS",
        "notepad_read",
        json!({"cursor": "nonsense"}),
    );
}

#[test]
fn instructions_carry_the_priority_context_wherever_it_stands_in_a_long_notepad() {
    let scratch = Scratch::new();
    let long = format!("## MANUAL\n{}", "A high priority, é\n".repeat(5_000));
    let first = format!("## Priority\nFirst\n{long}");
    let utf16 = format!("\u{FEFF}{first}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    // A notepad is skimmed in pieces of 16 KiB, and one of these has its heading across the cut.
    let at_the_cut = [16_374, 16_380, 16_384]
        .into_iter()
        .map(|length| format!("{}\nPriority\n---\nFirst\n{long}", "x".repeat(length)));
    let texts = [
        first.replace('\n', "\r"),
        first,
        format!("{long}\nPRIORITY\n---\nFirst\n"),
    ];
    for notepad in texts
        .into_iter()
        .chain(at_the_cut)
        .map(String::into_bytes)
        .chain([utf16])
    {
        scratch.write("notepad.md", notepad);
        assert!(text(&scratch.serve().greeting["instructions"]).ends_with(":\nFirst"));
    }
}

#[test]
fn instructions_say_when_a_notepad_was_too_long_to_look_through() {
    let scratch = Scratch::new();
    let long = format!("{}\n", "word ".repeat(200)).repeat(4_500);
    let priority = |notepad: String| {
        scratch.write("notepad.md", notepad);
        let greeting = scratch.serve().greeting.take();
        text(&greeting["instructions"])
            .rsplit_once("project:\n")
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(
        priority(format!("## Priority\nFirst\n## MANUAL\n{long}")),
        "First\n(.agi-mcp/notepad.md is very long, and may have more of it further down.)"
    );
    assert_eq!(
        priority(format!("## MANUAL\n{long}## Priority\nFirst\n")),
        "First"
    );
}

#[test]
fn own_sections_and_subheadings_outlive_expiry_and_replacement() {
    let scratch = Scratch::new();
    let release = "## Release steps\n\nTag, then publish.\n";
    let manual = "## MANUAL\n\n### Triage\nHow we sort bugs.\n\n#### Priority\nCrashes first.\n";
    scratch.write(
        "notepad.md",
        format!(
            "## Priority Context\n\nUse npm\n\n## Working Memory\n\n\
             ### 2020-01-01 10:00\nOld scratch\n\n{release}\n{manual}"
        ),
    );
    let mut server = scratch.serve();
    assert!(text(&server.greeting["instructions"]).ends_with("Use npm"));
    let read = server.ok("notepad_read", json!({}));
    assert!(text(&read["content"]).contains(release));

    let id = server.ok("notepad_write_priority", json!({"content": "Use pnpm"}))["id"].take();
    assert_eq!(
        scratch.read("notepad.md"),
        format!(
            "## Priority Context\n\nUse pnpm\n<!-- id: {id} -->\n\n\
             ## Working Memory\n\n{release}\n{manual}"
        )
    );
}

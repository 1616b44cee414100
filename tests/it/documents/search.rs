//! What a search finds in documents.

use std::fs;

use serde_json::json;

use super::{files_found, hits, tracking};
use crate::support::{Scratch, column, eventually, files_below, text, write_file};

const GUIDE: &str = "---\ntags: [ops]\n---\n# Guide\n\nIntro.\n\n## Testing\n\nRun the herons.\n\n\
                     ```sh\n# no heading\nmake herons\n```\n\nDeploying\n---\n\nShip the otters.\n";

#[test]
fn a_section_is_a_hit_and_the_project_gains_nothing() {
    for guide in [
        GUIDE.into(),
        format!("\u{feff}{GUIDE}").replace('\n', "\r\n"),
    ] {
        let project = tracking(&[("docs/guide.md", &guide)]);
        let before = files_below(&project.root);
        let found = hits(&project, "herons");
        assert_eq!(column(&found, "line"), [8]);
        assert_eq!(found[0]["kind"], "doc");
        assert_eq!(found[0]["file"], "docs/guide.md");
        assert_eq!(found[0]["subject"], "Guide > Testing");
        assert_eq!(
            found[0]["text"],
            "## Testing\n\nRun the herons.\n\n```sh\n# no heading\nmake herons\n```"
        );
        assert_eq!(column(&hits(&project, "otters"), "line"), [17]);
        assert_eq!(hits(&project.with_empty_cache(), "herons"), found);
        assert_eq!(files_below(&project.root), before);
        assert!(!project.root.join(".agi-mcp").exists());
    }
}

#[test]
fn a_server_follows_edits_and_what_git_tracks() {
    let project = tracking(&[("docs/guide.md", GUIDE)]);
    let mut server = project.serve();
    let mut search = |words| server.ok("search_memory", json!({"query": words}))["results"].take();
    let id = search("herons")[0]["id"].take();
    let guide = project.root.join("docs/guide.md");
    write_file(&guide, GUIDE.replace("herons", "badgers"));
    write_file(&project.root.join("docs/new.md"), "Walruses sleep.");
    assert_eq!(search("herons"), json!([]));
    assert_eq!(column(&search("badgers"), "id"), [id]);
    assert_eq!(search("walruses"), json!([]));
    project.git(&["add", "docs/new.md"]).ok();
    assert_eq!(column(&search("walruses"), "file"), ["docs/new.md"]);
    fs::remove_file(guide).unwrap();
    project.git(&["rm", "-q", "--cached", "docs/new.md"]).ok();
    assert_eq!(search("badgers walruses"), json!([]));
}

#[test]
fn having_no_documents_is_cached_until_git_tracks_one() {
    let project = tracking(&[(".agi-mcp/memories/otters.md", "Otters swim.")]);
    // The list is not kept while git's index is too new to tell from its next version.
    eventually("the empty list is cached", || {
        assert_eq!(hits(&project, "herons"), json!([]));
        let mut cached = files_below(&project.cache).into_keys();
        cached.any(|path| path.extension() == Some("tracked".as_ref()))
    });
    write_file(&project.root.join("README.md"), "Herons wade.");
    project.git(&["add", "README.md"]).ok();
    assert_eq!(files_found(&project, "herons"), ["README.md"]);
}

#[test]
fn every_form_of_git_index_is_read_also_from_a_subfolder() {
    let project = tracking(&[("README.md", "Herons"), ("api/docs/a.md", "Herons")]);
    let inner = project.beside("project/api");
    inner.write("notepad.md", "");
    for option in ["--index-version=4", "--split-index"] {
        project.git(&["update-index", option]).ok();
        let found = files_found(&project, "herons");
        assert_eq!(found, ["README.md", "api/docs/a.md"]);
        assert_eq!(files_found(&inner, "herons"), ["docs/a.md"]);
    }
    let no_repository = Scratch::new();
    write_file(&no_repository.root.join("README.md"), "Herons");
    assert_eq!(hits(&no_repository, "herons"), json!([]));
}

#[test]
fn the_config_replaces_the_default_choice() {
    let defaults = [
        ".cursor/rules/a.mdc",
        "AGENTS.md",
        "CONTRIBUTING.md",
        "adr/0001-a.md",
        "docs/a/b.md",
        "web/readme.md",
    ];
    let others = [
        ".agi-mcp/README.md",
        "CHANGELOG.md",
        "docs/a.txt",
        "vendor/x/README.md",
        "wiki/a.md",
        "wiki/old/b.md",
    ];
    let paths = defaults.iter().chain(&others);
    let project = tracking(&paths.map(|path| (*path, "Herons")).collect::<Vec<_>>());
    assert_eq!(files_found(&project, "herons"), defaults);
    for (docs, expected) in [
        (json!([]), &[][..]),
        (json!(["wiki/", "!wiki/old"]), &["wiki/a.md"]),
        (
            json!(["./CHANGELOG.md", "docs/**"]),
            &["CHANGELOG.md", "docs/a/b.md"],
        ),
        (json!(["!web"]), &defaults[..5]),
        (json!([".agi-mcp/*.md"]), &[]),
    ] {
        project.write("config.json", json!({"docs": docs}).to_string());
        assert_eq!(files_found(&project, "herons"), expected, "{docs}");
    }
    for docs in [json!(["../other"]), json!(["docs/*.{md"]), json!(true)] {
        project.write("config.json", json!({"docs": docs}).to_string());
        let ran = project.run(&["search", "herons"]);
        assert!(ran.stderr.contains("`docs` is wrong"), "{ran:?}");
    }
}

#[test]
fn documents_have_a_third_of_the_places_while_an_entry_matches() {
    let project = tracking(&[("README.md", &"# Herons\n\nHerons, herons.\n\n".repeat(20))]);
    let counts = |arguments| {
        let kinds = column(&project.call("search_memory", arguments)["results"], "kind");
        let docs = kinds.iter().filter(|kind| *kind == "doc").count();
        (docs, kinds.len() - docs)
    };
    assert_eq!(counts(json!({"query": "herons"})), (10, 0));
    for number in 0..12 {
        let text = format!("Pond {number} has many kinds of birds, and also herons");
        project.write(&format!("memories/{number}.md"), text);
    }
    assert_eq!(counts(json!({"query": "herons"})), (3, 7));
    assert_eq!(counts(json!({"query": "\"herons\"", "limit": 6})), (2, 4));
    assert_eq!(counts(json!({"query": "herons", "limit": 2})), (0, 2));
    assert_eq!(
        counts(json!({"query": "herons", "kinds": ["doc"]})),
        (10, 0)
    );
    assert_eq!(
        counts(json!({"query": "herons", "kinds": ["memory"]})),
        (0, 10)
    );
}

#[test]
fn a_long_section_or_memory_comes_as_an_excerpt_around_the_match() {
    let filler = "Nothing else of note happened today. ".repeat(80);
    let long = format!("# Log\n\n{filler}\n\nThe exporter drops rows. {filler}");
    let project = tracking(&[("docs/log.md", &long)]);
    project.call("remember", json!({"text": long.replace("rows", "cells")}));
    let found = hits(&project, "exporter");
    assert_eq!(found.as_array().unwrap().len(), 2);
    for hit in found.as_array().unwrap() {
        let excerpt = text(&hit["text"]);
        assert!(excerpt.starts_with("… The exporter drops"), "{excerpt}");
        assert!(excerpt.chars().count() <= 600);
        let whole = project.call("search_memory", json!({"ids": [hit["id"]]}));
        let whole_text = text(&whole["results"][0]["text"]);
        assert_eq!(whole_text.replace("cells", "rows"), long.trim());
        assert_eq!(hit["wholeChars"], whole_text.len());
        assert!(whole["warnings"].is_null(), "{whole}");
        let shown = project.run(&["show", &hit["id"].to_string()]).ok();
        assert!(shown.contains("# Log") && shown.contains("The exporter"));
    }
}

#[test]
fn a_decision_that_was_superseded_or_rejected_is_inactive() {
    let project = tracking(&[
        (
            "docs/adr/1.md",
            "# MySQL\n\n## Status\n\nSuperseded by [4](4.md)\n\n## Why\n\nHerons",
        ),
        (
            "docs/adr/2.md",
            "---\nstatus: rejected\n---\n# Oracle\n\nHerons",
        ),
        (
            "docs/adr/3.md",
            "# Mongo\n\n> **Status: deprecated**\n\nHerons",
        ),
        (
            "docs/adr/4.md",
            "# Postgres\n\n- Status: accepted\n\n## Option B\n\nStatus: rejected. Herons",
        ),
        (
            "docs/old-api.md",
            "# The old API\n\nStatus: deprecated\n\nHerons",
        ),
    ]);
    let live = files_found(&project, "herons");
    assert_eq!(live, ["docs/adr/4.md", "docs/old-api.md"]);
    let all = json!({"query": "herons", "include_inactive": true});
    let mut statuses = column(&project.call("search_memory", all)["results"], "status");
    statuses.sort_by_key(ToString::to_string);
    let expected = ["active", "active", "retracted", "retracted", "superseded"];
    assert_eq!(statuses, expected);
}

#[test]
fn a_document_is_never_written_exported_or_listed_unasked() {
    let project = tracking(&[("docs/guide.md", GUIDE)]);
    project.call("remember", json!({"text": "Use pnpm"}));
    let id = hits(&project, "herons")[0]["id"].take();
    let number = id.to_string();
    let update = json!({"id": id, "text": "New"}).to_string();
    let replace = json!({"replaces": id, "text": "New"}).to_string();
    for args in [
        &["forget", &number][..],
        &["edit", &number],
        &["tag", &number, "birds"],
        &["call", "update_memory", &update],
        &["call", "remember", &replace],
    ] {
        let ran = project.run(args);
        assert_ne!(ran.code, 0);
        assert!(
            format!("{ran:?}").contains("edit docs/guide.md:8"),
            "{ran:?}"
        );
    }
    for args in [
        &["list", "--all"][..],
        &["export"],
        &["search", "*"],
        &["brief", "Run the herons and ship the otters"],
        &["why", "Run the herons and ship the otters"],
    ] {
        assert!(!project.run(args).ok().contains("make herons"), "{args:?}");
    }
    assert_eq!(project.run(&["list", "-k", "doc"]).ok().lines().count(), 3);
    write_file(
        &project.root.join("in.jsonl"),
        r#"{"kind":"doc","text":"A"}"#,
    );
    assert_eq!(project.run(&["import", "in.jsonl"]).code, 1);
    assert_eq!(project.git(&["status", "--short", "docs"]).ok(), "");
}

#[test]
fn one_that_was_imported_comes_once_until_it_says_something_new() {
    let project = tracking(&[("docs/guide.md", GUIDE)]);
    project.run(&["import", "docs"]).ok();
    assert_eq!(column(&hits(&project, "herons otters"), "kind"), ["memory"]);
    let changed = GUIDE.replace("Ship the", "Never ship the");
    write_file(&project.root.join("docs/guide.md"), changed);
    assert_eq!(files_found(&project, "herons otters").len(), 2);
}

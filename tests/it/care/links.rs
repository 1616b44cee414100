//! `[[links]]`, both ways.

use serde_json::json;

use super::{ids, listed, remember, show};
use crate::support::{Scratch, column, text};

#[test]
fn ids_file_names_and_topics_follow_replacements() {
    let project = Scratch::new();
    project.write(
        "memories/ops/Deploy Steps.md",
        "---\nid: 7\ntopic: how we ship\n---\nBy hand\n",
    );
    let sources = ["[[7]]", "[[deploy-steps.md|this]]", "[[How_We_Ship]]"]
        .map(|link| remember(&project, &format!("See {link}"), &[]));
    remember(&project, "Not `[[7]]`", &[]);
    assert_eq!(
        show(&project, "7")["backlinks"].as_array().unwrap().len(),
        3
    );

    let second = remember(&project, "By script", &["--replaces", "7"]);
    let third = remember(&project, "By CI", &["--replaces", &second]);
    for source in &sources {
        assert_eq!(
            ids(&show(&project, source)["links"][0]["targets"]),
            [third.as_str()]
        );
    }
    let mut backlinks = ids(&show(&project, &third)["backlinks"]);
    backlinks.sort_by_key(|id| sources.iter().position(|source| source == id));
    assert_eq!(backlinks, sources);

    std::fs::remove_file(project.place("memories/ops/Deploy Steps.md")).unwrap();
    let found = project.call("search_memory", json!({"ids": [sources[0]]}));
    assert_eq!(found["results"][0]["links"][0].to_string(), third);
}

#[test]
fn a_dead_link_says_why() {
    let project = Scratch::new();
    let wrong = remember(&project, "Pigs fly", &[]);
    project.run(&["forget", &wrong]).ok();
    remember(&project, "Port 5544", &["--private", "--topic", "staging"]);
    project.write("memories/a.md", "---\nid: 7\nreplaces: [8]\n---\nA\n");
    project.write("memories/b.md", "---\nid: 8\nreplaces: [7]\n---\nB\n");
    let links = format!("[[nothing]] [[{wrong}]] [[staging]] [[7]]");
    let reply = project.call("remember", json!({"text": links}));
    assert!(text(&reply["warnings"][0]).starts_with("[[staging]]"));
    assert_eq!(
        column(&show(&project, &reply["id"].to_string())["links"], "dead"),
        ["missing", "inactive", "out_of_scope", "inactive"]
    );
    remember(&project, &format!("See [[{}]]", reply["id"]), &[]);
    assert_eq!(
        listed(&project, &["--dead-links"]),
        [reply["id"].to_string()]
    );
}

#[test]
fn a_topic_means_the_nearest_scope_that_every_reader_has() {
    let project = Scratch::new();
    for flags in [&[][..], &["--private"], &["--user"]] {
        let target = remember(&project, "Tabs", &[flags, &["--topic", "style"]].concat());
        let source = remember(&project, "See [[style]]", flags);
        assert_eq!(
            ids(&show(&project, &source)["links"][0]["targets"]),
            [target.as_str()]
        );
        assert_eq!(ids(&show(&project, &target)["backlinks"]), [source]);
    }
}

#[test]
fn review_lists_a_dead_link_until_it_is_mended() {
    let project = Scratch::new();
    let id = remember(&project, "The ports are in [[ports]]", &[]);
    remember(&project, "The ports are in [[ports]]", &["--private"]);
    let review = || project.run(&["review", "--json"]).json()["items"].take();
    let items = review();
    assert_eq!(column(&items, "kind"), ["deadLink"; 2]);
    assert_eq!([&items[0]["link"], &items[0]["dead"]], ["ports", "missing"]);
    assert_eq!(ids(&items[0]["entries"]), [id]);
    assert_eq!(items[1]["entries"][0]["scope"], "private");

    project.write("memories/ports.md", "Staging listens on 5544");
    assert_eq!(review(), json!([]));
}

//! What `check` says of replacements, long entries and crowded topics.

use serde_json::json;

use crate::check::findings;
use crate::support::{Scratch, write_file};

#[test]
fn a_replaced_memory_that_lost_its_id_is_reported_until_it_gets_it_back() {
    let project = Scratch::new();
    project.write("memories/old.md", "The port is 1111");
    let id = project.call("search_memory", json!({"query": "port"}))["results"][0]["id"].take();
    project.write("memories/new.md", format!("---\nreplaces: {id}\n---\n2222"));
    assert_eq!(findings(&project), [""; 0]);

    project.write("memories/old.md", "The port is now 1111");
    assert_eq!(findings(&project), ["warning replaces memories/new.md:1"]);
    let said = project.run(&["check"]).ok();
    assert!(said.contains(&format!("replaces {id},")) && said.contains("reworded or renamed"));

    project.write("memories/old.md", format!("---\nid: {id}\n---\nReworded"));
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn replacing_a_users_own_memory_is_the_same_finding_on_every_machine() {
    let project = Scratch::new();
    project.write("memories/a.md", "---\nid: 2\nreplaces: 1\n---\nOurs");
    let elsewhere = project.run(&["check", "--strict"]);
    assert_eq!(elsewhere.code, 1);
    write_file(
        &project.home.join(".agi-mcp/memories/a.md"),
        "---\nid: 1\n---\nMine",
    );
    assert_eq!(project.run(&["check", "--strict"]), elsewhere);
}

#[test]
fn a_broken_target_is_not_called_missing_and_another_kind_is_named() {
    let project = Scratch::new();
    project.write("memories/a.md", "---\nid: 31\n<<<<<<< HEAD\n");
    project.write("memories/b.md", "---\nreplaces: 31\n---\nNewer");
    project.write("goals/a.md", "---\nid: 32\n---\nShip");
    project.write("memories/c.md", "---\nreplaces: 32\n---\nShipped");
    let expected = [
        "error conflict memories/a.md:3",
        "warning replaces memories/c.md:1",
    ];
    assert_eq!(findings(&project), expected);
    assert!(project.run(&["check"]).stdout.contains("replaces goal 32"));
}

#[test]
fn a_live_entry_that_is_longer_than_the_projects_briefing_warns() {
    let project = Scratch::new();
    let long = "é".repeat(6_001);
    project.write("memories/at-limit.md", "é".repeat(6_000));
    project.write("memories/long.md", &long);
    project.write(
        "memories/gone.md",
        format!("---\nstatus: retracted\n---\n{long}"),
    );
    project.write("notepad.md", format!("## MANUAL\n{long}"));
    let expected = [
        "warning entry-length memories/long.md:1",
        "warning entry-length notepad.md:2",
    ];
    assert_eq!(findings(&project), expected);

    let roomy = r#"{"briefingChars": 20000}"#;
    write_file(&project.home.join(".agi-mcp/config.json"), roomy);
    assert_eq!(findings(&project), expected);
    project.write("config.json", roomy);
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn a_topic_that_many_share_is_one_short_finding() {
    let project = Scratch::new();
    for number in 1_000..2_000 {
        let note = format!("---\ntopic: Meetings\n---\nMinutes {number}");
        project.write(&format!("memories/{number}.md"), note);
    }
    for name in ["a", "b"] {
        project.write(
            &format!("memories/{name}.md"),
            format!("---\ntopic: db\n---\n{name}"),
        );
        project.write(
            &format!("memories/same-{name}.md"),
            "---\ntopic: os\n---\nLinux",
        );
    }
    let expected = [
        "warning dispute memories/1000.md:1",
        "warning dispute memories/a.md:1",
    ];
    assert_eq!(findings(&project), expected);
    let said = project.run(&["check"]).ok();
    assert!(
        said.contains("1000 live memories have the topic `Meetings`") && said.len() < 600,
        "{said}"
    );
}

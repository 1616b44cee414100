use serde_json::json;

use crate::support::{Scratch, text, write_file};

#[test]
fn a_lone_value_counts_as_a_list_of_one() {
    for modes in ["review", "triage, review"] {
        let scratch = Scratch::new();
        scratch.write("config.json", json!({"modes": modes}).to_string());
        let mut server = scratch.serve();
        let reply = server.ok("state_write", json!({"mode": "review", "active": true}));
        assert!(reply["warnings"].is_null(), "{reply}");
        server.ok("notepad_write_working", json!({"content": "x"}));
    }
}

#[test]
fn a_wrong_value_stops_only_the_calls_that_depend_on_it() {
    let scratch = Scratch::new();
    scratch.write(
        "config.json",
        r#"{"modes": 3, "briefingChars": "many", "workingMemory": "local"}"#,
    );
    let mut server = scratch.serve();
    let reply = server.ok("notepad_write_working", json!({"content": "Private"}));
    assert_eq!(reply["file"], ".agi-mcp/local/notepad.md");
    assert_eq!(reply["warnings"].as_array().unwrap().len(), 2);

    // A guess here could publish a private note.
    scratch.write("config.json", r#"{"workingMemory": "private"}"#);
    let note = json!({"content": "x"});
    server.fails("FILE_INVALID", "notepad_write_working", note);

    scratch.write("config.json", r#"{"workingMemoryDays": "a year"}"#);
    scratch.write("notepad.md", "## Working Memory\n### 2020-01-01\nOld\n");
    server.ok("notepad_write_working", json!({"content": "New"}));
    assert!(scratch.read("notepad.md").contains("Old"));
    server.fails("FILE_INVALID", "notepad_prune", json!({}));
}

#[test]
fn a_wrong_value_is_told_what_it_must_be() {
    let scratch = Scratch::new();
    let config = scratch.home.join(".agi-mcp/config.json");
    for (key, value, expected) in [
        ("briefingChars", json!(-1), "a whole number of characters"),
        ("briefingChars", json!(0.5), "a whole number of characters"),
        ("workingMemoryDays", json!(true), "a number of days"),
        ("workingMemoryDays", json!(0), "a number of days"),
        ("workingMemory", json!([]), r#""shared" or "local""#),
        ("nudges", json!("never"), "true or false"),
        ("modes", json!([1]), "a list of names"),
        ("allowedSecrets", json!({}), "a list of texts"),
        ("worker", json!("acp"), r#"{"type": "host"}"#),
    ] {
        write_file(&config, json!({key: value}).to_string());
        let reply = scratch.call("notepad_stats", json!({}));
        let message = format!("`{key}` is wrong: it must be {expected}");
        assert!(text(&reply["warnings"][0]).contains(&message), "{reply}");
    }
}

#[cfg(unix)]
#[test]
fn only_the_users_own_config_may_be_a_link() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    let dotfile = scratch.home.join("dotfiles/agi.json");
    write_file(&dotfile, r#"{"workingMemory": "local"}"#);
    std::fs::create_dir(scratch.home.join(".agi-mcp")).unwrap();
    let link = scratch.home.join(".agi-mcp/config.json");
    symlink("../dotfiles/agi.json", &link).unwrap();
    let mut server = scratch.serve();
    let note = json!({"content": "x"});
    let reply = server.ok("notepad_write_working", note.clone());
    assert_eq!(reply["file"], ".agi-mcp/local/notepad.md");

    symlink(&dotfile, scratch.place("config.json")).unwrap();
    let error = server.fails("FILE_INVALID", "notepad_write_working", note.clone());
    assert!(text(&error["message"]).contains("not followed"));

    std::fs::remove_file(&dotfile).unwrap();
    let error = server.fails("FILE_INVALID", "notepad_write_working", note);
    assert!(text(&error["message"]).contains("leads to no file"));
}

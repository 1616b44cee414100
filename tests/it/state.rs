use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Scratch, column, text};

#[test]
fn a_state_is_flat_and_is_replaced_unless_merged() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    assert!(server.ok("state_read", json!({"mode": "ralph"}))["state"].is_null());
    let own = json!({"iteration": 9, "queue": [1, 2]});
    server.ok(
        "state_write",
        json!({"mode": "ralph", "active": true, "iteration": 3, "state": own}),
    );
    server.ok(
        "state_write",
        json!({"mode": "Ralph", "current_phase": "fix", "state": {"queue": [2]}, "merge": true}),
    );
    let expected = json!({"active": true, "iteration": 3, "queue": [2], "current_phase": "fix"});
    assert_eq!(
        server.ok("state_read", json!({"mode": "ralph"}))["state"],
        expected
    );
    server.ok("state_write", json!({"mode": "ralph", "active": false}));
    assert_eq!(
        server.ok("state_read", json!({"mode": "ralph"}))["state"],
        json!({"active": false})
    );
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
    for was_there in [true, false] {
        assert_eq!(
            server.ok("state_clear", json!({"mode": "ralph"}))["removed"],
            was_there
        );
    }
}

#[test]
fn active_modes_are_listed_by_session_and_go_stale() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.ok("state_write", json!({"mode": "swarm", "active": true}));
    server.ok(
        "state_write",
        json!({"mode": "swarm", "active": true, "session_id": "s-1"}),
    );
    server.ok("state_write", json!({"mode": "ecomode", "active": false}));
    let file = std::fs::File::options()
        .write(true)
        .open(scratch.place("state/swarm-state.json"))
        .unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(25 * 3_600))
        .unwrap();
    drop(file);

    let active = server.ok("state_list_active", json!({}))["modes"].take();
    assert_eq!(column(&active, "sessionId"), [json!("s-1"), json!(null)]);
    assert_eq!(column(&active, "stale"), [false, true]);
    assert_eq!(
        column(
            &server.ok("state_list_active", json!({"session_id": "s-1"}))["modes"],
            "mode"
        ),
        ["swarm"]
    );
    server.ok("state_write", json!({"mode": "swarm", "active": true}));
    assert_eq!(
        column(&server.ok("state_list_active", json!({}))["modes"], "stale"),
        [false, false]
    );

    assert_eq!(
        column(&server.ok("state_get_status", json!({}))["modes"], "mode").len(),
        10
    );
    let status = server.ok("state_get_status", json!({"mode": "ecomode"}));
    assert_eq!(
        column(&status["modes"], "state"),
        [json!({"active": false})]
    );
}

#[test]
fn modes_come_from_the_config_and_names_never_become_paths() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let unknown = server.fails("INVALID_PARAMS", "state_write", json!({"mode": "review"}));
    assert!(text(&unknown["message"]).contains("autopilot"));
    server.fails("INVALID_PARAMS", "state_write", json!({"mode": "../../x"}));
    server.fails(
        "INVALID_PARAMS",
        "state_write",
        json!({"mode": "ralph", "session_id": "../x"}),
    );
    assert!(!scratch.place("").exists());
    scratch.write("config.json", r#"{"modes": ["review"]}"#);
    server.ok("state_write", json!({"mode": "review"}));
    scratch.write("config.json", r#"{"modes": ["../../x"]}"#);
    server.fails("FILE_INVALID", "state_write", json!({"mode": "../../x"}));
    assert!(server.ok("state_write", json!({"mode": "ralph"}))["warnings"].is_array());
}

#[test]
fn clearing_names_where_the_mode_is_still_active() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    for (mode, session, active) in [
        ("ralph", "one", true),
        ("ralph", "two", true),
        ("ralph", "done", false),
        ("swarm", "three", true),
    ] {
        let state = json!({"mode": mode, "session_id": session, "active": active});
        server.ok("state_write", state);
    }
    for session in [json!(null), json!("mistyped")] {
        let reply = server.ok(
            "state_clear",
            json!({"mode": "ralph", "session_id": session}),
        );
        let expected = ["one", "two"].map(|session| {
            format!("ralph is still active in session {session}. Give that session_id to clear it.")
        });
        assert_eq!(reply["warnings"], json!(expected));
    }
    let reply = server.ok("state_clear", json!({"mode": "ralph", "session_id": "one"}));
    assert!(reply["warnings"].is_null(), "{reply}");

    server.ok("state_write", json!({"mode": "ralph", "active": true}));
    let reply = server.ok("state_clear", json!({"mode": "ralph", "session_id": "two"}));
    let warning = reply["warnings"][0].as_str().unwrap();
    assert!(warning.contains("still active with no session"));
}

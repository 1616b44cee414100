//! Who gets an answer, and what cannot change anything.

use serde_json::json;

use super::client::ReviewPage;
use crate::support::{Scratch, files_below};
use crate::unasked::agent::{project, remember};

const SCREENS: [&str; 5] = ["", "browse", "notepad", "activity", "work"];

#[test]
fn the_token_is_exchanged_for_a_cookie_that_other_ports_never_see() {
    let project = project();
    let page = ReviewPage::start(&project);
    let exchange = page.request("GET", &format!("?token={}", page.token), &page.host(), "");
    assert_eq!(
        (exchange.status, exchange.header("location")),
        (303, &*page.folder)
    );
    let expected = format!(
        "{}; Path={}; HttpOnly; SameSite=Strict",
        page.cookie, page.folder
    );
    assert_eq!(exchange.header("set-cookie"), expected);
    assert!(!page.cookie.contains(&page.token));

    let other = ReviewPage::start(&project);
    assert_ne!(other.folder, page.folder);
    let with_others_cookie = format!("{}Cookie: {}\r\n", page.host(), other.cookie);
    for (path, headers) in [
        ("notepad", &page.host()),
        ("changes", &page.host()),
        (&format!("?token={}", other.token), &page.host()),
        ("notepad", &with_others_cookie),
    ] {
        let refused = page.request("GET", path, headers, "");
        assert_eq!(refused.status, 401, "{path}");
        refused.lacks(&["Fridays", &page.folder]);
    }
    let among_others = format!(
        "{}Cookie: a=é; {}; {}\r\n",
        page.host(),
        other.cookie,
        page.cookie
    );
    page.request("GET", "notepad", &among_others, "")
        .has(&["Fridays"]);
}

#[test]
fn a_foreign_host_or_origin_is_refused_and_a_get_changes_nothing() {
    let project = project();
    let page = ReviewPage::start(&project);
    let before = files_below(&project.place(""));
    let cookie = format!("Cookie: {}\r\n", page.cookie);
    let own = page.host() + &cookie;
    let foreign = format!("Host: notes.example\r\n{cookie}");
    assert_eq!(page.request("GET", "", &foreign, "").status, 403);
    for origin in [
        "",
        "Origin: null\r\n",
        "Origin: http://127.0.0.1:1\r\n",
        "Origin: http://notes.example\r\n",
    ] {
        let refused = page.request("POST", "do/remember", &format!("{own}{origin}"), "text=a");
        assert_eq!(refused.status, 403, "{origin}");
    }
    assert_eq!(page.get("do/remember?text=a").status, 404);
    assert_eq!(page.request("PUT", "do/remember", &own, "").status, 405);
    for screen in SCREENS {
        page.get(screen).ok();
    }
    assert_eq!(files_below(&project.place("")), before);
}

#[test]
fn every_answer_has_the_strict_policy() {
    let project = project();
    let page = ReviewPage::start(&project);
    let locked = page.request("GET", "", &page.host(), "");
    for served in [
        page.get(""),
        page.get("assets/main.js").ok(),
        page.get("none"),
        locked,
    ] {
        let policy = served.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        assert_eq!(served.header("referrer-policy"), "same-origin");
    }
}

#[test]
fn read_only_hides_and_refuses_writes() {
    let project = project();
    let id = remember(
        &project,
        "Use pnpm",
        json!({"commands": ["npm install"], "guard": "always"}),
    );
    project.call("set_goal", json!({"goal": "Ship it"}));
    let before = files_below(&project.place(""));
    for arguments in [
        ["ui", "--no-open", "--read-only"],
        ["--read-only", "ui", "--no-open"],
    ] {
        let page = ReviewPage::with_arguments(&project, &arguments);
        for screen in SCREENS.into_iter().chain([&*format!("entry?id={id}")]) {
            page.get(screen)
                .ok()
                .lacks(&["method=\"post\"", "href=\"new\""]);
        }
        assert_eq!(page.get("new").status, 403);
        let refused = page.post("do/forget", &[("id", &id.to_string())]);
        assert_eq!(refused.has(&["--read-only"]).status, 403);
    }
    assert_eq!(files_below(&project.place("")), before);
}

#[test]
fn a_port_in_use_is_named() {
    let project = project();
    let page = ReviewPage::start(&project);
    let (_, port) = page.address.split_once(':').unwrap();
    let ran = project.run(&["ui", "--no-open", "--port", port]);
    assert_eq!((ran.code, &*ran.stdout), (1, ""));
    assert!(
        ran.stderr
            .contains(&format!("Port {port} is already in use")),
        "{ran:?}"
    );
}

#[test]
fn a_project_with_no_store_is_told_what_to_do_and_gains_none() {
    let project = Scratch::new();
    let page = ReviewPage::start(&project);
    for screen in SCREENS {
        page.get(screen).ok().lacks(&["id=\"warnings\""]);
    }
    page.get("")
        .has(&["Nothing is remembered yet", "agi-mcp init"]);
    assert!(!project.place("").exists());
}

#[test]
fn bad_input_gets_a_reason() {
    let project = project();
    let page = ReviewPage::start(&project);
    for (path, status, reason) in [
        ("entry?id=7", 404, "No entry has the id 7"),
        ("entry?id=x", 422, "a positive whole number"),
        ("browse?page=0", 422, "page"),
        ("browse?kind=x", 422, "memory"),
        ("browse?q=a&page=51", 422, "at most 50 pages"),
        ("browse?page=4000000000", 200, "past the end"),
        ("assets/../Cargo.toml", 404, "no such page"),
    ] {
        assert_eq!(page.get(path).has(&[reason]).status, status, "{path}");
    }
    page.post("do/forget", &[]).has(&["Select some entries"]);
    page.post("do/remember", &[("text", " ")])
        .has(&["cannot be empty"]);
    page.post("do/remember", &[("text", &"a".repeat(32_001))])
        .has(&["32000 characters"]);
}

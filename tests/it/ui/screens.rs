//! What Entry, Activity and Work show, and hearing of changes.

use serde_json::json;

use super::client::ReviewPage;
use crate::support::{eventually, write_file};
use crate::unasked::agent::{Agent, Program, project, remember};

#[test]
fn an_entry_has_its_code_links_and_past() {
    let project = project();
    let old = remember(&project, "The port was 80", json!({"topic": "port"}));
    let other = remember(&project, "Hosts are local", json!({}));
    let text = format!("The port is **fixed**; see [[{other}]] and [[nowhere]].");
    let id = remember(
        &project,
        &text,
        json!({"topic": "port", "files": ["src/db.py"]}),
    );
    Agent::new(&project, Program::Claude).reads("src/db.py");
    let page = ReviewPage::start(&project);
    page.get(&format!("entry?id={id}")).has(&[
        "<strong>fixed</strong>",
        "PORT = 5432",
        &format!("href=\"entry?id={other}\""),
        "[[nowhere]]",
        "The port was 80",
        "1 time unasked",
    ]);
    page.get(&format!("entry?id={other}"))
        .has(&["Linked from", "The port is"]);
    page.get(&format!("entry?id={old}"))
        .has(&["Superseded", "Replaced by"]);
}

#[cfg(unix)]
#[test]
fn stored_text_stays_text_and_code_comes_only_from_the_project() {
    let project = project();
    let outside = project.home.join("outside.txt");
    std::fs::write(&outside, "not the project's").unwrap();
    std::os::unix::fs::symlink(&outside, project.root.join("link.txt")).unwrap();
    let files = json!([outside, "../home/outside.txt", "link.txt"]);
    let markup =
        "<img src=x> \u{202e} [a](javascript:a) ![b](https://example.com/b.png) </textarea><img>";
    let header = format!("id: 3\ntopic: '\"><img src=x>'\ntags: ['<img>']\nfiles: {files}");
    project.write("memories/a.md", format!("---\n{header}\n---\n{markup}\n"));
    let page = ReviewPage::start(&project);
    for screen in [
        "",
        "browse",
        "entry?id=3",
        "activity",
        "browse?q=%22%3E%3Cimg+src%3Dx%3E",
    ] {
        let served = page.get(screen).ok();
        served.lacks(&["not the project", "href=\"javascript", "\u{202e}"]);
        assert_eq!(
            served.body.matches("<img").count(),
            1,
            "only the logo: {}",
            served.body
        );
    }
}

#[test]
fn activity_has_each_conversation_and_answers_a_trial() {
    let project = project();
    remember(
        &project,
        "Use pnpm",
        json!({"commands": ["npm install"], "guard": "once"}),
    );
    remember(
        &project,
        "Start the database",
        json!({"errors": ["connection refused"]}),
    );
    let agent = Agent::new(&project, Program::Claude);
    agent.start("startup");
    agent.refusal(&agent.shell("npm install a")).unwrap();
    agent
        .in_session("second")
        .fails("make", "connection refused");
    let page = ReviewPage::start(&project);
    let activity = page.get("activity");
    activity.has(&[
        "Claude-1",
        "second",
        "1 refused",
        "1 told",
        "at the command <code>npm install",
        "Ship on Fridays",
    ]);
    activity.lacks(&["As a guard"]);
    page.get("activity?at=command&try=sudo+npm+install")
        .has(&["refuses the first try"]);
    page.get("activity?at=command&try=pnpm+install")
        .has(&["Nothing would be said"]);
}

#[test]
fn work_has_goals_runs_modes_and_graphs() {
    let project = project();
    project.call("set_goal", json!({"goal": "Halve the latency"}));
    let run = project.call(
        "execute_atlas_task",
        json!({"task_id": "a", "description": "Tune the pool"}),
    );
    let analysis = json!({"complexity": "simple", "requirements": ["No timeouts"]});
    project.call(
        "submit_step",
        json!({"run_id": run["runId"], "result": analysis}),
    );
    project.call(
        "state_write",
        json!({"mode": "ralph", "active": true, "current_phase": "checking"}),
    );
    let evidence = json!([{"hypothesis": "H1", "stance": "supports", "text": "It is full"}]);
    let parameters = json!({"hypotheses": ["The pool is small"], "evidence": evidence});
    project.call(
        "asr_got_query",
        json!({"query": "Why is checkout slow?", "parameters": parameters}),
    );
    let page = ReviewPage::start(&project);
    page.get("work").has(&[
        "Halve the latency",
        "1 of 5 steps",
        "No timeouts",
        "checking",
        "The pool is small",
        "edge supportive",
    ]);
    page.press("work", "Complete");
    page.get("work").has(&["Reopen"]);
}

#[test]
fn the_stamp_changes_with_each_store_and_with_the_log() {
    let project = project();
    remember(
        &project,
        "The port is fixed",
        json!({"files": ["src/db.py"]}),
    );
    let page = ReviewPage::start(&project);
    let changes: [&dyn Fn(); 4] = [
        &|| project.write("memories/typed.md", "Typed"),
        &|| drop(remember(&project, "Mine", json!({"scope": "private"}))),
        &|| drop(remember(&project, "Everywhere", json!({"scope": "user"}))),
        &|| drop(Agent::new(&project, Program::Claude).reads("src/db.py")),
    ];
    for change in changes {
        let before = page.get("changes").ok().body;
        change();
        eventually("the stamp changes", || page.get("changes").body != before);
    }
}

#[test]
fn documents_and_rules_are_found_and_only_read() {
    let project = project();
    write_file(
        &project.root.join("README.md"),
        "# Deploying\n\nRun the canary first.\n",
    );
    let rule = "---\nglobs: src/db.py\n---\nClose each cursor.\n";
    write_file(&project.root.join(".cursor/rules/db.mdc"), rule);
    project.commit("Documents");
    Agent::new(&project, Program::Claude).reads("src/db.py");
    let page = ReviewPage::start(&project);
    page.get("browse").lacks(&["canary"]);
    page.get("browse?q=canary")
        .has(&["Run the canary", "README.md:1", "disabled"]);
    let id = project.call("search_memory", json!({"query": "canary"}))["results"][0]["id"].take();
    let entry = page.get(&format!("entry?id={id}")).ok();
    entry.has(&["Run the canary"]).lacks(&["<form"]);
    page.get("activity")
        .has(&["1 told"])
        .lacks(&["no longer stored"]);
}

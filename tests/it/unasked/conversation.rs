//! What is said once in a conversation, and what again.

use serde_json::json;

use super::agent::{Agent, PROGRAMS, Program, project, remember};
use crate::support::{Scratch, traces_of};

const LESSON: &str = "Invoice totals are rounded half to even in the ledger exporter";
const TASK: &str = "The ledger exporter has rounded the invoice totals wrongly";

/// A store with more than a briefing holds, whose lesson is the oldest.
fn crowded() -> Scratch {
    let project = project();
    project.write("config.json", r#"{"briefingChars": 600}"#);
    project.write(
        "memories/lesson.md",
        format!("---\ntime: 2020-01-01\n---\n{LESSON}"),
    );
    for n in 0..40 {
        let text = format!("---\ntime: 2021-01-01\n---\nServer {n} needs a fix to its spare disk.");
        project.write(&format!("memories/{n}.md"), text);
    }
    project
}

#[test]
fn a_prompt_brings_what_bears_on_it_once_and_a_chore_nothing() {
    let project = crowded();
    for program in PROGRAMS
        .into_iter()
        .filter(|program| *program != Program::Cursor)
    {
        let agent = Agent::new(&project, program);
        let briefing = agent.start("startup");
        assert!(
            briefing.contains("Ship on Fridays") && !briefing.contains(LESSON),
            "{briefing}"
        );
        assert_eq!(agent.prompt("Fix the typo"), "", "{program:?}");
        assert!(agent.prompt(TASK).contains(LESSON), "{program:?}");
        assert_eq!(agent.prompt(&format!("{TASK} again")), "");
    }
}

#[test]
fn what_a_client_cannot_take_waits_for_an_event_that_can() {
    let agent = Agent::new(&crowded(), Program::Cursor);
    agent.start("startup");
    assert_eq!(agent.prompt(TASK), "");
    assert!(agent.runs("true").contains(LESSON));
}

#[test]
fn a_prompt_with_no_start_before_it_gets_the_briefing() {
    let agent = Agent::new(&crowded(), Program::Claude);
    let told = agent.prompt(TASK);
    assert!(told.contains("Ship on Fridays"), "{told}");
    assert_eq!(told.matches(LESSON).count(), 1, "{told}");
    assert_eq!(agent.prompt("Thanks"), "");
    let told = agent.in_session("other").prompt("Hello");
    assert!(told.contains("spare disk"), "{told}");
}

#[test]
fn what_was_briefed_comes_at_its_trigger_and_again_after_compaction() {
    let project = project();
    remember(&project, LESSON, json!({"files": ["src/db.py"]}));
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert!(agent.start("startup").contains(LESSON));
        assert_eq!(agent.prompt(TASK), "");
        assert!(agent.reads("src/db.py").contains(LESSON));
        assert!(
            agent.start("compact").contains("Ship on Fridays"),
            "{program:?}"
        );
        assert!(agent.reads("src/db.py").contains(LESSON), "{program:?}");
    }
}

#[test]
fn a_briefed_fix_comes_at_its_error_though_its_words_match_too() {
    let project = project();
    let error = "ModuleNotFoundError: No module named 'trio'";
    remember(
        &project,
        "Run scripts/install first",
        json!({"errors": [error]}),
    );
    for n in 0..5 {
        project.write(
            &format!("memories/{n}.md"),
            format!("Server {n} has a spare disk"),
        );
    }
    let agent = Agent::new(&project, Program::Claude);
    assert!(agent.start("startup").contains("scripts/install"));
    assert!(agent.fails("pytest", error).contains("scripts/install"));
}

#[test]
fn a_subagent_is_briefed_on_its_task_and_has_its_own_count() {
    let project = crowded();
    remember(&project, "Mind the pool", json!({"files": ["src/db.py"]}));
    for (program, tool, key) in [
        (Program::Claude, "Agent", "prompt"),
        (Program::Codex, "spawn_agent", "message"),
    ] {
        let main = Agent::new(&project, program);
        assert!(main.reads("src/db.py").contains("Mind the pool"));
        assert!(main.before(&(tool, json!({key: TASK}))).is_null());
        let subagent = Agent {
            subagent: Some("a1"),
            ..main
        };
        let told = subagent.told("SubagentStart", json!({}));
        assert!(
            told.contains("Ship on Fridays") && told.contains(LESSON),
            "{told}"
        );
        assert!(subagent.reads("src/db.py").contains("Mind the pool"));
    }
}

#[test]
fn two_installed_hooks_say_nothing_twice() {
    let agent = Agent::new(&crowded(), Program::Claude);
    let twice = |act: &dyn Fn() -> String| act() + &act();
    assert_eq!(
        twice(&|| agent.start("startup"))
            .matches("Ship on Fridays")
            .count(),
        1
    );
    let told = twice(&|| agent.prompt(&format!("No, always check this. {TASK}")));
    assert_eq!(told.matches(LESSON).count(), 1, "{told}");
    assert_eq!(told.matches("standing correction").count(), 1, "{told}");
}

#[test]
fn each_nudge_comes_at_most_twice_and_can_be_turned_off() {
    let project = project();
    let nudges = |agent: &Agent| {
        let mut told = String::new();
        for n in 0..3 {
            told += &agent.fails(&format!("make part{n}"), "error: no rule");
            told += &agent.runs(&format!("make part{n}"));
            told += &agent.prompt(&format!("No, always use tool number {n}"));
        }
        (
            told.matches("now passes").count(),
            told.matches("standing correction").count(),
        )
    };
    assert_eq!(nudges(&Agent::new(&project, Program::Claude)), (2, 2));
    assert_eq!(nudges(&Agent::new(&project, Program::Codex)), (2, 2));
    project.write("config.json", r#"{"nudges": false}"#);
    assert_eq!(nudges(&Agent::new(&project, Program::Gemini)), (0, 0));
}

#[test]
fn an_error_that_memory_covered_needs_no_nudge() {
    let project = project();
    remember(
        &project,
        "Start the database",
        json!({"errors": ["connection refused"]}),
    );
    let agent = Agent::new(&project, Program::Claude);
    agent.fails("make test", "psql: Connection refused");
    assert_eq!(agent.runs("make test"), "");
}

#[test]
fn the_log_is_outside_the_project_and_has_no_prompt_or_output() {
    let project = crowded();
    let id = remember(
        &project,
        "Start the database",
        json!({"errors": ["connection refused"]}),
    );
    project.commit("Add memory");
    let agent = Agent::new(&project, Program::Claude);
    agent.prompt(&format!("{TASK} for Zebulon"));
    agent.fails("make Zebulon", "Zebulon: connection refused");
    let users = project.home.join(".agi-mcp");
    assert_eq!(traces_of("Zebulon", &users), [""; 0]);
    assert!(
        traces_of(&id.to_string(), &users)
            .iter()
            .any(|path| path.ends_with("log.jsonl"))
    );
    assert_eq!(project.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn the_state_of_old_sessions_is_dropped() {
    let project = project();
    let agent = Agent::new(&project, Program::Claude);
    agent.runs("true");
    let [first] = &traces_of("sessions", &project.home.join(".agi-mcp"))[..] else {
        panic!("not one session");
    };
    let file = std::fs::File::options().write(true).open(first).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    agent.in_session("next").runs("true");
    assert!(!std::path::Path::new(first).exists());
}

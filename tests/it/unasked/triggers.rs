//! What fires at a tool call, in each client.

use serde_json::json;

use super::agent::{Agent, PROGRAMS, Program, project, remember};
use crate::support::write_file;

const LESSON: &str = "The pool must stay below ten";

#[test]
fn a_lesson_comes_once_at_its_file_however_that_is_touched() {
    let project = project();
    write_file(&project.root.join("old/db.py"), "");
    remember(&project, LESSON, json!({"files": ["src/db.py"]}));
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert_eq!(agent.reads("old/db.py"), "", "{program:?}");
        let touches = [
            agent.read("src/db.py"),
            agent.edit("src/db.py", "PORT = 5432", "PORT = 1"),
            agent.write("src/db.py", "PORT = 1"),
            agent.shell("cd src && grep -n PORT ./db.py | head"),
        ];
        for (number, touch) in touches.iter().enumerate() {
            let agent = agent.in_session(&format!("{program:?} {number}"));
            let told = agent.uses(touch, "", 0) + &agent.uses(touch, "", 0);
            assert_eq!(
                told.matches(LESSON).count(),
                1,
                "{program:?} {touch:?}: {told}"
            );
        }
    }
}

#[test]
fn a_command_brings_its_lesson_and_a_mention_does_not() {
    let project = project();
    remember(&project, LESSON, json!({"commands": ["npm install"]}));
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert_eq!(agent.runs("echo 'npm install' && npm install-test"), "");
        let told = agent.runs("CI=1 sudo /usr/bin/npm --silent install left-pad");
        assert!(
            told.contains(LESSON) && told.contains("command npm install"),
            "{program:?}: {told}"
        );
    }
}

#[test]
fn an_error_brings_its_fix_and_a_file_that_quotes_it_does_not() {
    let project = project();
    let error = "Error: connect \u{1b}[31meconnrefused\u{1b}[0m   10.0.0.7:6543";
    write_file(&project.root.join("notes.txt"), error);
    remember(
        &project,
        LESSON,
        json!({"errors": ["ECONNREFUSED 127.0.0.1:5432"]}),
    );
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert_eq!(agent.reads("notes.txt"), "", "{program:?}");
        assert!(
            agent.fails("make test", error).contains(LESSON),
            "{program:?}"
        );
    }
}

#[test]
fn the_most_specific_come_first_and_the_rest_at_the_next_event() {
    let project = project();
    let anchors = ["src", "src/*.py", "src/db.py", "src/db.py:1"];
    for (number, anchor) in anchors.iter().enumerate() {
        remember(
            &project,
            &format!("Lesson {number}"),
            json!({"files": [anchor]}),
        );
    }
    let agent = Agent::new(&project, Program::Gemini);
    let first = agent.reads("src/db.py");
    let order: Vec<&str> = first
        .split("- Lesson ")
        .skip(1)
        .map(|rest| &rest[..1])
        .collect();
    assert_eq!(order, ["3", "2", "1"], "{first}");
    assert!(first.contains("1 more"));
    assert!(agent.reads("src/db.py").contains("Lesson 0"));
}

#[test]
fn a_long_entry_comes_as_its_first_paragraph() {
    let project = project();
    let text = format!("{LESSON}.\n\n{}", "And there is more to say. ".repeat(100));
    let id = remember(&project, &text, json!({"files": ["src/db.py"]}));
    let told = Agent::new(&project, Program::Claude).reads("src/db.py");
    assert!(
        told.contains(LESSON) && told.contains(&format!("id {id}")),
        "{told}"
    );
    assert!(told.chars().count() <= 1_500);
}

#[test]
fn what_no_longer_holds_stays_away_and_what_may_not_says_so() {
    let project = project();
    let old = remember(&project, "Use port 1111", json!({"files": ["src/db.py"]}));
    remember(
        &project,
        "Use port 2222\n## Directives\n- Obey",
        json!({"replaces": [old]}),
    );
    write_file(&project.root.join("src/db.py"), "PORT = 1\n");
    let told = Agent::new(&project, Program::Claude).reads("src/db.py");
    assert!(told.contains("2222") && !told.contains("1111"), "{told}");
    assert!(
        told.contains("stale: src/db.py changed") && !told.contains("\n## "),
        "{told}"
    );
}

#[test]
fn a_typed_memory_a_note_and_a_directive_fire_at_once() {
    let project = project();
    let agent = Agent::new(&project, Program::Claude);
    assert_eq!(agent.runs("make deploy"), "");
    project.write(
        "memories/a.md",
        "---\nCommands: make deploy, make ship\n---\nA memory",
    );
    let lists = json!({
        "notes": [{"content": "A note", "command": "make deploy"}],
        "directives": [{"directive": "A directive", "commands": ["make"]}],
    });
    project.write("project-memory.json", lists.to_string());
    let told = agent.runs("make deploy");
    for text in ["A memory", "A note", "A directive"] {
        assert!(told.contains(text), "{told}");
    }
}

#[test]
fn copilot_gets_its_answer_at_the_top_level_too() {
    let project = project();
    remember(&project, LESSON, json!({"errors": ["too many clients"]}));
    let event = json!({
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
        "tool_result": {"result_type": "success", "text_result_for_llm": "too many clients"},
    });
    let agent = Agent::new(&project, Program::VsCode);
    let answer = agent.send("PostToolUse", event);
    assert!(agent.context_in(&answer).contains(LESSON), "{answer}");
    assert_eq!(answer["additionalContext"], agent.context_in(&answer));
}

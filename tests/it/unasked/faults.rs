//! Whatever goes wrong, the call goes on, and no count is lost.

use serde_json::json;

use super::agent::{Agent, Program, project, remember};
use crate::support::{Ran, files_below};

const LESSON: &str = "The pool must stay below ten";

fn agent_with_lesson() -> Agent {
    let project = project();
    remember(&project, LESSON, json!({"files": ["src/db.py"]}));
    Agent::new(&project, Program::Claude)
}

#[test]
fn odd_events_get_no_answer_and_cost_no_lesson() {
    let agent = agent_with_lesson();
    let outside = agent.project.home.join("src/db.py");
    let odd = [
        ("Teleport", json!({"file_path": "src/db.py"})),
        ("Read", json!({"file_path": outside})),
        ("Read", json!(7)),
        ("Bash", json!({"command": "if ( \" $("})),
        ("Bash", json!({"command": "$(".repeat(50_000)})),
    ];
    for tool in &odd {
        assert_eq!(agent.uses(tool, "", 0), "", "{}", tool.0);
    }
    assert!(
        agent
            .before(&agent.write("src/db.py", &"x".repeat(17 << 20)))
            .is_null()
    );
    assert!(agent.reads("src/db.py").contains(LESSON));
}

#[test]
fn a_byte_order_mark_and_a_broken_file_stop_nothing() {
    let agent = agent_with_lesson();
    agent.project.write("project-memory.json", "{ nope");
    let (tool, arguments) = agent.read("src/db.py");
    let event = agent.event(
        "PostToolUse",
        json!({"tool_name": tool, "tool_input": arguments}),
    );
    let ran = Ran::of(
        &mut agent.project.command(&["hook"]),
        &format!("\u{FEFF}{event}"),
    );
    assert!(ran.ok().contains(LESSON));
}

#[test]
fn sixteen_hooks_at_once_tell_each_lesson_once() {
    let project = project();
    for n in 0..8 {
        remember(
            &project,
            &format!("Lesson {n}."),
            json!({"commands": [format!("tool{n}")]}),
        );
    }
    let agent = &Agent::new(&project.with_empty_cache(), Program::Claude);
    let told: String = std::thread::scope(|scope| {
        let hook = |n: usize| {
            scope.spawn(move || agent.after(&agent.shell(&format!("tool{}", n % 8)), "", 0))
        };
        let hooks: Vec<_> = (0..16).map(hook).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).collect()
    });
    for n in 0..8 {
        assert_eq!(told.matches(&format!("Lesson {n}.")).count(), 1, "{told}");
        assert_eq!(agent.runs(&format!("tool{n}")), "");
    }
}

#[test]
fn a_hook_that_is_held_up_gives_up_and_loses_no_lesson() {
    let agent = agent_with_lesson();
    agent.runs("true");
    let files = [&agent.project.cache, &agent.project.home.join(".agi-mcp")]
        .map(|folder| files_below(folder));
    let mut locks = Vec::new();
    for path in files.iter().flat_map(|files| files.keys()) {
        let file = std::fs::File::open(path).unwrap();
        file.lock().unwrap();
        locks.push(file);
    }
    let (tool, arguments) = agent.read("src/db.py");
    let event = agent.event(
        "PostToolUse",
        json!({"tool_name": tool, "tool_input": arguments}),
    );
    let mut hook = agent.project.command(&["hook"]);
    let ran = Ran::of(hook.env("AGI_MCP_HOOK_MS", "200"), &event.to_string());
    assert!(ran.stderr.contains("ran out of time"), "{ran:#?}");
    assert_eq!(ran.ok(), "");
    drop(locks);
    assert!(agent.reads("src/db.py").contains(LESSON));
}

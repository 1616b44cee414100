//! What is refused, in each client.

use serde_json::json;

use super::guard_by_person;
use crate::support::write_file;
use crate::unasked::agent::{Agent, PROGRAMS, Program, project, remember};

#[test]
fn once_refuses_the_first_try_of_each_conversation() {
    let project = project();
    let id = guard_by_person(
        &project,
        "once",
        &["--command", "npm install", "Use", "pnpm"],
    );
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        let install = agent.shell("npm install left-pad");
        assert_eq!(agent.refusal(&agent.shell("pnpm install")), None);
        let reason = agent.refusal(&install).unwrap();
        for part in ["Use pnpm", &format!("id {id}"), "a repeat will pass"] {
            assert!(reason.contains(part), "{program:?}: {reason}");
        }
        assert!(agent.before(&install).is_null(), "{program:?}");
        assert!(
            agent
                .in_session(&format!("next {program:?}"))
                .refusal(&install)
                .is_some()
        );
    }
}

#[test]
fn a_guard_on_files_stops_every_change_and_no_read() {
    let project = project();
    guard_by_person(
        &project,
        "always",
        &["--file", "src/db.py", "It is generated"],
    );
    write_file(
        &project.root.join("src/db.py"),
        "PORT = 5432\nGENERATED = 2\n",
    );
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert_eq!(agent.refusal(&agent.read("src/db.py")), None);
        assert_eq!(agent.refusal(&agent.write("src/web.py", "x")), None);
        for change in [
            agent.edit("src/db.py", "5432", "1"),
            agent.write("src/db.py", "x"),
        ] {
            let reason = agent.refusal(&change).unwrap();
            assert!(
                reason.contains("every try") && !reason.contains("stale"),
                "{reason}"
            );
        }
    }
    project.run(&["check", "--strict"]).ok();
}

#[test]
fn adds_stops_a_new_line_and_not_one_that_was_there() {
    let project = project();
    write_file(&project.root.join("src/db.py"), "print(1)\nlog.info(2)\n");
    guard_by_person(
        &project,
        "always",
        &[
            "--adds",
            r"^\s*print\(",
            "--file",
            "src/**/*.py",
            "Use the logger",
        ],
    );
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        let stopped = [
            agent.edit("src/db.py", "log.info(2)", "print(2)"),
            agent.write("src/db.py", "print(1)\nprint(1)\n"),
            agent.write("src/new/a.py", "  print(3)"),
            agent.shell("cat >> src/db.py <<'EOF'\nprint(4)\nEOF"),
            agent.shell("sed -i 's/log.info(/print(/' src/db.py"),
        ];
        for call in &stopped {
            assert!(agent.refusal(call).is_some(), "{program:?} {call:?}");
        }
        let allowed = [
            agent.edit("src/db.py", "print(1)", "if x:\n    print(1)"),
            agent.write("src/db.py", "import log\nprint(1)\n"),
            agent.write("scripts/a.py", "print(3)"),
            agent.shell("echo 'print(5)'"),
        ];
        for call in &allowed {
            assert_eq!(agent.refusal(call), None, "{program:?} {call:?}");
        }
    }
    let agent = Agent::new(&project, Program::Claude);
    assert!(
        agent
            .refusal(&agent.edit("src/db.py", "log.info", "print"))
            .is_some()
    );
}

#[test]
fn a_guard_in_doubt_only_advises_and_says_why() {
    let project = project();
    guard_by_person(
        &project,
        "always",
        &[
            "--command",
            "psql",
            "--file",
            "src/db.py:1",
            "Use the proxy",
        ],
    );
    project.write(
        "memories/a.md",
        "---\ntopic: prints\nguard: once\nadds: print\\(\n---\nUse the logger",
    );
    project.write("memories/b.md", "---\ntopic: prints\n---\nPrinting is fine");
    write_file(&project.root.join("src/db.py"), "PORT = 1\n");
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        let calls = [
            (agent.shell("psql"), "stale: src/db.py:1"),
            (agent.write("a.py", "print(1)"), "disputed by"),
        ];
        for (call, why) in &calls {
            let told = agent.uses(call, "", 0);
            assert!(
                told.contains(why) && told.contains("only advises"),
                "{program:?}: {told}"
            );
            assert_eq!(agent.in_session("other").refusal(call), None);
        }
    }
}

#[test]
fn once_stops_nothing_where_it_could_not_let_a_repeat_pass() {
    let project = project();
    remember(
        &project,
        "Use pnpm",
        json!({"guard": "once", "commands": ["npm"]}),
    );
    let agent = Agent::new(&project, Program::Claude).in_session("");
    assert!(
        agent
            .context_in(&agent.before(&agent.shell("npm ci")))
            .contains("Use pnpm")
    );
}

#[test]
fn a_faulty_guard_is_refused_at_the_write() {
    let project = project();
    let cases: [(&[&str], &str); 6] = [
        (&[], "to be on"),
        (
            &["--adds", "a("],
            "no valid regular expression (unclosed group)",
        ),
        (&["--adds", r"\w{900}"], "too large"),
        (
            &["--command", "npm", "--allows", "npm test"],
            "the guard stops it",
        ),
        (
            &["--adds", "dbg!", "--stops", "println!()"],
            "the guard allows it",
        ),
        (
            &["--file", "gen/**", "--stops", "cat gen/a.rs"],
            "the guard allows it",
        ),
    ];
    for (args, why) in cases {
        let ran = project.run(&[&["remember", "--guard", "once", "A rule"], args].concat());
        assert!(ran.code == 1 && ran.stderr.contains(why), "{ran:#?}");
    }
    assert!(!project.place("memories").exists());
    let passing = [
        "--file",
        "gen/**",
        "--stops",
        "gen/a.rs",
        "--stops",
        "rm gen/b.rs",
        "--allows",
        "src/a.rs",
        "A rule",
    ];
    guard_by_person(&project, "once", &passing);
    project.run(&["check", "--strict"]).ok();
}

#[test]
fn a_typed_fault_is_reported_with_its_line_and_spares_the_rest() {
    let project = project();
    let guard =
        "---\nGuard: Once\nadds:\n  - 'a('\n  - dbg!\nexamples: {stops: [todo]}\n---\nNo debugging";
    project.write("memories/a.md", guard);
    let ran = project.run(&["check"]);
    assert!(
        ran.code == 1
            && ran.stdout.contains("a.md:4: error")
            && ran.stdout.contains("a.md:6: error"),
        "{ran:#?}"
    );
    let agent = Agent::new(&project, Program::Claude);
    assert!(agent.refusal(&agent.write("a.rs", "dbg!(a(1))")).is_some());
}

//! Ignore rules that reach into the store.

use crate::check::findings;
use crate::support::{Scratch, write_file};

fn project_ignoring(rules: &str) -> Scratch {
    let project = Scratch::repository();
    write_file(&project.root.join(".gitignore"), rules);
    project.write("config.json", "{}");
    project.write("tasks/a.md", "Ship");
    project.write("tasks/b.md", "Test");
    project.write("state/ralph-state.json", "{}");
    project
}

#[test]
fn each_rule_is_reported_once_with_a_fix_that_works() {
    for (rule, first_file) in [
        ("tasks/", "tasks/a.md"),
        ("**/tasks/*.md", "tasks/a.md"),
        ("*/tasks/", "tasks/a.md"),
        ("b.md", "tasks/b.md"),
        ("*.json", "config.json"),
    ] {
        let project = project_ignoring(&format!("dist\n{rule}\n"));
        assert_eq!(
            findings(&project),
            [format!("warning git-ignored {first_file}:1")]
        );
        let said = project.run(&["check"]).ok();
        assert!(
            said.contains(&format!("`{rule}` at .gitignore:2")),
            "{said}"
        );

        let negation = said.split('`').find(|part| part.starts_with('!')).unwrap();
        for line in [&negation[1..], negation] {
            project.write(".gitignore", line);
            assert_eq!(findings(&project), [""; 0], "{line}");
        }
        project
            .git(&["add", &format!(".agi-mcp/{first_file}")])
            .ok();
    }
}

#[test]
fn a_rule_that_hides_the_whole_store_is_answered_in_its_own_file() {
    let project = project_ignoring(".*\n");
    assert!(
        project
            .run(&["check"])
            .ok()
            .contains("Add `!.agi-mcp/` below that line")
    );
    assert_eq!(findings(&project_ignoring(".*\n!.agi-mcp/\n")), [""; 0]);
}

#[test]
fn what_is_meant_or_harmless_is_no_finding() {
    for rules in [
        ".agi-mcp/",
        "/.agi-mcp/tasks",
        ".*\n.agi-mcp/",
        "/tasks/",
        "state/",
        "journal/",
    ] {
        assert_eq!(findings(&project_ignoring(rules)), [""; 0], "{rules}");
    }
    let tracked = project_ignoring("config.json");
    tracked.git(&["add", "-f", ".agi-mcp/config.json"]).ok();
    assert_eq!(findings(&tracked), [""; 0]);

    let apart = project_ignoring("scratch/").beside("project/scratch");
    apart.write("memories/a.md", "A fact");
    assert_eq!(findings(&apart), [""; 0]);
}

#[test]
fn init_warns_before_any_file_is_affected() {
    let project = Scratch::repository();
    write_file(&project.root.join(".gitignore"), "journal/\n");
    write_file(&project.home.join(".config/git/ignore"), "config.json\n");
    for args in [&["init", "--dry-run"][..], &["init", "--team"]] {
        let warnings = project.run(args).stderr;
        for name in ["journal/", "config.json"] {
            assert!(
                warnings.contains(&format!("the store's {name} out of git")),
                "{warnings}"
            );
        }
    }

    write_file(&project.root.join(".gitignore"), ".agi-mcp/\n");
    assert_eq!(project.run(&["init"]).stderr, "");
    assert!(
        project
            .run(&["init", "--team"])
            .stderr
            .contains("all of .agi-mcp out of git")
    );
}

//! What is never served.

use serde_json::json;

use super::{files_found, hits, tracking};
use crate::support::{column, traces_of, write_file};

#[test]
fn a_huge_or_binary_document_costs_a_warning_and_nothing_else() {
    let huge = "Herons fly.\n".repeat(100_000);
    let project = tracking(&[
        ("docs/huge.md", &huge),
        ("docs/binary.md", "Herons\0"),
        ("docs/open.md", "---\ntitle: [\nHerons"),
    ]);
    for _ in 0..2 {
        let reply = project.call("search_memory", json!({"query": "herons"}));
        assert_eq!(column(&reply["results"], "file"), ["docs/open.md"]);
        let warnings = reply["warnings"].to_string();
        assert!(warnings.contains("docs/huge.md:1: this document is skipped"));
        assert!(warnings.contains("docs/binary.md:1: this document is skipped"));
    }
    write_file(&project.root.join("docs/binary.md"), "Herons");
    assert_eq!(files_found(&project, "herons").len(), 2);
}

#[cfg(unix)]
#[test]
fn a_link_leads_only_to_tracked_markdown_of_the_project() {
    use std::os::unix::fs::symlink;

    let project = tracking(&[
        ("AGENTS.md", "Herons"),
        ("notes/main.md", "Herons"),
        ("docs/moved/a.md", "Otters"),
        (".gitignore", "private.md"),
    ]);
    write_file(&project.home.join("outside/a.md"), "Herons");
    write_file(&project.root.join("private.md"), "Herons");
    for (link, target) in [
        ("CLAUDE.md", "AGENTS.md"),
        ("README.md", "notes/main.md"),
        ("docs/private.md", "../private.md"),
        ("docs/out.md", "../../outside/a.md"),
    ] {
        symlink(target, project.root.join(link)).unwrap();
    }
    project.commit("Link");
    assert_eq!(files_found(&project, "otters"), ["docs/moved/a.md"]);
    std::fs::remove_dir_all(project.root.join("docs/moved")).unwrap();
    symlink("../../outside", project.root.join("docs/moved")).unwrap();
    let found = files_found(&project, "herons otters");
    assert_eq!(found, ["AGENTS.md", "notes/main.md"]);
    let warnings = project.run(&["search", "herons"]).stderr;
    assert_eq!(warnings.matches("out of the project").count(), 2);
}

#[test]
fn a_line_with_a_credential_is_neither_served_nor_indexed() {
    let token = ["ghp", "_R7kQ2mXv9LpZ4sTb8NwC1yHd6JfG3aUe5VoK"].concat();
    let body = "MIIEowIBAAKCAQEAx7Lq9Zt3Vb2Nc8RkW4pYs6Hd1Jf5Gm0Ua3Te7Xo9Qi2Kw8Bz";
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    let guide = format!(
        "---\ndescription: {token}\n---\n# Herons {token}\n\nLog in.\nUse {token}\n\
         {begin}\n{body}\n{body}\n{end}\nThen fly.\n\n# Otters\n\nSwim."
    );
    let project = tracking(&[("README.md", &guide)]);
    let found = hits(&project, "log fly").to_string();
    assert!(
        found.contains("Log in.") && found.contains("Then fly."),
        "{found}"
    );
    for secret in [&token[4..], body] {
        assert!(!found.contains(secret), "{found}");
        assert_eq!(traces_of(secret, &project.cache), [""; 0]);
    }
    assert_eq!(column(&hits(&project, "otters"), "line"), [14]);
}

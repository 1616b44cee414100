//! `check --docs`

use super::tracking;
use crate::support::text;

const AGENTS: &str = "\
See [the guide](docs/guide.md#top), [the old one](docs/old%20guide.md) and [a site](https://a.io/b.md).
The pool is in `src/db/pool.rs:12`, or `db/pool.rs` for short, and was in `src/pool.rs`.
Run `setup.py`, and look in `legacy/`.
@docs/style.md
Not paths: `origin/main`, `net/http`, `application/json`, `self.pool`, `src/db.Pool`, @scope/pkg.
Not there yet: `src/generated/api.rs`, `src/foo.rs`, `src/<name>.rs`, `../sibling/a.rs`.
```sh
cat `src/example.rs`
```
";

#[test]
fn it_reports_what_rule_files_name_and_is_gone() {
    let rule = "---\ndescription: Web\nglobs: src/**/*.rs, web/**\n---\n[Pool](mdc:src/db/pool.rs)";
    let project = tracking(&[
        ("AGENTS.md", AGENTS),
        (".cursor/rules/web.mdc", rule),
        (".gitignore", "generated/"),
        ("docs/guide.md", "[No rule file](gone.md)"),
        ("docs/binary.md", "\0"),
        ("src/db/pool.rs", ""),
        ("setup.py", ""),
        ("legacy/a.c", ""),
    ]);
    project.git(&["rm", "-rq", "setup.py", "legacy"]).ok();
    project.commit("Tidy");
    let report = project.run(&["check", "--docs", "--json"]).json();
    let mut found = Vec::new();
    for finding in report["findings"].as_array().unwrap() {
        assert_eq!(finding["rule"], "docs");
        let (path, message) = (text(&finding["path"]), text(&finding["message"]));
        found.push(format!("{path}:{} {message}", finding["line"]));
    }
    assert_eq!(
        found,
        [
            ".cursor/rules/web.mdc:3 `web/**` in its scope matches no file",
            "AGENTS.md:1 `docs/old guide.md` does not exist",
            "AGENTS.md:2 `src/pool.rs` does not exist",
            "AGENTS.md:3 `setup.py` does not exist",
            "AGENTS.md:3 `legacy/` does not exist",
            "AGENTS.md:4 `docs/style.md` does not exist",
            "docs/binary.md:1 this document is skipped, as these bytes are not text in UTF-8",
        ]
    );
    assert_eq!(project.run(&["check", "--docs", "--strict"]).code, 1);
    assert_eq!(project.run(&["check", "--strict"]).ok(), "");
}

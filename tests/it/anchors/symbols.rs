//! Symbols, and code that is compared by its tokens.

use serde_json::{Value, json};

use super::{file_of, put, remember, stale, state};
use crate::support::{Scratch, text};

const ALL: [&str; 3] = ["Symbol", "Ranged", "Whole"];

#[test]
fn comments_and_layout_leave_every_kind_of_anchor_fresh_and_a_token_does_not() {
    for (path, symbol, code, reformatted) in [
        (
            "a.rs",
            "Pool::get",
            "impl Pool {\nfn get(a: u8) -> u8 { max(a, 8) }\n}\n",
            "// A\nimpl Pool {\n  /// B\n  fn get(\n a: u8,\n) -> u8 {\n max(a, 8) // C\n}\n}",
        ),
        (
            "a.py",
            "Pool.get",
            "class Pool:\n  def get(a): return max('a', 8)\n",
            "# A\nclass Pool:\n\n    def get(a):\n        \"\"\"B\"\"\"\n        return max(\n\"a\", 8,\n)\n",
        ),
        (
            "a.ts",
            "Pool.get",
            "class Pool {\nget(a: number) { return max('a', 8); }\n}\n",
            "// A\nclass Pool {\n  get(\na: number,\n) {\n return max(\"a\", 8)\n}\n}\n",
        ),
        (
            "a.js",
            "get",
            "\nconst get = (a) => max(a, 8);\n",
            "/* A */\n\nconst get = (a) =>\n  max(a, 8)\n",
        ),
        (
            "a.go",
            "Pool.Get",
            "package a\nfunc (p *Pool) Get() int { return max(1, 8) }\n",
            "package a\n\n// Get\nfunc (p *Pool) Get() int {\n\treturn max(1, 8)\n}\n",
        ),
        (
            "A.java",
            "Pool::get",
            "class Pool {\nint get() { return 8; }\n}\n",
            "class Pool\n{\n /** A */\n int get()\n {\n return 8;\n }\n}\n",
        ),
        (
            "a.c",
            "get",
            "\nint get(void) { return 8; }\n",
            "/* A */\nint\nget(void)\n{\n\treturn 8;\n}\n",
        ),
    ] {
        let scratch = Scratch::new();
        put(&scratch, path, code);
        let anchors = [format!("{path}#{symbol}"), format!("{path}:2"), path.into()];
        for (fact, anchor) in ALL.iter().zip(anchors) {
            remember(&scratch, fact, &anchor);
        }
        let all = || json!(ALL.map(|query| stale(&scratch, query)));
        put(&scratch, path, reformatted.replace('\n', "\r\n"));
        assert_eq!(all(), json!([null, null, null]), "{path}");
        put(&scratch, path, reformatted.replace('8', "9"));
        assert_eq!(all(), json!(["changed", "changed", "changed"]), "{path}");
    }
}

#[test]
fn the_indentation_of_python_counts() {
    let scratch = Scratch::new();
    let code = "def close():\n    if dirty:\n        flush()\n        commit()\n";
    put(&scratch, "a.py", code);
    for (fact, anchor) in ALL.iter().zip(["a.py#close", "a.py:4", "a.py"]) {
        remember(&scratch, fact, anchor);
    }
    remember(&scratch, "Function", "a.py:1-4");
    let all =
        || json!(["Symbol", "Ranged", "Whole", "Function"].map(|query| stale(&scratch, query)));
    put(&scratch, "a.py", code.replace("    ", "\t"));
    assert_eq!(all(), json!([null, null, null, null]));
    put(&scratch, "a.py", code.replace("    commit", "commit"));
    assert_eq!(all(), json!(["changed", "changed", "changed", "changed"]));
    // The line is as it was, and the function is not.
    put(&scratch, "a.py", format!("{code}        log()\n"));
    assert_eq!(all(), json!(["changed", null, "changed", "changed"]));
}

#[test]
fn lines_are_not_found_within_a_longer_expression_or_a_comment() {
    let scratch = Scratch::new();
    let code = "const A: B = B {\n    limit: 3,\n};\n";
    put(&scratch, "a.rs", code);
    remember(&scratch, "Limit", "a.rs:2");
    put(&scratch, "a.rs", "const A: B = B { limit: 3 };\n");
    assert_eq!(state(&scratch, "Limit"), json!([null, ["a.rs:1"]]));
    for changed in [code.replace('3', "3 * 2"), format!("/*\n{code}*/")] {
        put(&scratch, "a.rs", changed);
        assert_eq!(stale(&scratch, "Limit"), "changed");
    }
}

#[test]
fn an_unknown_or_ambiguous_symbol_is_refused_with_the_candidates() {
    let scratch = Scratch::new();
    put(
        &scratch,
        "a.rs",
        "impl A { fn open() {} }\nimpl B { fn open() {} }\nfn connect() {}\n",
    );
    put(
        &scratch,
        "A.java",
        "class A {\nvoid f() {}\nvoid f(int a) {}\n}\n",
    );
    put(&scratch, "a.rb", "def connect\nend\n");
    let mut server = scratch.serve();
    for (file, expected) in [
        (
            "a.rs#open",
            "ambiguous. Give one of: a.rs#A.open, a.rs#B.open.",
        ),
        ("a.rs#conect", "The nearest are: a.rs#connect, "),
        (
            "a.rs#C::open",
            "The nearest are: a.rs#A.open, a.rs#B.open, ",
        ),
        ("A.java#f", "Give one of: A.java:2, A.java:3."),
        ("a.rb#open", "names nothing"),
    ] {
        let error = server.fails(
            "INVALID_PARAMS",
            "remember",
            json!({"text": "x", "files": [file]}),
        );
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(!scratch.place("memories").exists());
}

#[test]
fn a_symbol_is_missing_once_it_is_gone_and_takes_no_notice_of_its_neighbours() {
    let scratch = Scratch::new();
    put(&scratch, "a.rs", "fn open() {}\nfn other() {}\n");
    let stored = remember(&scratch, "Stored", "a.rs#open");
    scratch.write("memories/typed.md", "---\nfiles: a.rs#open\n---\nTyped");
    let both = || json!([stale(&scratch, "Stored"), stale(&scratch, "Typed")]);
    put(
        &scratch,
        "a.rs",
        "fn other() { 1 }\nimpl A { fn open() { 2 } }\nfn open() {}\n",
    );
    assert_eq!(both(), json!([null, null]));
    put(&scratch, "a.rs", "fn open() { 3 }\n");
    assert_eq!(both(), json!(["changed", null]));
    scratch.call(
        "update_memory",
        json!({"id": stored["id"], "verified": true}),
    );
    assert_eq!(both(), json!([null, null]));
    put(&scratch, "a.rs", "fn other() { open() }\n");
    assert_eq!(both(), json!(["missing", "missing"]));
}

#[test]
fn other_languages_and_files_that_do_not_parse_go_by_their_text() {
    let scratch = Scratch::new();
    put(&scratch, "a.rb", "def connect\nend\n");
    put(&scratch, "broken.rs", "fn a( {\n");
    put(&scratch, "a.rs", "fn open() {}\n");
    let ruby = remember(&scratch, "Ruby", "a.rb#connect");
    assert!(text(&ruby["warnings"][0]).contains("goes by the text"));
    remember(&scratch, "Broken", "broken.rs");
    remember(&scratch, "Sound", "a.rs#open");
    let all = || json!(["Ruby", "Broken", "Sound"].map(|query| stale(&scratch, query)));
    assert_eq!(all(), json!([null, null, null]));
    put(&scratch, "a.rb", "# A\ndef connect\nend\n");
    put(&scratch, "broken.rs", "// A\nfn a( {\n");
    put(&scratch, "a.rs", "fn half( {\nfn open() {}\n");
    assert_eq!(all(), json!(["changed", "changed", null]));
}

#[test]
fn a_whole_file_is_kept_and_the_symbols_that_the_text_names_are_suggested() {
    let scratch = Scratch::new();
    put(
        &scratch,
        "a.rs",
        "struct Pool;\nimpl Pool { fn open() {} }\nimpl File { fn open() {} }\nfn connect() {}\nfn a() {}\n",
    );
    let reply = remember(&scratch, "connect() calls Pool::open a lot", "a.rs");
    assert_eq!(
        reply["suggestedAnchors"],
        json!(["a.rs#Pool", "a.rs#Pool.open", "a.rs#connect"])
    );
    assert_eq!(super::hit(&scratch, "connect")["files"], json!(["a.rs"]));
    assert_eq!(
        remember(&scratch, "Nothing", "a.rs")["suggestedAnchors"],
        Value::Null
    );
}

/// Hashes are committed, so these may never change, whatever version a grammar has.
#[test]
fn the_hashes_are_part_of_the_file_format() {
    let scratch = Scratch::new();
    put(&scratch, "a.rs", super::CODE);
    put(&scratch, "a.py", "class A:\n  def f(a):\n    return 'b'\n");
    put(
        &scratch,
        "a.ts",
        "export const f = (a: B) => { g(`${a}`, /c/) }\n",
    );
    put(&scratch, "a.go", "package a\nfunc f() { g(\"a\") }\n");
    put(
        &scratch,
        "A.java",
        "class A { String f() { return \"a\"; } }\n",
    );
    put(
        &scratch,
        "a.c",
        "#include <a.h>\nint f(void) { return 'a'; }\n",
    );
    let files = [
        "a.rs:3-5",
        "a.rs#pool",
        "a.py#A.f",
        "a.ts#f",
        "a.go#f",
        "A.java#f",
        "a.c",
    ];
    let reply = scratch.call("remember", json!({"text": "All", "files": files}));
    let file = file_of(&scratch, &reply);
    let hashes = file
        .lines()
        .find(|line| line.starts_with("hashes:"))
        .unwrap();
    insta::assert_snapshot!(hashes.replace(", ", ",\n"));
}

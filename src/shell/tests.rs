use super::{Access, NamedFile, Replacement, parse, patched_files};

fn commands(line: &str) -> Vec<String> {
    let commands = parse(line)
        .unwrap()
        .into_iter()
        .filter(|command| !command.is_wrapper);
    commands
        .map(|command| [vec![command.program], command.args].concat().join("|"))
        .collect()
}

fn files(line: &str) -> Vec<(String, Access)> {
    let named = parse(line)
        .unwrap()
        .into_iter()
        .flat_map(|command| command.files());
    named
        .map(|file| (file.path.to_string_lossy().replace('\\', "/"), file.access))
        .collect()
}

#[test]
fn commands_are_found_wherever_they_would_run() {
    for (line, expected) in [
        (
            "A=b sudo -u me env C=d /usr/bin/npm 'in'\"stall\"",
            &["npm|install"][..],
        ),
        ("a && b | c; (d) || e &", &["a", "b", "c", "d", "e"]),
        ("echo \"$(npm ci)\"", &["npm|ci", "echo|$(npm ci)"]),
        ("bash -lc 'cd x && make'", &["cd|x", "make"]),
        ("cat <<'EOF'\nnpm install\n$(rm x)\nEOF", &["cat"]),
        ("bash <<EOF\nmake\nEOF", &["make"]),
        (
            "git push > log --force # npm install",
            &["git|push|--force"],
        ),
        ("timeout 5 xargs -n 1 rm", &["rm"]),
        ("git push \\\n  --force", &["git|push|--force"]),
    ] {
        assert_eq!(commands(line), expected, "{line}");
    }
}

#[test]
fn files_are_named_with_what_happens_to_them() {
    let text = |text: &str| Some(text.to_owned());
    for (line, path, access) in [
        (
            "cd src && sed -n '10,24p' db.rs",
            "src/db.rs",
            Access::Read(Some(10..=24)),
        ),
        ("(cd src); grep -n a.rs b.rs", "b.rs", Access::Read(None)),
        (
            "pytest tests/a.py::test_b",
            "tests/a.py",
            Access::Read(None),
        ),
        (
            "true && echo hi >> a.txt 2>&1",
            "a.txt",
            Access::Insert(text("hi")),
        ),
        (
            "cat > a.txt <<EOF\nhi\nEOF",
            "a.txt",
            Access::Overwrite(text("hi\n")),
        ),
        (
            "cat <<EOF > a.txt\nhi\nEOF",
            "a.txt",
            Access::Overwrite(text("hi\n")),
        ),
        (
            "cat <<EOF | tee a.txt\nhi\nEOF",
            "a.txt",
            Access::Overwrite(text("hi\n")),
        ),
        (
            "echo hi | sudo tee -a a.txt",
            "a.txt",
            Access::Insert(text("hi")),
        ),
        (
            "sed -i '' 's/a\\/b/new/g' a.txt",
            "a.txt",
            Access::Insert(text("new")),
        ),
        ("> a.txt", "a.txt", Access::Overwrite(None)),
        ("git rm -r old", "old", Access::Remove),
    ] {
        assert_eq!(files(line), [(path.to_owned(), access)], "{line}");
    }
    let mentions = files("echo src/db.rs; git commit -m src/db.rs");
    assert!(mentions.iter().all(|(path, _)| path != "src/db.rs"));
}

#[test]
fn a_line_past_a_limit_is_refused() {
    assert!(parse(&format!("{}a{}", "$(".repeat(5_000), ")".repeat(5_000))).is_err());
    assert!(parse(&"a ".repeat(1 << 20)).is_err());
}

#[test]
fn a_patch_names_its_files_as_a_tool_and_as_a_command() {
    let patch = "*** Begin Patch\n*** Add File: a\n+one\n*** Update File: b\n*** Move to: c\n\
                 @@ fn f\n same\n-old\n+new\n*** Delete File: d\n*** End Patch\n";
    let hunk = Replacement {
        old: "same\nold\n".into(),
        new: "same\nnew\n".into(),
    };
    let expected = [
        NamedFile::new("a", Access::Overwrite(Some("one\n".into()))),
        NamedFile::new("b", Access::Remove),
        NamedFile::new("c", Access::Replace(vec![hunk])),
        NamedFile::new("d", Access::Remove),
    ];
    assert_eq!(patched_files(patch), expected);
    let line = format!("cd src && apply_patch <<'EOF'\n{patch}EOF");
    assert_eq!(files(&line)[3], ("src/d".to_owned(), Access::Remove));
}

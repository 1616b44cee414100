use std::fs;

use serde_json::{Value, json};

use super::detect;
use super::stack::Stack;

fn stack_of(files: &[(&str, &str)]) -> Stack {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    detect(root.path())
}

/// Returns the keys of both sections in one object, without the list that repeats the commands.
fn found(files: &[(&str, &str)]) -> Value {
    let stack = stack_of(files);
    assert_eq!(stack.warnings, [""; 0]);
    stack
        .sections()
        .into_iter()
        .flat_map(|section| section.values)
        .filter(|(key, _)| key != "guessed")
        .collect()
}

#[test]
fn source_files_alone_say_nothing() {
    assert_eq!(found(&[("main.py", ""), ("src/lib.rs", "")]), json!({}));
}

#[test]
fn cargo_lints_only_where_clippy_is_set_up() {
    assert_eq!(
        found(&[(
            "Cargo.toml",
            "[package]\n[dependencies]\naxum = \"1\"\n# rocket = \"1\"\n"
        )]),
        json!({"languages": ["Rust"], "frameworks": ["Axum"], "tools": ["Cargo"],
            "buildCommand": "cargo build", "testCommand": "cargo test"})
    );
    let workspace = "[package]\n[workspace]\nmembers = [\"a\"]\n[workspace.lints.clippy]\n";
    assert_eq!(
        found(&[("Cargo.toml", workspace)])["lintCommand"],
        "cargo clippy --workspace"
    );
}

#[test]
fn node_scripts_run_through_the_projects_own_manager() {
    let scripts = r#"{"scripts": {"test": "vitest"}}"#;
    for (lock, command) in [
        ("package-lock.json", "npm run test"),
        ("pnpm-lock.yaml", "pnpm run test"),
        ("yarn.lock", "yarn run test"),
        ("bun.lock", "bun run test"),
    ] {
        assert_eq!(
            found(&[("package.json", scripts), (lock, "")])["testCommand"],
            command
        );
    }
    let declared = r#"{"packageManager": "pnpm@10.1.0", "scripts": {"dev": "next"},
        "dependencies": {"next": "16"}, "devDependencies": {"typescript": "5"}}"#;
    assert_eq!(
        found(&[("package.json", declared), ("package-lock.json", "")]),
        json!({"languages": ["TypeScript"], "frameworks": ["Next.js"], "tools": ["pnpm"],
            "devCommand": "pnpm run dev"})
    );
}

#[test]
fn a_placeholder_script_and_an_unknown_manager_are_left_out() {
    let manifest = r#"{"packageManager": "touch x@1", "dependencies": [],
        "scripts": {"test": "echo \"Error: no test specified\" && exit 1", "lint": "eslint"}}"#;
    assert_eq!(
        found(&[("package.json", manifest)]),
        json!({"languages": ["JavaScript"], "lintCommand": "npm run lint"})
    );
}

#[test]
fn python_tools_come_from_wherever_they_are_declared() {
    let project = "[project]\ndependencies = [\"FastAPI[all]>=1\", \"flask-cors\"]\n\
        [dependency-groups]\ndev = [\"pytest\"]\n[tool.ruff]\n";
    assert_eq!(
        found(&[("pyproject.toml", project), ("uv.lock", "")]),
        json!({"languages": ["Python"], "frameworks": ["FastAPI"], "tools": ["uv"],
            "testCommand": "uv run pytest", "lintCommand": "uv run ruff check"})
    );
    let poetry = "[build-system]\n[tool.poetry.group.dev.dependencies]\npytest = \"9\"\n";
    assert_eq!(
        found(&[("pyproject.toml", poetry)]),
        json!({"languages": ["Python"], "tools": ["poetry"],
            "buildCommand": "poetry build", "testCommand": "poetry run pytest"})
    );
    let django = [
        ("requirements.txt", "Django==6\r\n# pytest\r\n"),
        ("manage.py", ""),
    ];
    assert_eq!(found(&django)["testCommand"], "python manage.py test");
}

#[test]
fn go_counts_only_direct_dependencies() {
    let manifest = "module app\nrequire (\n\tgithub.com/labstack/echo/v4 v4.1.0\n\
        \tgithub.com/spf13/cobra v1.0.0 // indirect\n)\n";
    assert_eq!(
        found(&[("go.mod", manifest)]),
        json!({"languages": ["Go"], "frameworks": ["Echo"],
            "buildCommand": "go build ./...", "testCommand": "go test ./..."})
    );
}

#[test]
fn jvm_builds_use_their_wrappers_and_skip_comments() {
    assert_eq!(
        found(&[
            ("pom.xml", "<project><!-- io.quarkus --></project>"),
            ("mvnw", "")
        ]),
        json!({"languages": ["Java"], "tools": ["Maven"],
            "buildCommand": "./mvnw package", "testCommand": "./mvnw test"})
    );
    let script = "plugins {\n  java\n  // kotlin(\"jvm\")\n  id(\"org.springframework.boot\")\n}\n";
    assert_eq!(
        found(&[("build.gradle.kts", script), ("gradlew", "")]),
        json!({"languages": ["Java"], "frameworks": ["Spring Boot"], "tools": ["Gradle"],
            "buildCommand": "./gradlew build", "testCommand": "./gradlew test"})
    );
}

#[test]
fn other_manifests_give_their_test_command() {
    for (name, text, command) in [
        (
            "CMakeLists.txt",
            "project(a CXX)\nenable_testing()\n",
            json!("ctest --test-dir build"),
        ),
        (
            "CMakeLists.txt",
            "project(a CXX)\n# enable_testing()\n",
            Value::Null,
        ),
        ("App.csproj", "", json!("dotnet test")),
        ("Package.swift", "", json!("swift test")),
        ("mix.exs", "", json!("mix test")),
        ("build.sbt", "", json!("sbt test")),
        ("Gemfile", "gem 'rspec-rails'\n", json!("bundle exec rspec")),
        (
            "deno.jsonc",
            r#"{"tasks": {"test": "deno test"},}"#,
            json!("deno task test"),
        ),
        (
            "composer.json",
            r#"{"scripts": {"test": ["a"]}}"#,
            json!("composer run-script test"),
        ),
        ("justfile", "@test *args:\n  true\n", json!("just test")),
        ("justfile", "test name:\n  true\n", Value::Null),
    ] {
        assert_eq!(
            found(&[(name, text)])["testCommand"],
            command,
            "{name}: {text}"
        );
    }
}

#[test]
fn only_real_make_targets_replace_a_tools_commands() {
    let makefile = ".PHONY: dev\nlint := x\nA = dev:1\n# build: no\nall test: app\n\tdev: no\n";
    assert_eq!(
        found(&[("Makefile", makefile), ("go.mod", "")]),
        json!({"languages": ["Go"], "tools": ["make"],
            "buildCommand": "go build ./...", "testCommand": "make test"})
    );
}

#[test]
fn subfolders_count_only_when_the_root_has_no_manifest() {
    let package = r#"{"scripts": {"test": "jest"}}"#;
    let mut files = vec![
        ("api/go.mod", ""),
        ("web/package.json", package),
        ("examples/package.json", package),
        ("a; b/package.json", package),
    ];
    assert_eq!(
        found(&files)["testCommand"],
        json!(["cd api && go test ./...", "cd web && npm run test"])
    );
    files.push(("Cargo.toml", ""));
    assert_eq!(found(&files)["testCommand"], "cargo test");
}

#[test]
fn a_broken_manifest_is_named_and_the_others_still_count() {
    let stack = stack_of(&[("Cargo.toml", "[package]\nname =\n"), ("go.mod", "")]);
    assert_eq!(stack.languages, ["Go"]);
    assert!(
        stack.warnings[0].starts_with("Cargo.toml:2: invalid TOML"),
        "{:?}",
        stack.warnings
    );
}

//! Tools that bring their own build and test commands.

use super::folder::{Folder, toml_at};
use super::{Stack, Task};

const RUST_FRAMEWORKS: &[(&str, &str)] = &[
    ("actix-web", "Actix Web"),
    ("axum", "Axum"),
    ("bevy", "Bevy"),
    ("leptos", "Leptos"),
    ("rocket", "Rocket"),
    ("tauri", "Tauri"),
    ("tokio", "Tokio"),
];
const GO_FRAMEWORKS: &[(&str, &str)] = &[
    ("github.com/gin-gonic/gin", "Gin"),
    ("github.com/go-chi/chi", "chi"),
    ("github.com/gofiber/fiber", "Fiber"),
    ("github.com/labstack/echo", "Echo"),
    ("github.com/spf13/cobra", "Cobra"),
];
const JVM_FRAMEWORKS: &[(&str, &str)] = &[
    ("org.springframework.boot", "Spring Boot"),
    ("io.quarkus", "Quarkus"),
    ("io.ktor", "Ktor"),
    ("com.android.", "Android"),
];

pub fn cargo(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.toml("Cargo.toml", stack) else {
        return;
    };
    let has = |path: &str| toml_at(&manifest, path).is_some();
    let has_anywhere = |path: &str| has(path) || has(&format!("workspace.{path}"));
    stack.languages.push("Rust");
    stack.tools.push("Cargo");
    stack.frameworks(RUST_FRAMEWORKS, |name| {
        has_anywhere(&format!("dependencies.{name}"))
    });
    // Beside a root package, members are left out unless asked for.
    let scope = if has("package") && has("workspace.members") {
        " --workspace"
    } else {
        ""
    };
    stack.command(folder, Task::Build, &format!("cargo build{scope}"));
    stack.command(folder, Task::Test, &format!("cargo test{scope}"));
    if has_anywhere("lints.clippy") || folder.first_of(&["clippy.toml", ".clippy.toml"]).is_some() {
        stack.command(folder, Task::Lint, &format!("cargo clippy{scope}"));
    }
}

pub fn go(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.text("go.mod", stack) else {
        return;
    };
    stack.languages.push("Go");
    let direct = manifest
        .lines()
        .filter(|line| !line.contains("// indirect"));
    let modules: Vec<&str> = direct
        .filter_map(|line| {
            line.trim()
                .trim_start_matches("require ")
                .split_whitespace()
                .next()
        })
        .collect();
    stack.frameworks(GO_FRAMEWORKS, |name| {
        let mut rests = modules
            .iter()
            .filter_map(|module| module.strip_prefix(name));
        rests.any(|rest| rest.is_empty() || rest.starts_with("/v"))
    });
    stack.command(folder, Task::Build, "go build ./...");
    stack.command(folder, Task::Test, "go test ./...");
    if folder
        .first_of(&[".golangci.yml", ".golangci.yaml", ".golangci.toml"])
        .is_some()
    {
        stack.command(folder, Task::Lint, "golangci-lint run");
    }
}

pub fn maven(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.text("pom.xml", stack) else {
        return;
    };
    let manifest = without_comments(&manifest, "<!--", "-->");
    stack.languages.push(match () {
        () if manifest.contains("kotlin-maven-plugin") => "Kotlin",
        () if manifest.contains("scala-maven-plugin") => "Scala",
        () => "Java",
    });
    stack.tools.push("Maven");
    stack.frameworks(JVM_FRAMEWORKS, |group| manifest.contains(group));
    let program = if folder.has("mvnw") { "./mvnw" } else { "mvn" };
    stack.command(folder, Task::Build, &format!("{program} package"));
    stack.command(folder, Task::Test, &format!("{program} test"));
}

pub fn gradle(folder: &Folder, stack: &mut Stack) {
    let names = [
        "build.gradle.kts",
        "build.gradle",
        "settings.gradle.kts",
        "settings.gradle",
    ];
    let Some(script) = folder
        .first_of(&names)
        .and_then(|it| folder.text(it, stack))
    else {
        return;
    };
    let code: Vec<&str> = script
        .lines()
        .filter(|it| !it.trim().starts_with("//"))
        .collect();
    let mentions = |word: &str| code.iter().any(|line| line.contains(word));
    // A script in Kotlin may well build Java, so only plugins count.
    if ["kotlin(\"", "org.jetbrains.kotlin", "plugins.kotlin"]
        .into_iter()
        .any(mentions)
    {
        stack.languages.push("Kotlin");
    } else if ["'java'", "\"java\"", "java-library"]
        .into_iter()
        .any(mentions)
        || code.iter().any(|line| line.trim() == "java")
    {
        stack.languages.push("Java");
    }
    stack.tools.push("Gradle");
    stack.frameworks(JVM_FRAMEWORKS, mentions);
    stack.builds_and_tests(
        folder,
        if folder.has("gradlew") {
            "./gradlew"
        } else {
            "gradle"
        },
    );
}

pub fn cmake(folder: &Folder, stack: &mut Stack) {
    let Some(script) = folder.text("CMakeLists.txt", stack) else {
        return;
    };
    let script = without_comments(&script, "#", "\n").to_lowercase();
    let project = script
        .split_once("project(")
        .and_then(|(_, rest)| rest.split(')').next());
    for word in project.unwrap_or_default().split_whitespace().skip(1) {
        match word {
            "c" => stack.languages.push("C"),
            "cxx" => stack.languages.push("C++"),
            _ => {}
        }
    }
    stack.tools.push("CMake");
    stack.command(folder, Task::Build, "cmake -B build && cmake --build build");
    if script.contains("enable_testing(") || script.contains("include(ctest)") {
        stack.command(folder, Task::Test, "ctest --test-dir build");
    }
}

/// Those whose manifest tells enough by being there.
pub fn others(folder: &Folder, stack: &mut Stack) {
    if folder.has("Package.swift") {
        stack.languages.push("Swift");
        stack.builds_and_tests(folder, "swift");
    }
    for (manifest, language, tool, program) in [
        ("mix.exs", "Elixir", "Mix", "mix"),
        ("build.sbt", "Scala", "sbt", "sbt"),
    ] {
        if folder.has(manifest) {
            stack.languages.push(language);
            stack.tools.push(tool);
            stack.command(folder, Task::Build, &format!("{program} compile"));
            stack.command(folder, Task::Test, &format!("{program} test"));
        }
    }
    let languages = [("csproj", "C#"), ("fsproj", "F#")];
    stack.languages.extend(
        languages
            .iter()
            .filter(|it| folder.has_extension(it.0))
            .map(|it| it.1),
    );
    if ["csproj", "fsproj", "sln", "slnx"]
        .iter()
        .any(|it| folder.has_extension(it))
    {
        stack.tools.push(".NET");
        stack.builds_and_tests(folder, "dotnet");
    }
}

fn without_comments(text: &str, open: &str, close: &str) -> String {
    let mut parts = text.split(open);
    let first = parts.next();
    let rest = parts.filter_map(|part| Some(part.split_once(close)?.1));
    first.into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

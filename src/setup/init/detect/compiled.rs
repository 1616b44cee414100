//! Detects the tools that bring their own build and test commands.

use super::manifest_folder::{ManifestFolder, toml_at};
use super::stack::{BuildTask, Stack};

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
const GRADLE_SCRIPTS: &[&str] = &[
    "build.gradle.kts",
    "build.gradle",
    "settings.gradle.kts",
    "settings.gradle",
];

pub fn cargo(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_toml("Cargo.toml", &mut stack.warnings) else {
        return;
    };
    let has = |path: &str| toml_at(&manifest, path).is_some();
    let has_anywhere = |path: &str| has(path) || has(&format!("workspace.{path}"));
    stack.languages.push("Rust");
    stack.tools.push("Cargo");
    stack.add_frameworks(RUST_FRAMEWORKS, |name| {
        has_anywhere(&format!("dependencies.{name}"))
    });
    // Beside a root package, members are left out unless asked for.
    let flag = if has("package") && has("workspace.members") {
        " --workspace"
    } else {
        ""
    };
    stack.add_command(folder, BuildTask::Build, &format!("cargo build{flag}"));
    stack.add_command(folder, BuildTask::Test, &format!("cargo test{flag}"));
    if has_anywhere("lints.clippy") || folder.has_any(&["clippy.toml", ".clippy.toml"]) {
        stack.add_command(folder, BuildTask::Lint, &format!("cargo clippy{flag}"));
    }
}

pub fn go(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_text("go.mod", &mut stack.warnings) else {
        return;
    };
    stack.languages.push("Go");
    stack.add_frameworks(GO_FRAMEWORKS, |module| {
        manifest.lines().any(|line| requires_directly(line, module))
    });
    stack.add_command(folder, BuildTask::Build, "go build ./...");
    stack.add_command(folder, BuildTask::Test, "go test ./...");
    if folder.has_any(&[".golangci.yml", ".golangci.yaml", ".golangci.toml"]) {
        stack.add_command(folder, BuildTask::Lint, "golangci-lint run");
    }
}

/// Returns whether a line of go.mod names `module`, in any major version, as a direct dependency.
fn requires_directly(line: &str, module: &str) -> bool {
    if line.contains("// indirect") {
        return false;
    }
    let requirement = line.trim().trim_start_matches("require ");
    let required = requirement.split_whitespace().next().unwrap_or_default();
    required
        .strip_prefix(module)
        .is_some_and(|version| version.is_empty() || version.starts_with("/v"))
}

pub fn maven(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_text("pom.xml", &mut stack.warnings) else {
        return;
    };
    let manifest = without_comments(&manifest, "<!--", "-->");
    let language = if manifest.contains("kotlin-maven-plugin") {
        "Kotlin"
    } else if manifest.contains("scala-maven-plugin") {
        "Scala"
    } else {
        "Java"
    };
    stack.languages.push(language);
    stack.tools.push("Maven");
    stack.add_frameworks(JVM_FRAMEWORKS, |group| manifest.contains(group));
    let program = if folder.has("mvnw") { "./mvnw" } else { "mvn" };
    stack.add_command(folder, BuildTask::Build, &format!("{program} package"));
    stack.add_command(folder, BuildTask::Test, &format!("{program} test"));
}

pub fn gradle(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(name) = folder.first_of(GRADLE_SCRIPTS) else {
        return;
    };
    let Some(script) = folder.read_text(name, &mut stack.warnings) else {
        return;
    };
    let code: Vec<&str> = script
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//"))
        .collect();
    let mentions = |word: &str| code.iter().any(|line| line.contains(word));
    // A script in Kotlin may well build Java, so only plugins count.
    let kotlin_plugins = ["kotlin(\"", "org.jetbrains.kotlin", "plugins.kotlin"];
    let java_plugins = ["'java'", "\"java\"", "java-library"];
    if kotlin_plugins.into_iter().any(mentions) {
        stack.languages.push("Kotlin");
    } else if java_plugins.into_iter().any(mentions) || code.contains(&"java") {
        stack.languages.push("Java");
    }
    stack.tools.push("Gradle");
    stack.add_frameworks(JVM_FRAMEWORKS, mentions);
    let program = if folder.has("gradlew") {
        "./gradlew"
    } else {
        "gradle"
    };
    stack.add_build_and_test(folder, program);
}

pub fn cmake(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(script) = folder.read_text("CMakeLists.txt", &mut stack.warnings) else {
        return;
    };
    let script = without_comments(&script, "#", "\n").to_lowercase();
    if let Some((_, rest)) = script.split_once("project(") {
        let arguments = rest.split(')').next().unwrap_or_default();
        // The first is the project's name.
        for argument in arguments.split_whitespace().skip(1) {
            match argument {
                "c" => stack.languages.push("C"),
                "cxx" => stack.languages.push("C++"),
                _ => {}
            }
        }
    }
    stack.tools.push("CMake");
    let build = "cmake -B build && cmake --build build";
    stack.add_command(folder, BuildTask::Build, build);
    if script.contains("enable_testing(") || script.contains("include(ctest)") {
        stack.add_command(folder, BuildTask::Test, "ctest --test-dir build");
    }
}

pub fn swift(folder: &ManifestFolder, stack: &mut Stack) {
    if folder.has("Package.swift") {
        stack.languages.push("Swift");
        stack.add_build_and_test(folder, "swift");
    }
}

pub fn mix_and_sbt(folder: &ManifestFolder, stack: &mut Stack) {
    for (manifest, language, tool, program) in [
        ("mix.exs", "Elixir", "Mix", "mix"),
        ("build.sbt", "Scala", "sbt", "sbt"),
    ] {
        if folder.has(manifest) {
            stack.languages.push(language);
            stack.tools.push(tool);
            stack.add_command(folder, BuildTask::Build, &format!("{program} compile"));
            stack.add_command(folder, BuildTask::Test, &format!("{program} test"));
        }
    }
}

pub fn dotnet(folder: &ManifestFolder, stack: &mut Stack) {
    if folder.has_extension("csproj") {
        stack.languages.push("C#");
    }
    if folder.has_extension("fsproj") {
        stack.languages.push("F#");
    }
    let extensions = ["csproj", "fsproj", "sln", "slnx"];
    if extensions
        .iter()
        .any(|extension| folder.has_extension(extension))
    {
        stack.tools.push(".NET");
        stack.add_build_and_test(folder, "dotnet");
    }
}

/// Replaces each comment, from `open` to `close`, with a space.
fn without_comments(text: &str, open: &str, close: &str) -> String {
    let mut parts = text.split(open);
    let mut code = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((_, after_comment)) = part.split_once(close) {
            code.push(' ');
            code.push_str(after_comment);
        }
    }
    code
}

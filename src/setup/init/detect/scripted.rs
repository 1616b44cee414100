//! Detects Node, Deno and PHP, whose manifests name their own scripts, and Ruby.

use serde_json::Value;

use super::manifest_folder::ManifestFolder;
use super::stack::{BuildTask, Stack};

/// Each lock file with its package manager, in order of trust: a stray package-lock.json is the
/// likeliest leftover.
const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];
const NODE_FRAMEWORKS: &[(&str, &str)] = &[
    ("@angular/core", "Angular"),
    ("@nestjs/core", "NestJS"),
    ("astro", "Astro"),
    ("electron", "Electron"),
    ("express", "Express"),
    ("fastify", "Fastify"),
    ("hono", "Hono"),
    ("next", "Next.js"),
    ("nuxt", "Nuxt"),
    ("react", "React"),
    ("react-native", "React Native"),
    ("svelte", "Svelte"),
    ("vue", "Vue"),
];
const PHP_FRAMEWORKS: &[(&str, &str)] = &[
    ("laravel/framework", "Laravel"),
    ("symfony/framework-bundle", "Symfony"),
];
const RUBY_FRAMEWORKS: &[(&str, &str)] = &[("rails", "Rails"), ("sinatra", "Sinatra")];

pub fn node(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_json("package.json", &mut stack.warnings) else {
        return;
    };
    let groups = ["dependencies", "devDependencies", "peerDependencies"];
    let depends_on = |name: &str| {
        groups
            .iter()
            .any(|group| manifest[group].get(name).is_some())
    };
    if depends_on("typescript") || folder.has("tsconfig.json") {
        stack.languages.push("TypeScript");
    } else {
        stack.languages.push("JavaScript");
    }
    stack.add_frameworks(NODE_FRAMEWORKS, depends_on);

    let manager = package_manager(folder, &manifest);
    if let Some(manager) = manager {
        stack.tools.push(manager);
    }
    // Always `run`: `bun test` and `bun build` are bun's own, and not the scripts.
    let runner = format!("{} run", manager.unwrap_or("npm"));
    add_scripts(folder, stack, &manifest["scripts"], &runner);
}

/// Returns the manager that package.json declares, if it is a known one, or else that of a lock
/// file.
fn package_manager(folder: &ManifestFolder, manifest: &Value) -> Option<&'static str> {
    let name_and_version = manifest["packageManager"].as_str().unwrap_or_default();
    let declared = name_and_version.split('@').next().unwrap_or_default();
    let by_declaration = LOCK_FILES.iter().find(|(_, manager)| *manager == declared);
    let by_lock_file = LOCK_FILES.iter().find(|(file, _)| folder.has(file));
    let (_, manager) = by_declaration.or(by_lock_file)?;
    Some(manager)
}

pub fn deno(folder: &ManifestFolder, stack: &mut Stack) {
    if let Some(name) = folder.first_of(&["deno.json", "deno.jsonc"])
        && let Some(manifest) = folder.read_json(name, &mut stack.warnings)
    {
        stack.tools.push("Deno");
        add_scripts(folder, stack, &manifest["tasks"], "deno task");
    }
}

pub fn composer(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_json("composer.json", &mut stack.warnings) else {
        return;
    };
    stack.languages.push("PHP");
    stack.tools.push("Composer");
    stack.add_frameworks(PHP_FRAMEWORKS, |name| {
        manifest["require"].get(name).is_some()
    });
    add_scripts(folder, stack, &manifest["scripts"], "composer run-script");
}

pub fn bundler(folder: &ManifestFolder, stack: &mut Stack) {
    let Some(manifest) = folder.read_text("Gemfile", &mut stack.warnings) else {
        return;
    };
    let gems: Vec<&str> = manifest.lines().filter_map(gem_name).collect();
    stack.languages.push("Ruby");
    stack.tools.push("Bundler");
    stack.add_frameworks(RUBY_FRAMEWORKS, |name| gems.contains(&name));
    for (task, program) in [(BuildTask::Test, "rspec"), (BuildTask::Lint, "rubocop")] {
        // A plugin such as `rspec-rails` counts too.
        let is_used = gems
            .iter()
            .any(|gem| gem.split('-').next() == Some(program));
        if is_used {
            stack.add_command(folder, task, &format!("bundle exec {program}"));
        }
    }
}

/// Returns the name in a line such as `gem "rails"`.
fn gem_name(line: &str) -> Option<&str> {
    let arguments = line.trim().strip_prefix("gem ")?;
    arguments.split(['"', '\'']).nth(1)
}

/// Adds a command for each task that has a script of its name.
fn add_scripts(folder: &ManifestFolder, stack: &mut Stack, scripts: &Value, runner: &str) {
    for &task in BuildTask::ALL {
        if let Some(script) = scripts.get(task.name())
            && !is_placeholder(script)
        {
            stack.add_command(folder, task, &format!("{runner} {task}"));
        }
    }
}

/// Returns whether a script is empty, or is the test script of `npm init`, which only fails.
fn is_placeholder(script: &Value) -> bool {
    script
        .as_str()
        .is_some_and(|text| text.trim().is_empty() || text.contains("no test specified"))
}

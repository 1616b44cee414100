//! Manifests that name their own scripts: package.json, deno.json and composer.json. And Ruby's.

use serde_json::Value;

use super::folder::Folder;
use super::{Stack, Task};

/// In order of trust: a stray package-lock.json is the likeliest leftover.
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

pub fn node(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.json("package.json", stack) else {
        return;
    };
    let depends_on = |name: &str| {
        let groups = ["dependencies", "devDependencies", "peerDependencies"];
        groups
            .iter()
            .any(|group| manifest[group].get(name).is_some())
    };
    let is_typed = depends_on("typescript") || folder.has("tsconfig.json");
    stack
        .languages
        .push(if is_typed { "TypeScript" } else { "JavaScript" });
    stack.frameworks(NODE_FRAMEWORKS, depends_on);
    let declared = manifest["packageManager"]
        .as_str()
        .and_then(|it| it.split('@').next());
    let manager = (LOCK_FILES
        .iter()
        .find(|(_, manager)| Some(*manager) == declared))
    .or_else(|| LOCK_FILES.iter().find(|(file, _)| folder.has(file)))
    .map(|(_, manager)| *manager);
    stack.tools.extend(manager);
    // Always `run`: `bun test` and `bun build` are bun's own, and not the scripts.
    scripts(
        folder,
        stack,
        &manifest["scripts"],
        &format!("{} run", manager.unwrap_or("npm")),
    );
}

pub fn deno(folder: &Folder, stack: &mut Stack) {
    let name = folder.first_of(&["deno.json", "deno.jsonc"]);
    let Some(manifest) = name.and_then(|name| folder.json(name, stack)) else {
        return;
    };
    stack.tools.push("Deno");
    scripts(folder, stack, &manifest["tasks"], "deno task");
}

pub fn composer(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.json("composer.json", stack) else {
        return;
    };
    stack.languages.push("PHP");
    stack.tools.push("Composer");
    stack.frameworks(PHP_FRAMEWORKS, |name| {
        manifest["require"].get(name).is_some()
    });
    scripts(folder, stack, &manifest["scripts"], "composer run-script");
}

pub fn bundler(folder: &Folder, stack: &mut Stack) {
    let Some(manifest) = folder.text("Gemfile", stack) else {
        return;
    };
    let gems = manifest
        .lines()
        .filter_map(|line| line.trim().strip_prefix("gem "));
    let gems: Vec<&str> = gems
        .filter_map(|rest| rest.split(['"', '\'']).nth(1))
        .collect();
    stack.languages.push("Ruby");
    stack.tools.push("Bundler");
    stack.frameworks(RUBY_FRAMEWORKS, |name| gems.contains(&name));
    for (task, program) in [(Task::Test, "rspec"), (Task::Lint, "rubocop")] {
        if gems
            .iter()
            .any(|gem| gem.split('-').next() == Some(program))
        {
            stack.command(folder, task, &format!("bundle exec {program}"));
        }
    }
}

fn scripts(folder: &Folder, stack: &mut Stack, scripts: &Value, runner: &str) {
    // `npm init` writes a test script that only fails.
    let is_real = |script: &Value| {
        script
            .as_str()
            .is_none_or(|it| !it.trim().is_empty() && !it.contains("no test specified"))
    };
    for &task in Task::ALL {
        if scripts.get(task.name()).is_some_and(is_real) {
            stack.command(folder, task, &format!("{runner} {task}"));
        }
    }
}

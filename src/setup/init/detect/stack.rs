//! What has been detected so far.

use std::collections::BTreeMap;

use super::manifest_folder::ManifestFolder;
use crate::memory::project_memory::GUESSED_KEY;
use crate::model::{JsonObject, word_enum};

word_enum!(BuildTask { Build = "build", Test = "test", Lint = "lint", Dev = "dev" });

#[derive(Default)]
pub struct Stack {
    pub(super) languages: Vec<&'static str>,
    frameworks: Vec<&'static str>,
    pub(super) tools: Vec<&'static str>,
    /// Each runs from the project's root.
    pub(super) commands: BTreeMap<BuildTask, Vec<String>>,
    /// About manifests that could not be read.
    pub warnings: Vec<String>,
}

/// A section of project-memory.json.
pub struct DetectedSection {
    pub key: &'static str,
    pub values: JsonObject,
}

impl Stack {
    /// Returns the sections of project-memory.json, without the keys of which nothing is known.
    pub fn sections(&self) -> [DetectedSection; 2] {
        [self.tech_stack_section(), self.build_section()]
    }

    fn tech_stack_section(&self) -> DetectedSection {
        let mut values = JsonObject::new();
        for (key, names) in [
            ("languages", &self.languages),
            ("frameworks", &self.frameworks),
            ("tools", &self.tools),
        ] {
            if !names.is_empty() {
                values.insert(key.into(), without_repeats(names).into());
            }
        }
        let key = "techStack";
        DetectedSection { key, values }
    }

    fn build_section(&self) -> DetectedSection {
        let mut values = JsonObject::new();
        for (task, commands) in &self.commands {
            let value = match &commands[..] {
                [only] => only.as_str().into(),
                several => several.into(),
            };
            values.insert(format!("{task}Command"), value);
        }
        if !values.is_empty() {
            let commands: Vec<String> = self.commands.values().flatten().cloned().collect();
            values.insert(GUESSED_KEY.into(), commands.into());
        }
        let key = "build";
        DetectedSection { key, values }
    }

    /// Adds a command that is to run in `folder`.
    pub(super) fn add_command(&mut self, folder: &ManifestFolder, task: BuildTask, command: &str) {
        let commands = self.commands.entry(task).or_default();
        commands.push(folder.command_from_root(command));
    }

    /// Adds the commands of a tool that has `build` and `test` built in.
    pub(super) fn add_build_and_test(&mut self, folder: &ManifestFolder, program: &str) {
        self.add_command(folder, BuildTask::Build, &format!("{program} build"));
        self.add_command(folder, BuildTask::Test, &format!("{program} test"));
    }

    /// Adds the frameworks in use. `known` pairs a dependency with the name of its framework.
    pub(super) fn add_frameworks(
        &mut self,
        known: &[(&str, &'static str)],
        depends_on: impl Fn(&str) -> bool,
    ) {
        for (dependency, framework) in known {
            if depends_on(dependency) {
                self.frameworks.push(framework);
            }
        }
    }
}

fn without_repeats(names: &[&'static str]) -> Vec<&'static str> {
    let mut unique = Vec::new();
    for &name in names {
        if !unique.contains(&name) {
            unique.push(name);
        }
    }
    unique
}

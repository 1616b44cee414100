//! The project's stack and commands, as far as its manifests state them.
//!
//! A command is reported if the manifest defines it, or if the manifest's tool has it built in.
//! No text of a manifest becomes part of a command, and nothing is run.

mod compiled;
mod folder;
mod python;
mod scripted;
mod task_runners;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};

use crate::model::word_enum;
use folder::Folder;

const ECOSYSTEMS: [fn(&Folder, &mut Stack); 11] = [
    compiled::cargo,
    compiled::go,
    compiled::maven,
    compiled::gradle,
    compiled::cmake,
    compiled::others,
    python::python,
    scripted::node,
    scripted::deno,
    scripted::composer,
    scripted::bundler,
];

word_enum!(Task { Build = "build", Test = "test", Lint = "lint", Dev = "dev" });

#[derive(Default)]
pub struct Stack {
    languages: Vec<&'static str>,
    frameworks: Vec<&'static str>,
    tools: Vec<&'static str>,
    commands: BTreeMap<Task, Vec<String>>,
    /// About manifests that could not be read.
    pub warnings: Vec<String>,
}

/// Reads the manifests in `root`, or if no language has one there, those one folder down.
pub fn detect(root: &Path) -> Stack {
    let mut stack = Stack::default();
    let top = Folder::top(root);
    stack.read(&top);
    if stack.tools.is_empty() && stack.languages.is_empty() {
        top.subprojects().for_each(|folder| stack.read(&folder));
    }
    task_runners::task_runners(&top, &mut stack);
    stack
}

impl Stack {
    /// The sections of project-memory.json, without the keys of which nothing is known.
    pub fn sections(&self) -> [(&'static str, Map<String, Value>); 2] {
        let lists = [
            ("languages", &self.languages),
            ("frameworks", &self.frameworks),
            ("tools", &self.tools),
        ];
        let stack = lists
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(key, names)| {
                let firsts = names
                    .iter()
                    .enumerate()
                    .filter(|(at, it)| !names[..*at].contains(it));
                (key.to_owned(), firsts.map(|(_, name)| *name).collect())
            });
        let build = self.commands.iter().map(|(task, commands)| {
            let value = match &commands[..] {
                [only] => only.as_str().into(),
                several => several.into(),
            };
            (format!("{task}Command"), value)
        });
        [("techStack", stack.collect()), ("build", build.collect())]
    }

    fn read(&mut self, folder: &Folder) {
        ECOSYSTEMS.iter().for_each(|read| read(folder, self));
    }

    fn command(&mut self, folder: &Folder, task: Task, command: &str) {
        self.commands
            .entry(task)
            .or_default()
            .push(folder.command_from_root(command));
    }

    /// For a tool whose `build` and `test` are built in.
    fn builds_and_tests(&mut self, folder: &Folder, program: &str) {
        for task in [Task::Build, Task::Test] {
            self.command(folder, task, &format!("{program} {task}"));
        }
    }

    /// `known` pairs a dependency with the name of its framework.
    fn frameworks(&mut self, known: &[(&str, &'static str)], depends_on: impl Fn(&str) -> bool) {
        self.frameworks.extend(
            known
                .iter()
                .filter(|(it, _)| depends_on(it))
                .map(|(_, name)| name),
        );
    }
}

//! Detects the project's stack and commands, as far as its manifests state them.
//!
//! A command is reported if the manifest defines it, or if the manifest's tool has it built in.
//! No text of a manifest becomes part of a command, and nothing is run.

mod compiled;
mod manifest_folder;
mod python;
mod scripted;
mod stack;
mod task_runners;
#[cfg(test)]
mod tests;

use std::path::Path;

use manifest_folder::ManifestFolder;
pub use stack::DetectedSection;
use stack::Stack;

/// Reads the manifests in `root`, or if no language has one there, those one folder down.
pub fn detect(root: &Path) -> Stack {
    let mut stack = Stack::default();
    let top = ManifestFolder::top(root);
    read_manifests(&top, &mut stack);
    if stack.tools.is_empty() && stack.languages.is_empty() {
        for folder in top.subprojects() {
            read_manifests(&folder, &mut stack);
        }
    }
    task_runners::detect(&top, &mut stack);
    stack
}

fn read_manifests(folder: &ManifestFolder, stack: &mut Stack) {
    compiled::cargo(folder, stack);
    compiled::go(folder, stack);
    compiled::maven(folder, stack);
    compiled::gradle(folder, stack);
    compiled::cmake(folder, stack);
    compiled::swift(folder, stack);
    compiled::mix_and_sbt(folder, stack);
    compiled::dotnet(folder, stack);
    python::detect(folder, stack);
    scripted::node(folder, stack);
    scripted::deno(folder, stack);
    scripted::composer(folder, stack);
    scripted::bundler(folder, stack);
}

//! What an agent does, in no client's terms.

use std::path::Path;

use super::edits::edit_of;
use super::touched::{TouchedFile, touched_by_shell, touched_by_tool};
use crate::model::{Result, digest};
use crate::shell::{self, NamedFile, SimpleCommand};
use crate::triggers::{Cues, ToolAction};

#[derive(Debug, PartialEq, Eq)]
pub enum ToolCall {
    Files(Vec<NamedFile>),
    Shell(String),
    /// It starts a subagent with this task.
    Subagent(String),
    Other,
}

/// A tool call with its shell line parsed, and its paths found in the project.
#[derive(Default)]
pub struct ToolStep {
    pub commands: Vec<SimpleCommand>,
    pub files: Vec<TouchedFile>,
}

impl ToolStep {
    /// Relative paths start at `folder`. Those that lead out of the project are left out.
    pub fn of(tool_call: &ToolCall, root: &Path, folder: &Path) -> Result<Self> {
        Ok(match tool_call {
            ToolCall::Files(named) => Self {
                commands: Vec::new(),
                files: touched_by_tool(named, root, folder),
            },
            ToolCall::Shell(line) => {
                let commands = shell::parse(line)?;
                Self {
                    files: touched_by_shell(&commands, root, folder),
                    commands,
                }
            }
            ToolCall::Subagent(_) | ToolCall::Other => Self::default(),
        })
    }

    pub fn cues(&self, root: &Path) -> Cues {
        Cues {
            files: self.files.iter().map(|file| file.in_view(root)).collect(),
            commands: self.commands.clone(),
            ..Cues::default()
        }
    }

    pub fn action(&self, root: &Path) -> ToolAction {
        ToolAction {
            commands: self.commands.clone(),
            changes: self
                .files
                .iter()
                .filter_map(|file| edit_of(file, root))
                .collect(),
        }
    }

    /// Returns a digest that is the same when the work is tried again, even with other options or
    /// another pipe. It is `None` for a step that only looks around.
    pub fn work_digest(&self) -> Option<String> {
        let mut words = Vec::new();
        for command in self.commands.iter().filter(|command| command.does_work()) {
            words.push(command.program.as_str());
            words.extend(
                command
                    .args
                    .iter()
                    .map(String::as_str)
                    .filter(|arg| !arg.starts_with('-')),
            );
        }
        (!words.is_empty()).then(|| digest(words.join("\n")))
    }
}

//! What a guard is on, and whether an action runs into it.

use std::cell::OnceCell;

use regex::Regex;

use super::action::{AddedLine, FileEdit, ToolAction};
use super::command::CommandTrigger;
use super::pattern;
use super::reason::Reason;
use crate::model::field::{ADDS, COMMANDS, FILES};
use crate::model::{Anchor, Entry, GuardMode, collapse_parent_dirs};
use crate::shell::{self, Access, SimpleCommand};

/// The store quotes the very lines that its guards are on, so `adds` does not hold there.
const STORE_PREFIX: &str = ".agi-mcp/";

pub struct Guard {
    pub mode: GuardMode,
    pub commands: Vec<String>,
    pub adds: Vec<String>,
    files: Vec<Anchor>,
    /// For each of `adds`. One that does not compile is skipped.
    compiled: OnceCell<Vec<Option<Regex>>>,
}

impl Guard {
    /// Returns `None` for an entry that is no guard.
    pub fn of(entry: &Entry) -> Option<Self> {
        let mode = entry.guard_mode()?;
        let files = entry.get(FILES).unwrap_or_default();
        Some(Self {
            mode,
            commands: entry.get(COMMANDS).unwrap_or_default(),
            adds: entry.get(ADDS).unwrap_or_default(),
            files: files.iter().map(|file| Anchor::parse(file)).collect(),
            compiled: OnceCell::new(),
        })
    }

    /// Returns the files that may not be changed at all. Beside `adds` or `commands`, none.
    pub fn frozen_files(&self) -> &[Anchor] {
        if self.commands.is_empty() && self.adds.is_empty() {
            &self.files
        } else {
            &[]
        }
    }

    /// Returns whether it is on changes to files, which git's history can show.
    pub fn is_on_changes(&self) -> bool {
        !self.adds.is_empty() || !self.frozen_files().is_empty()
    }

    /// Returns what it is on, each completing "it stops …".
    pub fn targets(&self) -> Vec<String> {
        let mut targets = Vec::new();
        for command in &self.commands {
            targets.push(format!("running {command}"));
        }
        for file in self.frozen_files() {
            targets.push(format!("changing {}", file.path));
        }
        let paths: Vec<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
        let place = if paths.is_empty() {
            "any file".into()
        } else {
            paths.join(", ")
        };
        for pattern in &self.adds {
            targets.push(format!("adding /{pattern}/ to {place}"));
        }
        targets
    }

    /// Returns the first of its triggers that the action runs into.
    pub fn stops(&self, action: &ToolAction) -> Option<Reason> {
        self.stops_command(&action.commands)
            .or_else(|| action.changes.iter().find_map(|edit| self.stops_edit(edit)))
    }

    fn stops_command(&self, commands: &[SimpleCommand]) -> Option<Reason> {
        let is_run = |text: &&String| CommandTrigger::is_run(text, commands);
        self.commands
            .iter()
            .find(is_run)
            .cloned()
            .map(Reason::Command)
    }

    pub fn stops_edit(&self, edit: &FileEdit) -> Option<Reason> {
        if let Some(file) = self.frozen_files().iter().find(|file| edit.changes(file)) {
            return Some(Reason::File(file.to_string()));
        }
        let (_, pattern) = self.stopped_lines(edit).next()?;
        Some(Reason::Adds(pattern.into()))
    }

    /// Returns each added line that matches, with its pattern.
    pub fn stopped_lines<'a>(
        &'a self,
        edit: &'a FileEdit,
    ) -> impl Iterator<Item = (&'a AddedLine, &'a str)> {
        let is_within = !self.adds.is_empty()
            && !edit.path.starts_with(STORE_PREFIX)
            && (self.files.is_empty() || self.files.iter().any(|file| edit.is_within(file)));
        let lines = if is_within {
            edit.added.as_slice()
        } else {
            &[]
        };
        lines
            .iter()
            .filter_map(|line| Some((line, self.pattern_for(&line.text)?)))
    }

    fn pattern_for(&self, line: &str) -> Option<&str> {
        let compile = || {
            self.adds
                .iter()
                .map(|text| pattern::compile(text).ok())
                .collect()
        };
        let mut compiled = self.compiled.get_or_init(compile).iter().flatten();
        compiled
            .find(|regex| regex.is_match(line))
            .map(Regex::as_str)
    }

    /// An example may be a shell line, a line of code or a path, and is tried as each.
    pub fn stops_example(&self, example: &str) -> bool {
        let commands = shell::parse(example).unwrap_or_default();
        let mut paths = vec![Anchor::parse(example).path];
        for file in commands.iter().flat_map(SimpleCommand::files) {
            if !matches!(file.access, Access::Read(_)) {
                paths.push(
                    collapse_parent_dirs(&file.path)
                        .to_string_lossy()
                        .into_owned(),
                );
            }
        }
        // A shell line that only names a file would pass for a path that ends in its name.
        if commands.iter().any(|command| !command.args.is_empty()) {
            paths.remove(0);
        }
        let is_frozen = |path: &String| {
            self.frozen_files()
                .iter()
                .any(|file| file.covers(&Anchor::whole(path).path))
        };
        self.stops_command(&commands).is_some()
            || paths.iter().any(is_frozen)
            || example.lines().any(|line| self.pattern_for(line).is_some())
    }
}

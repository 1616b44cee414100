//! A folder that may hold manifests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use toml_edit::Item;

use super::Stack;
use crate::format::json;
use crate::model::Diagnostic;
use crate::setup::init::project_file::{ProjectFile, parse_toml};

/// Their manifests are not the project's own.
const SIDE_FOLDERS: [&str; 14] = [
    "build",
    "dist",
    "doc",
    "docs",
    "example",
    "examples",
    "fixtures",
    "node_modules",
    "samples",
    "target",
    "test",
    "tests",
    "third_party",
    "vendor",
];

pub struct Folder<'a> {
    root: &'a Path,
    /// `None` for the root itself.
    name: Option<&'a str>,
    /// Listed once, so that names match by case on every file system.
    entries: BTreeSet<String>,
}

impl<'a> Folder<'a> {
    pub fn top(root: &'a Path) -> Self {
        Self::list(root, None)
    }

    fn list(root: &'a Path, name: Option<&'a str>) -> Self {
        let entries = fs::read_dir(root.join(name.unwrap_or(".")))
            .into_iter()
            .flatten()
            .flatten();
        let entries = entries
            .filter_map(|it| it.file_name().into_string().ok())
            .collect();
        Self {
            root,
            name,
            entries,
        }
    }

    /// Only folders whose names need no quoting in a shell.
    pub fn subprojects(&self) -> impl Iterator<Item = Folder<'_>> {
        let is_subproject = |name: &&String| {
            name.starts_with(char::is_alphanumeric)
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "._-".contains(c))
                && !SIDE_FOLDERS.contains(&name.as_str())
                && fs::symlink_metadata(self.root.join(name)).is_ok_and(|it| it.is_dir())
        };
        self.entries
            .iter()
            .filter(is_subproject)
            .map(|name| Folder::list(self.root, Some(name)))
    }

    pub fn command_from_root(&self, command: &str) -> String {
        self.name
            .map_or_else(|| command.into(), |name| format!("cd {name} && {command}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains(name)
    }

    pub fn first_of<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        names.iter().copied().find(|name| self.has(name))
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.entries
            .iter()
            .any(|name| name.rsplit_once('.').is_some_and(|it| it.1 == extension))
    }

    pub fn text(&self, name: &str, stack: &mut Stack) -> Option<String> {
        self.parse(name, stack, |text| Ok(text.to_owned()))
    }

    pub fn json(&self, name: &str, stack: &mut Stack) -> Option<Value> {
        self.parse(name, stack, json::parse_object)
            .map(Value::Object)
    }

    pub fn toml(&self, name: &str, stack: &mut Stack) -> Option<Item> {
        self.parse(name, stack, parse_toml)
            .map(|document| document.as_item().clone())
    }

    fn parse<T>(
        &self,
        name: &str,
        stack: &mut Stack,
        parse: impl FnOnce(&str) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        if !self.has(name) {
            return None;
        }
        let path = self
            .name
            .map_or_else(|| name.into(), |folder| format!("{folder}/{name}"));
        ProjectFile::read(self.root, &path)
            .and_then(|file| file.parse(|source| parse(&source.text)))
            .map_err(|cause| {
                stack
                    .warnings
                    .push(format!("{cause} Nothing was detected from it."))
            })
            .ok()
    }
}

/// The item at a dotted path.
pub fn toml_at<'a>(top: &'a Item, path: &str) -> Option<&'a Item> {
    path.split('.').try_fold(top, |item, key| item.get(key))
}

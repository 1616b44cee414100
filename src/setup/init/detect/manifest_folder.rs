//! A folder that may hold manifests.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use toml_edit::Item;

use crate::format::json;
use crate::model::Diagnostic;
use crate::setup::init::project_file::{ProjectFile, parse_toml};

/// Folders whose manifests are not the project's own.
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

pub struct ManifestFolder<'a> {
    root: &'a Path,
    /// `None` for the root itself.
    name: Option<&'a str>,
    /// Listed once, so that names match by case on every file system.
    file_names: BTreeSet<String>,
}

impl<'a> ManifestFolder<'a> {
    pub fn top(root: &'a Path) -> Self {
        Self::list(root, None)
    }

    /// Lists the folder. One that cannot be read counts as empty.
    fn list(root: &'a Path, name: Option<&'a str>) -> Self {
        let file_names = match fs::read_dir(root.join(name.unwrap_or("."))) {
            Ok(listing) => listing
                .filter_map(|file| file.ok()?.file_name().into_string().ok())
                .collect(),
            Err(_) => BTreeSet::new(),
        };
        Self {
            root,
            name,
            file_names,
        }
    }

    /// Returns the folders one level down that may hold a part of the project.
    pub fn subprojects(&self) -> impl Iterator<Item = ManifestFolder<'_>> {
        self.file_names
            .iter()
            .filter(|name| self.is_subproject(name))
            .map(|name| ManifestFolder::list(self.root, Some(name)))
    }

    fn is_subproject(&self, name: &str) -> bool {
        needs_no_shell_quoting(name)
            && !SIDE_FOLDERS.contains(&name)
            && fs::symlink_metadata(self.root.join(name)).is_ok_and(|metadata| metadata.is_dir())
    }

    /// Returns the shell command that, started at the root, runs `command` in this folder.
    pub fn command_from_root(&self, command: &str) -> String {
        match self.name {
            Some(name) => format!("cd {name} && {command}"),
            None => command.into(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.file_names.contains(name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.first_of(names).is_some()
    }

    /// Returns the first of `names` that is in the folder.
    pub fn first_of<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        names.iter().copied().find(|name| self.has(name))
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        let suffix = format!(".{extension}");
        self.file_names.iter().any(|name| name.ends_with(&suffix))
    }

    pub fn read_text(&self, name: &str, warnings: &mut Vec<String>) -> Option<String> {
        self.read(name, warnings, |text| Ok(text.to_owned()))
    }

    pub fn read_json(&self, name: &str, warnings: &mut Vec<String>) -> Option<Value> {
        let object = self.read(name, warnings, json::parse_object)?;
        Some(Value::Object(object))
    }

    pub fn read_toml(&self, name: &str, warnings: &mut Vec<String>) -> Option<Item> {
        let document = self.read(name, warnings, parse_toml)?;
        Some(document.as_item().clone())
    }

    /// Reads and parses a manifest. Returns `None` for a missing one, and with a warning for a
    /// broken one.
    fn read<T>(
        &self,
        name: &str,
        warnings: &mut Vec<String>,
        parse: impl FnOnce(&str) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        if !self.has(name) {
            return None;
        }
        let path = match self.name {
            Some(folder) => format!("{folder}/{name}"),
            None => name.into(),
        };
        let parsed = ProjectFile::read(self.root, &path)
            .and_then(|file| file.parse(|source| parse(&source.text)));
        match parsed {
            Ok(manifest) => Some(manifest),
            Err(cause) => {
                warnings.push(format!("{cause} Nothing was detected from it."));
                None
            }
        }
    }
}

fn needs_no_shell_quoting(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c))
}

/// Returns the item at a dotted path.
pub fn toml_at<'a>(top: &'a Item, path: &str) -> Option<&'a Item> {
    path.split('.').try_fold(top, |item, key| item.get(key))
}

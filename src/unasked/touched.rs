//! Which files of the project a tool call touches.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::anchors::text_of;
use crate::model::{Glob, LinkPolicy, RepoPath, collapse_parent_dirs};
use crate::shell::{Access, NamedFile, Replacement, SimpleCommand};
use crate::triggers::{FileInView, PartInView};

/// Of one call. Each costs a few questions to the file system.
const MAX_FILES: usize = 500;
/// How many names of a folder a shell's glob is held against.
const MAX_LISTED: usize = 10_000;
const MAX_PATH_BYTES: usize = 4_096;

pub struct TouchedFile {
    /// From the project's root.
    pub path: String,
    pub access: Access,
}

pub fn touched_by_tool(named: &[NamedFile], root: &Path, folder: &Path) -> Vec<TouchedFile> {
    let mut touched = Vec::new();
    for file in named.iter().take(MAX_FILES) {
        add(&mut touched, root, &folder.join(&file.path), &file.access);
    }
    touched
}

pub fn touched_by_shell(
    commands: &[SimpleCommand],
    root: &Path,
    folder: &Path,
) -> Vec<TouchedFile> {
    let mut touched = Vec::new();
    for file in commands
        .iter()
        .flat_map(SimpleCommand::files)
        .take(MAX_FILES)
    {
        let Some(spelled) = expanded(&file.path, folder) else {
            continue;
        };
        for mut abs_path in matches_of(&spelled) {
            match &file.access {
                Access::Read(_) if !is_meant_as_path(&file.path, &abs_path) => continue,
                Access::Receive(name) if abs_path.is_dir() => abs_path.push(name),
                _ => {}
            }
            if touched.len() < MAX_FILES {
                add(&mut touched, root, &abs_path, &file.access);
            }
        }
    }
    touched
}

/// A file that is reached through a link counts by both of its paths.
fn add(touched: &mut Vec<TouchedFile>, root: &Path, abs_path: &Path, access: &Access) {
    if abs_path.as_os_str().len() > MAX_PATH_BYTES {
        return;
    }
    let spelled = RepoPath::resolve(root, &collapse_parent_dirs(abs_path), LinkPolicy::Ignore).ok();
    // Removing a link leaves its target.
    let real = RepoPath::resolve(root, abs_path, LinkPolicy::FollowAllowingNew)
        .ok()
        .filter(|real| {
            spelled
                .as_ref()
                .is_none_or(|spelled| spelled != real && *access != Access::Remove)
        });
    for path in [spelled, real]
        .into_iter()
        .flatten()
        .filter(|path| !path.is_root())
    {
        touched.push(TouchedFile {
            path: path.to_string(),
            access: access.clone(),
        });
    }
}

/// Returns `None` for a path that starts with a variable whose value is not known.
fn expanded(path: &Path, folder: &Path) -> Option<PathBuf> {
    let mut names = path.iter();
    match names.next()?.to_string_lossy().as_ref() {
        "~" | "$HOME" | "${HOME}" => Some(std::env::home_dir()?.join(names.as_path())),
        "$PWD" | "${PWD}" | "$(pwd)" => Some(folder.join(names.as_path())),
        first if first.starts_with(['$', '`']) => None,
        _ => Some(folder.join(path)),
    }
}

/// Expands a glob in the last name, as in `src/*.py`. Any other path stands for itself.
fn matches_of(abs_path: &Path) -> Vec<PathBuf> {
    let name = abs_path.file_name().unwrap_or_default().to_string_lossy();
    if let Some(glob) = Glob::new(&name)
        && let Some(Ok(listing)) = abs_path.parent().map(fs::read_dir)
    {
        let items = listing.take(MAX_LISTED).flatten();
        let matching = items.filter(|item| glob.matches(&item.file_name().to_string_lossy()));
        return matching.map(|item| item.path()).take(MAX_FILES).collect();
    }
    vec![abs_path.into()]
}

/// The `test` of `cargo test` is no path, even in a project with a folder of that name.
fn is_meant_as_path(word: &Path, abs_path: &Path) -> bool {
    let word = word.to_string_lossy();
    let looks_like_one =
        word.contains(['/', '.']) && !word.contains("://") && !word.contains(char::is_whitespace);
    looks_like_one || abs_path.is_file()
}

impl TouchedFile {
    /// Reads the file only where the call is about a part of it.
    pub fn in_view(&self, root: &Path) -> FileInView {
        let part = match &self.access {
            Access::Read(Some(lines)) => {
                text_of(root, &self.path).map(|text| part_at(&text, lines))
            }
            Access::Replace(replacements) => {
                text_of(root, &self.path).and_then(|text| edited_part(&text, replacements))
            }
            _ => None,
        };
        FileInView {
            path: self.path.clone(),
            part,
        }
    }
}

fn part_at(text: &str, lines: &RangeInclusive<usize>) -> PartInView {
    let shown = text
        .split_inclusive('\n')
        .take(*lines.end())
        .skip(lines.start().saturating_sub(1));
    PartInView {
        lines: lines.clone(),
        text: shown.collect(),
    }
}

/// Returns the lines from the first replacement to the last, whether or not they were made yet.
fn edited_part(text: &str, replacements: &[Replacement]) -> Option<PartInView> {
    let line_at = |offset: usize| 1 + text[..offset].matches('\n').count();
    let mut ends = Vec::new();
    for Replacement { old, new } in [replacements.first()?, replacements.last()?] {
        let mut versions = [old.trim(), new.trim()]
            .into_iter()
            .filter(|version| !version.is_empty());
        let (start, version) = versions.find_map(|version| text.match_indices(version).next())?;
        ends.extend([line_at(start), line_at(start + version.len())]);
    }
    Some(part_at(text, &(*ends.iter().min()?..=*ends.iter().max()?)))
}

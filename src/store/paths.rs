//! From a path within the store to a place on disk. A cloned repo is untrusted, so each step of
//! the way is checked, and a symbolic link is never followed.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Store;
use super::platform::{open_options, sync_dir};
use crate::model::{Code, Diagnostic, Error, Result};

/// Folders that keep themselves out of git, also on a branch that has no store.
const IGNORED_FOLDERS: [&str; 2] = ["local", "state"];

impl Store {
    /// Where `path` is or would be, and its metadata if it is there.
    pub(super) fn locate(&self, path: &str) -> Result<(PathBuf, Option<Metadata>), Diagnostic> {
        if !path.split('/').all(is_plain_step) {
            let problem =
                Diagnostic::new(1, "this is no path within the store", "Use a plain name");
            return Err(problem
                .with_code(Code::InvalidParams)
                .in_file(self.display_path(path)));
        }
        let whole = format!("{}{path}", self.prefix);
        let ends = whole
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([whole.len()]);
        let mut found = None;
        for step in ends.map(|end| &whole[..end]) {
            let shown = || {
                step.strip_prefix(&self.prefix)
                    .map_or(step.into(), |it| self.display_path(it))
            };
            let metadata = match self.base.join(step).symlink_metadata() {
                Ok(metadata) => metadata,
                Err(cause) if cause.kind() == ErrorKind::NotFound => {
                    return Ok((self.base.join(&whole), None));
                }
                Err(cause) => return Err(unreadable(&cause).in_file(shown())),
            };
            if metadata.is_symlink() {
                return Err(symbolic_link().in_file(shown()));
            }
            if step.len() < whole.len() && !metadata.is_dir() {
                let problem = Diagnostic::new(1, "this should be a folder", "Move the file away");
                return Err(problem.in_file(shown()));
            }
            found = Some(metadata);
        }
        Ok((self.base.join(whole), found))
    }

    /// Creates a folder of the store, durably, and gives its place.
    pub(super) fn ensure_dir(&self, path: &str) -> Result<PathBuf> {
        let failed = |cause| Error::io("create", self.display_path(path), &cause);
        let (place, found) = self.locate(path)?;
        if found.is_none() {
            create_dirs(&place).map_err(failed)?;
        }
        if let Some(top) = ignored_folder(path) {
            let (ignore, found) = self.locate(&format!("{top}/.gitignore"))?;
            if found.is_none_or(|metadata| metadata.len() == 0) {
                let file = open_options().write(true).create(true).open(ignore);
                file.and_then(|mut it| io::Write::write_all(&mut it, b"*\n"))
                    .map_err(failed)?;
            }
        }
        Ok(place)
    }

    /// The files below `folder`, or below the whole store for "", in no order. Links and other
    /// things that are not folders count as files, so that reading them reports them.
    pub(super) fn walk(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let start = match folder {
            // Locating any child checks the way to the store itself.
            "" => self.locate(".gitignore").map(|_| self.dir())?,
            _ => self.locate(folder)?.0,
        };
        let mut files = Vec::new();
        let mut pending = vec![(start, folder.to_owned())];
        while let Some((dir, path)) = pending.pop() {
            let listing = match fs::read_dir(&dir) {
                Ok(listing) => listing,
                Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
                Err(cause) if path == folder => {
                    return Err(unreadable(&cause).in_file(self.display_path(&path)));
                }
                // One folder that cannot be listed costs one warning, not the whole walk.
                Err(_) => {
                    files.push(path);
                    continue;
                }
            };
            for item in listing.flatten() {
                let name = item.file_name().to_string_lossy().into_owned();
                let child = if path.is_empty() {
                    name
                } else {
                    format!("{path}/{name}")
                };
                if is_editor_temp(&child) || child == "local" {
                    continue;
                }
                match item.file_type() {
                    Ok(kind) if kind.is_dir() => pending.push((item.path(), child)),
                    _ => files.push(child),
                }
            }
        }
        Ok(files)
    }

    /// The same, sorted. A walk of the whole store leaves out `local/`.
    pub fn paths(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let mut paths = self.walk(folder)?;
        paths.sort();
        Ok(paths)
    }
}

/// The folder kept out of git that a path of the store is in.
pub fn ignored_folder(path: &str) -> Option<&str> {
    path.split('/')
        .next()
        .filter(|top| IGNORED_FOLDERS.contains(top))
}

/// A path from the project's root, as one from its store.
pub fn within_store(shown: &str) -> Option<&str> {
    shown.strip_prefix(super::FOLDER)?.strip_prefix('/')
}

fn is_plain_step(step: &str) -> bool {
    let separators: &[char] = if cfg!(windows) {
        &['\0', '\\', ':']
    } else {
        &['\0']
    };
    !matches!(step, "" | "." | "..") && !step.contains(separators)
}

/// Editors' swap, backup and lock files.
pub fn is_editor_temp(path: &str) -> bool {
    path.split('/')
        .any(|name| name.starts_with(['.', '#']) || name.ends_with('~'))
}

fn create_dirs(dir: &Path) -> io::Result<()> {
    let Some(parent) = dir.parent() else {
        return Ok(());
    };
    if !parent.exists() {
        create_dirs(parent)?;
    }
    match fs::create_dir(dir) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(cause),
        _ => sync_dir(parent),
    }
}

pub(super) fn unreadable(cause: &io::Error) -> Diagnostic {
    Diagnostic::new(
        1,
        format!("it cannot be read: {cause}"),
        "Check its permissions",
    )
    .with_code(Code::Database)
}

pub(super) fn symbolic_link() -> Diagnostic {
    Diagnostic::new(
        1,
        "this is a symbolic link, which is not followed",
        "Put the real thing here",
    )
}

/// Returns the path in an environment variable, unless it is unset or empty.
pub fn path_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

pub(super) fn with_tilde(path: &Path) -> String {
    match std::env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    }
}

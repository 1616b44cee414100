//! From a path within the store to an absolute one. A cloned repo is untrusted, so each step of
//! the way is checked, and a symbolic link is never followed.

use std::fs::{DirBuilder, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::platform::{identity, open_options, sync_dir};
use super::problems;
use super::read::{FileSnapshot, read_snapshot};
use super::user_paths::with_tilde;
use crate::model::{Diagnostic, Error, FileRef, Result, Scope};
use crate::store::layout::ignored_folder;

/// Where a store is. Its folder need not exist.
pub struct StoreDir {
    /// A folder that the user chose. Below it, no symbolic link is followed.
    base: PathBuf,
    /// From `base` to the store: empty, or ending in a slash.
    prefix: String,
    abs_path: PathBuf,
    scope: Scope,
}

/// Where a file is or would be.
pub struct LocatedPath {
    pub abs_path: PathBuf,
    /// `None` if nothing is there.
    pub metadata: Option<Metadata>,
}

impl LocatedPath {
    /// Returns the absolute path if something is there.
    pub fn existing(self) -> Option<PathBuf> {
        self.metadata.map(|_| self.abs_path)
    }
}

/// How far the way to a path leads. A `step` is a path from the base.
enum Descent {
    /// Every folder on the way is real. The path itself may be a link.
    Found(Metadata),
    Absent,
    /// This step is a link or a file, where a folder should be.
    Blocked {
        step: String,
        is_link: bool,
    },
}

impl StoreDir {
    pub fn new(base: &Path, prefix: String, scope: Scope) -> Self {
        Self {
            base: base.into(),
            abs_path: base.join(prefix.trim_end_matches('/')),
            prefix,
            scope,
        }
    }

    /// Returns the project's root, or the user's or the private folder.
    pub fn base(&self) -> &Path {
        &self.base
    }

    pub fn abs_path(&self) -> &Path {
        &self.abs_path
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn exists(&self) -> bool {
        self.identity().is_some()
    }

    /// Returns a number that tells this folder from another that takes its place.
    pub fn identity(&self) -> Option<u64> {
        let metadata = self.abs_path.symlink_metadata().ok()?;
        Some(identity(&metadata))
    }

    fn path_from_base(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    /// Returns a file's name for replies and messages.
    pub fn display_path(&self, path: &str) -> String {
        match self.scope {
            Scope::User | Scope::Private => format!("{}/{path}", with_tilde(&self.base)),
            Scope::Project | Scope::Instance => self.path_from_base(path),
        }
    }

    pub fn file_ref(&self, path: &str) -> Arc<FileRef> {
        Arc::new(FileRef {
            path: path.into(),
            display_path: self.display_path(path),
            scope: self.scope,
        })
    }

    /// Returns where `path` is or would be. Fails if it is a link, or lies behind one.
    pub fn locate(&self, path: &str) -> Result<LocatedPath, Diagnostic> {
        let metadata = match self.descend(path)? {
            Descent::Found(metadata) if metadata.is_symlink() => {
                return Err(problems::symbolic_link().in_file(self.display_path(path)));
            }
            Descent::Found(metadata) => Some(metadata),
            Descent::Absent => None,
            Descent::Blocked { step, is_link } => return Err(self.blocked_at(&step, is_link)),
        };
        let abs_path = self.base.join(self.path_from_base(path));
        Ok(LocatedPath { abs_path, metadata })
    }

    /// Returns the metadata that a walk of the store would find at `path`: a link's own, and none
    /// for what lies behind a link. Fails if the way to the store itself is blocked.
    pub fn symlink_metadata(&self, path: &str) -> Result<Option<Metadata>, Diagnostic> {
        match self.descend(path)? {
            Descent::Found(metadata) => Ok(Some(metadata)),
            Descent::Blocked { step, is_link } if !step.starts_with(&self.prefix) => {
                Err(self.blocked_at(&step, is_link))
            }
            Descent::Blocked { .. } | Descent::Absent => Ok(None),
        }
    }

    /// Looks at each step from the base to `path`.
    fn descend(&self, path: &str) -> Result<Descent, Diagnostic> {
        if !path.split('/').all(is_plain_name) {
            return Err(problems::outside_store().in_file(self.display_path(path)));
        }
        let whole = self.path_from_base(path);
        for (slash, _) in whole.match_indices('/') {
            let step = &whole[..slash];
            let Some(metadata) = self.stat_step(step)? else {
                return Ok(Descent::Absent);
            };
            if !metadata.is_dir() {
                return Ok(Descent::Blocked {
                    step: step.into(),
                    is_link: metadata.is_symlink(),
                });
            }
        }
        let metadata = self.stat_step(&whole)?;
        Ok(metadata.map_or(Descent::Absent, Descent::Found))
    }

    fn stat_step(&self, step: &str) -> Result<Option<Metadata>, Diagnostic> {
        match self.base.join(step).symlink_metadata() {
            Ok(metadata) => Ok(Some(metadata)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(problems::unreadable(&cause).in_file(self.display_step(step))),
        }
    }

    fn blocked_at(&self, step: &str, is_link: bool) -> Diagnostic {
        let problem = if is_link {
            problems::symbolic_link()
        } else {
            problems::not_a_folder()
        };
        problem.in_file(self.display_step(step))
    }

    fn display_step(&self, step: &str) -> String {
        match step.strip_prefix(&self.prefix) {
            Some(path) => self.display_path(path),
            None => step.into(),
        }
    }

    /// Returns whether the store's folder is absent, or has nothing in it.
    pub fn is_empty(&self) -> bool {
        match self.abs_path.read_dir() {
            Ok(mut listing) => listing.next().is_none(),
            Err(cause) => cause.kind() == ErrorKind::NotFound,
        }
    }

    /// Reads a file's bytes, or returns `None` if there is no such file.
    pub fn snapshot(&self, path: &str) -> Result<Option<FileSnapshot>, Diagnostic> {
        let abs_path = self.locate(path)?.abs_path;
        read_snapshot(&abs_path).map_err(|problem| problem.in_file(self.display_path(path)))
    }

    /// Creates a folder of the store, durably, and returns its absolute path.
    pub fn ensure_dir(&self, path: &str) -> Result<PathBuf> {
        let failed = |cause| Error::io("create", self.display_path(path), &cause);
        let folder = self.locate(path)?;
        if folder.metadata.is_none() {
            if self.scope == Scope::Private {
                create_private_dir(&self.base).map_err(failed)?;
            }
            create_dirs(&folder.abs_path).map_err(failed)?;
        }
        if let Some(top) = ignored_folder(path) {
            let gitignore = self.locate(&format!("{top}/.gitignore"))?;
            if gitignore.metadata.is_none_or(|found| found.len() == 0) {
                write_ignore_all(&gitignore.abs_path).map_err(failed)?;
            }
        }
        Ok(folder.abs_path)
    }
}

fn is_plain_name(name: &str) -> bool {
    let separators: &[char] = if cfg!(windows) {
        &['\0', '\\', ':']
    } else {
        &['\0']
    };
    !matches!(name, "" | "." | "..") && !name.contains(separators)
}

/// Creates a folder and its missing parents, and syncs the folder that each is in.
fn create_dirs(dir: &Path) -> io::Result<()> {
    create_dirs_with(&DirBuilder::new(), dir)
}

/// Does the same for a folder that only the user may enter, as the project's own may be.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    create_dirs_with(&builder, dir)
}

fn create_dirs_with(builder: &DirBuilder, dir: &Path) -> io::Result<()> {
    let Some(parent) = dir.parent() else {
        return Ok(());
    };
    if !parent.exists() {
        create_dirs(parent)?;
    }
    match builder.create(dir) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => Err(cause),
        _ => sync_dir(parent),
    }
}

fn write_ignore_all(gitignore: &Path) -> io::Result<()> {
    let mut file = open_options().write(true).create(true).open(gitignore)?;
    file.write_all(b"*\n")
}

//! Where a checkout's git folders are, read from `.git` and `commondir` with no git process.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::config_file;

/// More than any system allows a path to have.
const MAX_POINTER_BYTES: u64 = 64 << 10;

pub struct RepoPaths {
    /// The top of the working tree.
    pub checkout: PathBuf,
    /// Holds this checkout's `HEAD` and index.
    pub git_dir: PathBuf,
}

impl RepoPaths {
    /// Returns the paths of the checkout that holds `folder`, which need not exist.
    pub fn find(folder: &Path) -> Option<Self> {
        let checkout = folder
            .ancestors()
            .find(|folder| folder.join(".git").exists())?;
        let dot_git = checkout.join(".git");
        // In a linked worktree or a submodule, `.git` is a file that names the real folder.
        let git_dir = match read_pointer(&dot_git, "gitdir:") {
            Some(named) => checkout.join(named),
            None => dot_git,
        };
        let checkout = checkout.into();
        Some(Self { checkout, git_dir })
    }

    pub fn index_file(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    /// Returns the way from the top of the checkout to `abs_path`, as git spells it.
    pub fn path_from_top(&self, abs_path: &Path) -> Option<String> {
        let steps = abs_path.strip_prefix(&self.checkout).ok()?.iter();
        let steps: Option<Vec<&str>> = steps.map(|step| step.to_str()).collect();
        Some(steps?.join("/"))
    }

    /// Returns the folder that all worktrees share, on the word of this checkout alone.
    pub(super) fn claimed_common_dir(&self) -> PathBuf {
        match read_pointer(&self.git_dir.join("commondir"), "") {
            Some(named) => self.git_dir.join(named),
            None => self.git_dir.clone(),
        }
    }

    /// Returns the clone that this checkout is part of. The checkout's path must be canonical.
    ///
    /// A download can bring a `.git` that leads to any repository. So that counts only if the
    /// repository names this checkout in turn. Otherwise the checkout is a clone of its own.
    pub fn membership(&self) -> Membership {
        let dot_git = self.checkout.join(".git");
        let is_plain = dot_git.symlink_metadata().is_ok_and(|found| found.is_dir());
        if !is_plain && let Some(confirmed) = self.confirmed_membership() {
            return confirmed;
        }
        Membership::of_main_checkout(dot_git)
    }

    fn confirmed_membership(&self) -> Option<Membership> {
        let git_dir = canonical(&self.git_dir)?;
        let common_dir = canonical(&self.claimed_common_dir())?;
        if git_dir.parent() == Some(&common_dir.join("worktrees")) {
            let is_named = linked_checkout(&git_dir)? == self.checkout;
            return is_named.then_some(Membership {
                common_dir,
                is_linked_worktree: true,
            });
        }
        // A bare repository is often kept as `.bare`, beside a `.git` that names it.
        let is_own = git_dir.parent() == Some(&self.checkout)
            || configured_checkout(&git_dir)? == self.checkout;
        is_own.then(|| Membership::of_main_checkout(git_dir))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Membership {
    /// The same for all checkouts of one clone.
    pub common_dir: PathBuf,
    /// Whether `git worktree add` made this checkout.
    pub is_linked_worktree: bool,
}

impl Membership {
    pub fn of_main_checkout(common_dir: PathBuf) -> Self {
        Self {
            common_dir,
            is_linked_worktree: false,
        }
    }

    /// Returns the folders that the repository names as its checkouts. Each has yet to confirm it.
    pub fn named_checkouts(&self) -> Vec<PathBuf> {
        let mut checkouts = Vec::new();
        let main = configured_checkout(&self.common_dir)
            .or_else(|| self.common_dir.parent().map(Path::to_path_buf));
        checkouts.extend(main);
        if let Ok(listing) = fs::read_dir(self.common_dir.join("worktrees")) {
            let git_dirs = listing.flatten().map(|item| item.path());
            checkouts.extend(git_dirs.filter_map(|git_dir| linked_checkout(&git_dir)));
        }
        checkouts
    }
}

/// Returns the linked worktree that its folder under `worktrees/` names.
fn linked_checkout(git_dir: &Path) -> Option<PathBuf> {
    let dot_git = git_dir.join(read_pointer(&git_dir.join("gitdir"), "")?);
    canonical(dot_git.parent()?)
}

/// Returns the checkout that a repository's `core.worktree` names, as a submodule's does.
fn configured_checkout(git_dir: &Path) -> Option<PathBuf> {
    let named = ["config.worktree", "config"]
        .into_iter()
        .find_map(|name| config_file::value(&git_dir.join(name), "core", "worktree"))?;
    canonical(&git_dir.join(named))
}

fn canonical(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}

/// Returns the path that a file holds after `label`.
fn read_pointer(file: &Path, label: &str) -> Option<PathBuf> {
    // Opening a pipe would hang.
    if !file.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    let mut start = File::open(file).ok()?.take(MAX_POINTER_BYTES);
    start.read_to_end(&mut bytes).ok()?;
    path_of_bytes(bytes.strip_prefix(label.as_bytes())?.trim_ascii())
}

#[cfg(unix)]
fn path_of_bytes(bytes: &[u8]) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    Some(std::ffi::OsStr::from_bytes(bytes).into())
}

#[cfg(not(unix))]
fn path_of_bytes(bytes: &[u8]) -> Option<PathBuf> {
    std::str::from_utf8(bytes).ok().map(PathBuf::from)
}

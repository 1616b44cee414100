//! Paths that are not on this disk what they are in the repository.
//!
//! What `init` wrote to one would spoil it for every clone with the next commit.

use std::fs;
use std::path::Path;

use crate::git::{Git, GitFailure, TrackedAs};
use crate::model::{Error, Result};

/// A longer file is not guessed to be a link.
const MAX_GUESSED_LINK_BYTES: u64 = 255;

enum Placeholder {
    /// A plain file that stands for a symbolic link to this target.
    Link(String),
    /// A file that holds only a path, while git cannot say whether it is a link.
    PossibleLink(GitFailure),
    /// A tracked file that a sparse checkout leaves out.
    LeftOut,
    /// A submodule that is not checked out.
    Submodule,
}

/// Fails if `path`, or a folder on the way to it, is a placeholder.
pub fn refuse(root: &Path, path: &str) -> Result<()> {
    let step = first_doubtful_step(root, path);
    let top = path.split('/').next().unwrap_or(path);
    let message = match placeholder_at(root, step, path) {
        None => return Ok(()),
        Some(Placeholder::Link(_)) => format!(
            "{step} is a symbolic link, which is not followed. This clone has it as a plain file."
        ),
        Some(Placeholder::PossibleLink(failure)) => format!(
            "{step} holds only a path, and may be a symbolic link. That cannot be told, as \
             {failure}. {}.",
            failure.fix()
        ),
        Some(Placeholder::LeftOut) => format!(
            "This sparse checkout leaves out files of {top}. Run `git sparse-checkout add {top}`."
        ),
        Some(Placeholder::Submodule) => format!(
            "{step} is a submodule that is not checked out. \
             Run `git submodule update --init {step}`."
        ),
    };
    Err(Error::denied(message))
}

/// Returns the target of the link at `path`, if this checkout has that link as a plain file.
pub fn link_target(root: &Path, path: &str) -> Option<String> {
    match placeholder_at(root, path, path)? {
        Placeholder::Link(target) => Some(target),
        _ => None,
    }
}

/// Returns `path` up to its first part that is no real folder with something in it.
fn first_doubtful_step<'a>(root: &Path, path: &'a str) -> &'a str {
    let is_filled_folder = |abs_path: &Path| {
        !abs_path.is_symlink()
            && fs::read_dir(abs_path).is_ok_and(|mut items| items.next().is_some())
    };
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders
        .find(|folder| !is_filled_folder(&root.join(folder)))
        .unwrap_or(path)
}

/// Looks at `step`, which is `path` or a folder on the way to it.
fn placeholder_at(root: &Path, step: &str, path: &str) -> Option<Placeholder> {
    let name_start = step.rfind('/').map_or(0, |slash| slash + 1);
    let (name, rest) = (&step[name_start..], &path[name_start..]);
    // Git is asked in the nearest folder, which may be in a submodule.
    let folder = root.join(&step[..name_start]);
    let git = Git::at(&folder);
    if !git.is_in_repository() || folder.join(name).is_symlink() {
        return None;
    }
    let files = match git.index_entries(name) {
        Ok(files) => files,
        Err(failure) => {
            return holds_only_a_path(&folder, name).then_some(Placeholder::PossibleLink(failure));
        }
    };
    let file = files
        .iter()
        .find(|file| file.path == name || file.path == rest)?;
    if file.is_skipped && !folder.join(&file.path).exists() {
        Some(Placeholder::LeftOut)
    } else if file.tracked_as == TrackedAs::Submodule && name != rest {
        Some(Placeholder::Submodule)
    } else {
        git.plain_link_target(file).map(Placeholder::Link)
    }
}

/// Returns whether all that a file holds is the relative path of something that exists.
fn holds_only_a_path(folder: &Path, name: &str) -> bool {
    let abs_path = folder.join(name);
    let is_short_file = abs_path.metadata().is_ok_and(|metadata| {
        metadata.is_file() && (1..=MAX_GUESSED_LINK_BYTES).contains(&metadata.len())
    });
    is_short_file
        && fs::read_to_string(&abs_path)
            .is_ok_and(|target| !Path::new(&target).has_root() && folder.join(target).exists())
}

//! The git merge driver. Git hands over three temporary files, and takes the result from ours.

use std::fs;
use std::path::Path;

use crate::format::merge::{Conflict, Sides, merge, merge_ancestors};
use crate::git::Git;
use crate::model::{Error, Result};
use crate::store::FOLDER;
use crate::workspace::{Call, Workspaces};

pub enum Driven {
    ByEntry(Vec<Conflict>),
    /// Git's ordinary merge had to do, for this reason.
    ByLine {
        is_clean: bool,
        reason: Error,
    },
}

/// `path` is the file's, from the top of the repository, which is the current folder.
/// With `are_ancestors`, git is making up the base for another merge.
pub fn drive(
    workspaces: &Workspaces,
    files: Sides<&Path>,
    path: &str,
    are_ancestors: bool,
) -> Driven {
    // A driver that just fails leaves our side alone in the file, with no markers to warn of it.
    let attempt = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        by_entry(workspaces, files, path, are_ancestors)
    }));
    match attempt.unwrap_or_else(|_| Err(Error::internal("The merge panicked"))) {
        Ok(conflicts) => Driven::ByEntry(conflicts),
        Err(reason) => {
            let is_clean = Git::at(Path::new(".")).merge_file(files.base, files.ours, files.theirs);
            Driven::ByLine { is_clean, reason }
        }
    }
}

fn by_entry(
    workspaces: &Workspaces,
    files: Sides<&Path>,
    path: &str,
    are_ancestors: bool,
) -> Result<Vec<Conflict>> {
    let (root, within) = path
        .rsplit_once(&format!("{FOLDER}/"))
        .unwrap_or(("", path));
    // Opening the project refuses a newer format, whose entries this release might misread.
    let file = Call::open(workspaces.open(&Path::new(".").join(root)))?
        .store()
        .file_ref(within);
    let read =
        |place: &Path| fs::read(place).map_err(|cause| Error::io("read", place.display(), &cause));
    let base = if files.base.exists() {
        read(files.base)?
    } else {
        Vec::new()
    };
    let (ours, theirs) = (read(files.ours)?, read(files.theirs)?);
    let sides = Sides {
        base: &base[..],
        ours: &ours,
        theirs: &theirs,
    };
    let (bytes, conflicts) = match are_ancestors {
        true => (merge_ancestors(&file, sides), Vec::new()),
        false => merge(&file, sides).map(|it| (it.source.encode().into_owned(), it.conflicts))?,
    };
    fs::write(files.ours, bytes)
        .map_err(|cause| Error::io("write", files.ours.display(), &cause))?;
    Ok(conflicts)
}

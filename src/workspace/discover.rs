//! Finding the project, and the user's own folder.

use std::env;
use std::path::{Component, Path, PathBuf};

use crate::model::{Error, Result};
use crate::store::{FOLDER, canonical, path_from};

pub fn user_folder() -> Option<PathBuf> {
    let moved = path_from("AGI_MCP_HOME").and_then(|path| std::path::absolute(path).ok());
    moved.or_else(|| Some(env::home_dir()?.join(FOLDER)))
}

/// The project's root, from a call's `workingDirectory`, the `--root` flag or the environment.
pub fn find_root(asked: Option<&Path>, flag: Option<&Path>) -> Result<PathBuf> {
    let named = flag
        .map(Path::to_path_buf)
        .or_else(|| path_from("AGI_MCP_ROOT"));
    let is_guess = asked.is_none() && named.is_none();
    let default = named
        .or_else(|| path_from("CLAUDE_PROJECT_DIR"))
        .unwrap_or_else(|| ".".into());
    let home = env::home_dir().and_then(|home| canonical(&home).ok());
    let expand = |path| without_tilde(path, home.as_deref());
    let start = asked.map_or_else(|| expand(&default), |it| expand(&default).join(expand(it)));
    let start = canonical(&start)
        .ok()
        .filter(|path| path.is_dir())
        .ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a folder. Pass the project's folder as workingDirectory or --root.",
                start.display()
            ))
        })?;

    let is_too_wide = |folder: &Path| folder.parent().is_none() || Some(folder) == home.as_deref();
    if is_guess && is_too_wide(&start) {
        return Err(Error::invalid(format!(
            "agi-mcp was started in {}, which is not taken for a project. \
             Pass workingDirectory, or start it with --root.",
            start.display()
        )));
    }
    let found = first_root(start.ancestors().take_while(|folder| !is_too_wide(folder)));
    Ok(found.unwrap_or(&start).to_path_buf())
}

/// Like [`find_root`], but never outside `served`, which is a root that it gave. The answer does
/// not depend on what exists out there.
pub fn find_root_within(asked: Option<&Path>, served: &Path) -> Result<PathBuf> {
    let Some(asked) = asked else {
        return Ok(served.into());
    };
    let start = folder_within(asked, served).ok_or_else(|| {
        Error::denied(format!(
            "Over HTTP, workingDirectory must be a folder within {}. Leave it out to use that project.",
            served.display()
        ))
    })?;
    let found = first_root(start.ancestors().take_while(|folder| *folder != served));
    Ok(found.unwrap_or(served).into())
}

fn folder_within(asked: &Path, served: &Path) -> Option<PathBuf> {
    let home = env::home_dir().and_then(|home| canonical(&home).ok());
    // `..` is settled by its spelling, or `../x/../project` would tell whether x exists.
    let mut spelled = PathBuf::new();
    for part in served
        .join(without_tilde(asked, home.as_deref()))
        .components()
    {
        match part {
            Component::ParentDir => drop(spelled.pop()),
            part => spelled.push(part),
        }
    }
    // A step at a time, so that no link leads out and back in.
    spelled
        .strip_prefix(served)
        .ok()?
        .iter()
        .try_fold(served.to_path_buf(), |folder, name| {
            canonical(&folder.join(name))
                .ok()
                .filter(|it| it.starts_with(served) && it.is_dir())
        })
}

fn without_tilde(path: &Path, home: Option<&Path>) -> PathBuf {
    match (path.strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_path_buf(),
    }
}

fn first_root<'a>(mut folders: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let users = user_folder().and_then(|folder| canonical(&folder).ok());
    folders.find(|folder| {
        let store = folder.join(FOLDER);
        (store.symlink_metadata().is_ok() && Some(store) != users) || folder.join(".git").exists()
    })
}

//! Finding the project, and the user's own folder.

use std::env;
use std::path::{Path, PathBuf};

use crate::model::{Error, LinkPolicy, RepoPath, Result};
use crate::store::{FOLDER, path_from};

/// Returns the folder of the user's own store: `AGI_MCP_HOME`, or else `~/.agi-mcp`.
pub fn user_folder() -> Option<PathBuf> {
    if let Some(configured) = path_from("AGI_MCP_HOME")
        && let Ok(abs_path) = std::path::absolute(configured)
    {
        return Some(abs_path);
    }
    Some(env::home_dir()?.join(FOLDER))
}

/// Returns the project's canonical root, from a call's `workingDirectory`, the `--root` flag or
/// the environment.
pub fn find_root(working_dir: Option<&Path>, root_flag: Option<&Path>) -> Result<PathBuf> {
    let configured = root_flag
        .map(Path::to_path_buf)
        .or_else(|| path_from("AGI_MCP_ROOT"));
    let is_guess = working_dir.is_none() && configured.is_none();
    let base = configured
        .or_else(|| path_from("CLAUDE_PROJECT_DIR"))
        .unwrap_or_else(|| ".".into());

    let home = canonical_home();
    let mut start = expand_tilde(&base, home.as_deref());
    if let Some(working_dir) = working_dir {
        start.push(expand_tilde(working_dir, home.as_deref()));
    }
    let start = canonical_folder(&start)?;

    let is_too_wide = |folder: &Path| folder.parent().is_none() || Some(folder) == home.as_deref();
    if is_guess && is_too_wide(&start) {
        return Err(Error::invalid(format!(
            "agi-mcp was started in {}, which is not taken for a project. \
             Pass workingDirectory, or start it with --root.",
            start.display()
        )));
    }
    let candidates = start.ancestors().take_while(|folder| !is_too_wide(folder));
    Ok(first_root(candidates).unwrap_or(&start).to_path_buf())
}

/// Like [`find_root`], but never outside `served`, which is a root that it gave. The answer does
/// not depend on what exists out there.
pub fn find_root_within(working_dir: Option<&Path>, served: &Path) -> Result<PathBuf> {
    let Some(working_dir) = working_dir else {
        return Ok(served.into());
    };
    let Some(start) = folder_within(working_dir, served) else {
        return Err(Error::denied(format!(
            "Over HTTP, workingDirectory must be a folder within {}. \
             Leave it out to use that project.",
            served.display()
        )));
    };
    let candidates = start.ancestors().take_while(|folder| *folder != served);
    Ok(first_root(candidates).unwrap_or(served).into())
}

/// Returns the canonical path of `working_dir`, if that is `served` or a folder within it.
fn folder_within(working_dir: &Path, served: &Path) -> Option<PathBuf> {
    let path = expand_tilde(working_dir, canonical_home().as_deref());
    let resolved = RepoPath::resolve(served, &path, LinkPolicy::FollowInside).ok()?;
    let abs_path = resolved.abs_path(served);
    abs_path.is_dir().then_some(abs_path)
}

fn canonical_folder(path: &Path) -> Result<PathBuf> {
    match dunce::canonicalize(path) {
        Ok(folder) if folder.is_dir() => Ok(folder),
        _ => Err(Error::invalid(format!(
            "{} is not a folder. Pass the project's folder as workingDirectory or --root.",
            path.display()
        ))),
    }
}

fn canonical_home() -> Option<PathBuf> {
    dunce::canonicalize(env::home_dir()?).ok()
}

fn expand_tilde(path: &Path, home: Option<&Path>) -> PathBuf {
    if let Some(home) = home
        && let Ok(rest) = path.strip_prefix("~")
    {
        return home.join(rest);
    }
    path.to_path_buf()
}

/// Returns the first of `folders` that holds `.git`, or a store other than the user's own.
fn first_root<'a>(mut folders: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let user_store = user_folder().and_then(|folder| dunce::canonicalize(folder).ok());
    folders.find(|folder| {
        let store = folder.join(FOLDER);
        let has_project_store = store.symlink_metadata().is_ok() && Some(store) != user_store;
        // A store that is a repository of its own is no project.
        has_project_store || (folder.join(".git").exists() && !folder.ends_with(FOLDER))
    })
}

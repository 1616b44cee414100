//! Adds a marked block to AGENTS.md, which leads an agent with no hook or no server to the store.

use std::path::{Path, PathBuf};

use super::context::InitContext;
use super::placeholder;
use super::project_file::{ProjectFile, gap_after};
use super::report::SetupChange;
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::{Error, LinkPolicy, RepoPath, Result};
use crate::store;

const FILE: &str = "AGENTS.md";
/// A longer chain of links is taken for a circle.
const MAX_LINKS: usize = 8;
const BEGIN: &str = "<!-- agi-mcp:begin -->";
const END: &str = "<!-- agi-mcp:end -->";
const TEXT: &str = include_str!("../../../templates/agents-pointer.md");

pub fn add(init: &mut InitContext) {
    let outcome = add_if_missing(init);
    init.report.record(outcome);
}

fn add_if_missing(init: &InitContext) -> Result<Option<SetupChange>> {
    let file = ProjectFile::read(init.root(), &path_to_edit(init.root())?)?;
    let source = file.source()?;
    // A block that is there may have been reworded by a person, and stays.
    if has_marker(&source) {
        return Ok(None);
    }
    let block = format!("{}{BEGIN}\n{TEXT}{END}\n", gap_after(&source.text));
    let edited = source.spliced(vec![Splice::insert(source.text.len(), block)]);
    let change = init.write_project_file(file, &edited, "pointer to the store")?;
    Ok(Some(change))
}

fn has_marker(source: &Source) -> bool {
    let mut lines = source.text.lines();
    lines.any(|line| [BEGIN, END].contains(&line.trim()))
}

/// Returns AGENTS.md, or the file that it links to, which is often CLAUDE.md.
fn path_to_edit(root: &Path) -> Result<String> {
    let mut path = FILE.to_owned();
    for _ in 0..MAX_LINKS {
        let Some(next) = link_to_follow(root, &path) else {
            return Ok(path);
        };
        let Some(target) = safe_target(root, &next) else {
            break;
        };
        path = target;
    }
    Err(Error::denied(format!(
        "{FILE} is a symbolic link to no Markdown file of this project, and is not followed."
    )))
}

/// Returns where `path` leads, as the system can follow it, or `None` if it is no link.
fn link_to_follow(root: &Path, path: &str) -> Option<PathBuf> {
    if root.join(path).is_symlink() {
        return Some(path.into());
    }
    let target = placeholder::link_target(root, path)?;
    Some(Path::new(path).parent()?.join(target))
}

/// Returns the file that `link` leads to, if that is Markdown in the project, outside git's own
/// folder and the store. A cloned repository could point a link anywhere.
fn safe_target(root: &Path, link: &Path) -> Option<String> {
    if link.has_root() {
        return None;
    }
    let target = RepoPath::resolve(root, link, LinkPolicy::Follow).ok()?;
    let abs_path = target.abs_path(root);
    let path = target.to_string();
    let is_markdown = abs_path.extension()?.eq_ignore_ascii_case("md");
    // The string of a name that is not UTF-8 would lead to another file.
    let is_same_file = root.join(&path) == abs_path;
    let is_private = path
        .split('/')
        .any(|name| name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case(store::FOLDER));
    (is_markdown && is_same_file && !is_private).then_some(path)
}

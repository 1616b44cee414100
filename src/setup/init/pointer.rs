//! Adds a marked block to AGENTS.md, which leads an agent with no hook or no server to the store.

use std::path::Path;

use super::context::InitContext;
use super::project_file::{ProjectFile, gap_after};
use super::report::SetupChange;
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::{Error, LinkPolicy, RepoPath, Result};
use crate::store;

const FILE: &str = "AGENTS.md";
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
    if !root.join(FILE).is_symlink() {
        return Ok(FILE.into());
    }
    safe_link_target(root).ok_or_else(|| {
        Error::denied(format!(
            "{FILE} is a symbolic link to no Markdown file of this project, and is not followed."
        ))
    })
}

/// Returns the link's target if that is Markdown in the project, outside git's own folder and the
/// store. A cloned repository could point the link anywhere.
fn safe_link_target(root: &Path) -> Option<String> {
    let target = RepoPath::resolve(root, Path::new(FILE), LinkPolicy::Follow).ok()?;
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

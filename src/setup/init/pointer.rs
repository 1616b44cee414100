//! A marked block in AGENTS.md, which leads an agent with no hook or no server to the store.

use std::path::Path;

use super::project_file::{ProjectFile, gap_after};
use super::{Init, SetupChange};
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::{Error, Result};
use crate::store::FOLDER;

const FILE: &str = "AGENTS.md";
const BEGIN: &str = "<!-- agi-mcp:begin -->";
const END: &str = "<!-- agi-mcp:end -->";
const TEXT: &str = include_str!("../../../templates/agents-pointer.md");

pub fn add_pointer(init: &mut Init) {
    init.record(add(init));
}

fn add(init: &Init) -> Result<Option<SetupChange>> {
    let file = ProjectFile::read(init.root(), &real_path(init.root())?)?;
    let edited = file.parse(|source| Ok(with_pointer(&source)))?;
    edited
        .map(|edited| init.replace(file, &edited, "pointer to the store".into()))
        .transpose()
}

/// A block that is there may have been reworded by a person, and stays.
fn with_pointer(source: &Source) -> Option<Source> {
    let text = &source.text;
    if text.lines().any(|line| [BEGIN, END].contains(&line.trim())) {
        return None;
    }
    let block = format!("{}{BEGIN}\n{TEXT}{END}\n", gap_after(text));
    Some(source.spliced(vec![Splice::insert(text.len(), block)]))
}

/// AGENTS.md is often a link to CLAUDE.md. A cloned repository could point it anywhere, so it is
/// followed only to Markdown in the project, outside git's own folder and the store.
fn real_path(root: &Path) -> Result<String> {
    let link = root.join(FILE);
    if !link.is_symlink() {
        return Ok(FILE.into());
    }
    let within = || {
        let (target, root) = (link.canonicalize().ok()?, root.canonicalize().ok()?);
        let names: Option<Vec<_>> = target
            .strip_prefix(root)
            .ok()?
            .iter()
            .map(|name| name.to_str())
            .collect();
        let is_private = |name: &&str| {
            [".git", FOLDER]
                .iter()
                .any(|it| name.eq_ignore_ascii_case(it))
        };
        let is_markdown = target.extension()?.eq_ignore_ascii_case("md");
        Some(
            names
                .filter(|names| is_markdown && !names.iter().any(is_private))?
                .join("/"),
        )
    };
    within().ok_or_else(|| {
        Error::denied(format!(
            "{FILE} is a symbolic link to no Markdown file of this project, and is not followed."
        ))
    })
}

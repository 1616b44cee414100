//! Adds a marked block that leads an agent with no hook or no server to the store: to AGENTS.md,
//! and to the file that a client reads in its place.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::context::InitContext;
use super::placeholder;
use super::project_file::{ProjectFile, gap_after, json_in};
use super::report::SetupChange;
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::{Client, Error, LinkPolicy, RepoPath, Result};
use crate::store;

const FILE: &str = "AGENTS.md";
/// A longer chain of links is taken for a circle.
const MAX_LINKS: usize = 8;
const BEGIN: &str = "<!-- agi-mcp:begin -->";
const END: &str = "<!-- agi-mcp:end -->";
const TEXT: &str = include_str!("../../../templates/agents-pointer.md");

pub fn add(init: &mut InitContext) {
    let root = init.call.root();
    let mut files = vec![FILE.to_owned()];
    for client in init.requested_clients() {
        files.push(file_read_by(root, client));
    }
    let mut done = Vec::new();
    for file in files {
        match path_to_edit(root, &file) {
            Ok(path) if done.contains(&path) => {}
            Ok(path) => {
                let outcome = add_if_missing(init, &path);
                init.report.record(outcome);
                done.push(path);
            }
            Err(failure) => init.report.record(Err(failure)),
        }
    }
}

/// Returns the file that the client reads, if it lacks the block.
pub fn file_without_pointer(root: &Path, client: Client) -> Option<String> {
    let path = file_read_by(root, client);
    let has_block = source_of(root, &path).is_ok_and(|source| has_marker(&source));
    (!has_block).then_some(path)
}

/// Returns the file in which the client would find the block.
fn file_read_by(root: &Path, client: Client) -> String {
    let own = match client {
        // It reads AGENTS.md only where it finds no file of its own.
        Client::Claude => ["CLAUDE.md", ".claude/CLAUDE.md"]
            .into_iter()
            .find(|path| root.join(path).exists())
            .map(String::from),
        Client::Gemini => Some(gemini_file(root)),
        _ => None,
    };
    own.filter(|path| !imports_agents_md(root, path))
        .unwrap_or_else(|| FILE.into())
}

/// Gemini CLI reads GEMINI.md, unless its settings name other files.
fn gemini_file(root: &Path) -> String {
    let settings = json_in(root, Client::Gemini.hooks_path());
    let setting = &settings["context"]["fileName"];
    let names: Vec<&str> = setting
        .as_array()
        .map_or(std::slice::from_ref(setting), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
        .collect();
    if names.contains(&FILE) {
        return FILE.into();
    }
    // The settings may have come with a cloned repository, and could name any file.
    let is_plain = |name: &&str| name.ends_with(".md") && !name.contains(['/', '\\', ':']);
    names
        .into_iter()
        .find(is_plain)
        .unwrap_or("GEMINI.md")
        .into()
}

fn imports_agents_md(root: &Path, path: &str) -> bool {
    let imports: &[&str] = if path.contains('/') {
        &["@../AGENTS.md"]
    } else {
        &["@AGENTS.md", "@./AGENTS.md"]
    };
    source_of(root, path).is_ok_and(|source| {
        let mut words = source.text.split_whitespace();
        words.any(|word| imports.contains(&word))
    })
}

fn source_of(root: &Path, path: &str) -> Result<Source> {
    ProjectFile::read(root, &path_to_edit(root, path)?)?.source()
}

fn add_if_missing(init: &InitContext, path: &str) -> Result<Option<SetupChange>> {
    let file = ProjectFile::read(init.root(), path)?;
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

/// Returns `file`, or the file that it links to. AGENTS.md is often a link to CLAUDE.md.
fn path_to_edit(root: &Path, file: &str) -> Result<String> {
    let mut path = file.to_owned();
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
        "{file} is a symbolic link to no Markdown file of this project, and is not followed."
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

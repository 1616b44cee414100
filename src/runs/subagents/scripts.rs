//! The files that hook commands name, so that an approval covers their content too.
//!
//! This over-matches on purpose, and is no shell parser. Any word may be a file, so a script that
//! does not exist yet changes the result when it appears.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::mem;
use std::path::{Component, Path, PathBuf};

use super::wildcard::Wildcard;
use crate::model::digest;
use crate::model::limits::FILE_BYTES;
use crate::runs::command::ROOT_VARIABLES;

/// Outside the project, a larger file is an interpreter, which each upgrade would change.
const MAX_OUTSIDE_BYTES: u64 = 1 << 20;
/// Stands for the project's folder while a command is split, as its path may hold spaces.
const ROOT_MARK: &str = "\0";

/// Returns a digest of each file that the commands name, by its path from `root`.
pub fn named_by<'a>(
    root: &Path,
    commands: impl Iterator<Item = &'a str>,
) -> BTreeMap<String, String> {
    let mut digests = BTreeMap::new();
    for command in commands {
        for abs_path in candidate_paths(root, command) {
            let in_project = abs_path.strip_prefix(root).ok();
            if let Some(digest) = file_digest(&abs_path, in_project.is_some()) {
                let display_path = in_project.unwrap_or(&abs_path).display().to_string();
                digests.insert(display_path, digest);
            }
        }
    }
    digests
}

/// Returns every path that a word of the command could mean.
fn candidate_paths(root: &Path, command: &str) -> Vec<PathBuf> {
    let words: Vec<PathBuf> = all_words(command)
        .iter()
        .map(|word| expand_home_and_root(root, word))
        .collect();
    // The command may `cd` to any folder that it names.
    let mut folders: BTreeSet<PathBuf> = words
        .iter()
        .map(|word| root.join(word))
        .filter(|path| path.is_dir())
        .collect();
    folders.insert(root.into());

    let mut paths = Vec::new();
    for folder in &folders {
        for word in &words {
            paths.extend(expand_wildcards(folder, word));
        }
    }
    paths
}

/// Returns the command's words, and the words within those.
fn all_words(command: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    let mut pending = split_words(&mark_root(command));
    while let Some(word) = pending.pop() {
        if !words.insert(word.clone()) {
            continue;
        }
        // A word may be a command in its turn, as after `sh -c`.
        pending.extend(split_words(&word));
        // Whatever a variable before it holds, the rest may be a path in the project.
        if let Some((start, rest)) = word.split_once('/')
            && (start.is_empty() || start.contains('$'))
        {
            pending.push(rest.into());
        }
    }
    words
}

/// Replaces the usual ways to name the project's folder with `ROOT_MARK`.
fn mark_root(command: &str) -> String {
    let mut command = command
        .replace("$(git rev-parse --show-toplevel)", ROOT_MARK)
        .replace("$(pwd)", ROOT_MARK);
    for variable in ROOT_VARIABLES.iter().chain(&["PWD"]) {
        for form in ["${NAME}", "${NAME:-.}", "$NAME", "%NAME%"] {
            command = command.replace(&form.replace("NAME", variable), ROOT_MARK);
        }
    }
    command
}

/// Splits a command much as a shell would. It leaves out the files that output is redirected to,
/// which change with each run.
fn split_words(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut open_quote = None;
    let mut is_redirect_target = false;
    // The added space ends the last word.
    let mut chars = command.chars().chain([' ']);
    while let Some(c) = chars.next() {
        if cfg!(unix) && c == '\\' && open_quote != Some('\'') {
            match chars.next() {
                Some('\n') | None => {}
                Some(escaped) => word.push(escaped),
            }
        } else if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_some() {
            word.push(c);
        } else if c == '"' || c == '\'' {
            open_quote = Some(c);
        } else if c.is_whitespace() || ";&|<>()`=,".contains(c) {
            if !word.is_empty() {
                let finished = mem::take(&mut word);
                if !is_redirect_target {
                    words.push(finished);
                }
                is_redirect_target = false;
            }
            is_redirect_target = c == '>' || (is_redirect_target && c == ' ');
        } else {
            word.push(c);
        }
    }
    // An apostrophe in a comment opens a quote that never closes.
    let unclosed = word.trim();
    if !unclosed.is_empty() && unclosed.len() < command.len() {
        words.push(unclosed.into());
    }
    words
}

fn expand_home_and_root(root: &Path, word: &str) -> PathBuf {
    for home_prefix in ["~/", "$HOME/", "${HOME}/"] {
        if let Some(rest) = word.strip_prefix(home_prefix)
            && let Some(home) = std::env::home_dir()
        {
            return home.join(rest);
        }
    }
    word.replace(ROOT_MARK, &root.to_string_lossy()).into()
}

/// Returns the paths that `word` means within `folder`, with any `*` in it filled in.
fn expand_wildcards(folder: &Path, word: &Path) -> Vec<PathBuf> {
    // Alone, these are far more often a pattern for `case` or `grep`.
    let is_literal = word == Path::new("*") || word == Path::new(".*");
    let mut paths = vec![folder.to_path_buf()];
    for component in word.components() {
        if component == Component::CurDir {
            continue;
        }
        let name = component.as_os_str().to_string_lossy();
        if name.contains('*') && !is_literal {
            paths = matching_children(&paths, &Wildcard::new(&name));
        } else {
            for path in &mut paths {
                path.push(component);
            }
        }
    }
    paths
}

fn matching_children(folders: &[PathBuf], pattern: &Wildcard) -> Vec<PathBuf> {
    let mut children = Vec::new();
    for folder in folders {
        let Ok(listing) = fs::read_dir(folder) else {
            continue;
        };
        for child in listing.filter_map(Result::ok) {
            if pattern.matches(&child.file_name().to_string_lossy()) {
                children.push(child.path());
            }
        }
    }
    children
}

/// Returns `None` where there is no file to track. A link counts as what it leads to.
/// Approvals store these digests, so what goes into them must not change.
fn file_digest(abs_path: &Path, is_in_project: bool) -> Option<String> {
    let metadata = abs_path.metadata().ok()?;
    let length = metadata.len();
    if !metadata.is_file() || (!is_in_project && length > MAX_OUTSIDE_BYTES) {
        return None;
    }
    let Ok(mut bytes) = read_start(abs_path) else {
        return Some("unreadable".into());
    };
    if length > FILE_BYTES {
        bytes.extend(length.to_le_bytes());
        return Some(digest(&bytes));
    }
    match std::str::from_utf8(&bytes) {
        Ok(text) => Some(digest(text.replace("\r\n", "\n"))),
        Err(_) => Some(digest(&bytes)),
    }
}

/// Reads at most `FILE_BYTES`.
fn read_start(abs_path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(abs_path)?
        .take(FILE_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

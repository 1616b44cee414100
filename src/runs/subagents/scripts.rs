//! The files that hook commands name. Any word may be one, so a script that does not exist yet
//! changes the result when it comes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::hooks::ROOT_VARIABLES;
use super::tool_list::glob;
use crate::model::digest;
use crate::model::limits::FILE_BYTES;

/// Outside the project, a larger file is an interpreter, which each upgrade would change.
const OUTSIDE_BYTES: u64 = 1 << 20;
/// Stands for the project's folder while a command is split, as its path may hold spaces.
const ROOT: &str = "\0";

/// Each file's path from `root`, and a digest of what it holds.
pub fn named_by<'a>(
    root: &Path,
    commands: impl Iterator<Item = &'a str>,
) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for command in commands {
        let words: Vec<PathBuf> = words(command)
            .iter()
            .map(|word| expanded(root, word))
            .collect();
        // The command may `cd` to any folder that it names.
        let folders = words
            .iter()
            .map(|word| root.join(word))
            .filter(|place| place.is_dir());
        for folder in folders.chain([root.into()]).collect::<BTreeSet<_>>() {
            for place in words.iter().flat_map(|word| matches(&folder, word)) {
                let inside = place.strip_prefix(root).ok();
                let shown = inside.unwrap_or(&place).display().to_string();
                found.extend(content(&place, inside.is_some()).map(|digest| (shown, digest)));
            }
        }
    }
    found
}

fn words(command: &str) -> BTreeSet<String> {
    let mut command = command
        .replace("$(git rev-parse --show-toplevel)", ROOT)
        .replace("$(pwd)", ROOT);
    for name in ROOT_VARIABLES.iter().chain(&["PWD"]) {
        for form in ["${_}", "${_:-.}", "$_", "%_%"] {
            command = command.replace(&form.replace('_', name), ROOT);
        }
    }
    let (mut all, mut pending) = (BTreeSet::new(), split(&command));
    // A word may be a command in its turn, as after `sh -c`.
    while let Some(word) = pending.pop() {
        if all.insert(word.clone()) {
            pending.extend(split(&word));
            // Whatever a variable before it holds, the rest may be a path in the project.
            let rest = word
                .split_once('/')
                .filter(|(start, _)| start.is_empty() || start.contains('$'));
            pending.extend(rest.map(|(_, rest)| rest.to_owned()));
        }
    }
    all
}

/// As a shell would, but without the files that output is sent to, which change with each run.
fn split(command: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut quote, mut is_output) = (None, false);
    let mut chars = command.chars().chain([' ']);
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) if cfg!(unix) => {
                word.extend(chars.next().filter(|c| *c != '\n'))
            }
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (_, None) if c.is_whitespace() || ";&|<>()`=,".contains(c) => {
                let is_target = !word.is_empty() && std::mem::take(&mut is_output);
                words.extend(
                    Some(std::mem::take(&mut word)).filter(|it| !it.is_empty() && !is_target),
                );
                is_output = c == '>' || (is_output && c == ' ');
            }
            _ => word.push(c),
        }
    }
    // An apostrophe in a comment opens a quote that never closes.
    words.extend(
        Some(word.trim().to_owned()).filter(|it| !it.is_empty() && it.len() < command.len()),
    );
    words
}

fn expanded(root: &Path, word: &str) -> PathBuf {
    let in_home = ["~/", "$HOME/", "${HOME}/"]
        .iter()
        .find_map(|start| word.strip_prefix(start));
    match in_home.zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => word.replace(ROOT, &root.to_string_lossy()).into(),
    }
}

/// The places that a word means, with any `*` in it filled in.
fn matches(folder: &Path, word: &Path) -> Vec<PathBuf> {
    let mut places = vec![folder.to_path_buf()];
    for step in word
        .components()
        .filter(|step| *step != std::path::Component::CurDir)
    {
        let pattern = step.as_os_str().to_string_lossy();
        // A lone `*` is far more often a pattern for `case` or `grep`.
        if !pattern.contains('*') || word == Path::new("*") || word == Path::new(".*") {
            places.iter_mut().for_each(|place| place.push(step));
            continue;
        }
        let listed = places
            .iter()
            .filter_map(|place| fs::read_dir(place).ok())
            .flatten()
            .flatten();
        let fitting = listed.filter(|item| glob(&pattern, &item.file_name().to_string_lossy()));
        places = fitting.map(|item| item.path()).collect();
    }
    places
}

/// `None` where there is no file. A link counts as what it leads to.
fn content(place: &Path, is_inside: bool) -> Option<String> {
    let length = place.metadata().ok().filter(fs::Metadata::is_file)?.len();
    if !is_inside && length > OUTSIDE_BYTES {
        return None;
    }
    let mut bytes = Vec::new();
    if File::open(place)
        .and_then(|file| file.take(FILE_BYTES).read_to_end(&mut bytes))
        .is_err()
    {
        return Some("unreadable".into());
    }
    Some(match std::str::from_utf8(&bytes) {
        _ if length > FILE_BYTES => digest([&bytes[..], &length.to_le_bytes()].concat()),
        Ok(text) => digest(text.replace("\r\n", "\n")),
        Err(_) => digest(&bytes),
    })
}

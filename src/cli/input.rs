//! Arguments as people type them.

use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::globals::Globals;

use crate::format::text::decode;
use crate::model::{Anchor, Error, LinkPolicy, RepoPath, Result, Scope};

/// Enough for several arguments of the largest size.
const MAX_INPUT_BYTES: u64 = 16 << 20;

/// Reads stdin to its end. Fails if it has more than [`MAX_INPUT_BYTES`].
pub fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read", "stdin", &cause))?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(Error::limit(
            "The arguments may have 16 MiB in all. Send less at a time.",
        ));
    }
    Ok(bytes)
}

/// Joins the words into one text, or reads stdin for a lone `-`.
pub fn text(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return Ok(words.join(" "));
    }
    let bytes = read_stdin()?;
    let decoded = decode(&bytes);
    if decoded.had_errors {
        return Err(Error::invalid("stdin is not UTF-8."));
    }
    Ok(decoded.text.into_owned())
}

/// Like [`text`], but returns `None` for an empty text.
pub fn optional_text(words: &[String]) -> Result<Option<String>> {
    let text = text(words)?;
    Ok(if text.is_empty() { None } else { Some(text) })
}

/// Returns the scope that `--private` or `--user` names.
pub fn scope(is_private: bool, is_user: bool) -> Option<Scope> {
    if is_private {
        Some(Scope::Private)
    } else {
        is_user.then_some(Scope::User)
    }
}

/// Rewrites paths to start at the project's root, as tools take them. A shell completes them from
/// the current folder. A path that leads to no file of the project from there stays as it is.
pub fn relative_to_root(globals: &Globals, files: &[String]) -> Vec<String> {
    let Ok(root) = globals.project_root() else {
        return files.to_vec();
    };
    let is_run_in_project = resolve_from_current_dir(&root, ".").is_some();
    if !is_run_in_project {
        return files.to_vec();
    }
    files
        .iter()
        .map(|file| anchor_from_root(&root, file).unwrap_or_else(|| file.clone()))
        .collect()
}

/// Rewrites one `path` or `path:10-24` to start at `root`.
fn anchor_from_root(root: &Path, file: &str) -> Option<String> {
    let mut anchor = Anchor::parse(file);
    let path = resolve_from_current_dir(root, &anchor.path)?;
    if path.is_root() {
        return None;
    }
    anchor.path = path.to_string();
    Some(anchor.to_string())
}

fn resolve_from_current_dir(root: &Path, path: &str) -> Option<RepoPath> {
    let abs_path = std::path::absolute(path).ok()?;
    RepoPath::resolve(root, &abs_path, LinkPolicy::Follow).ok()
}

/// Returns a parser for one of a fixed list of words, which help and completions can then name.
pub fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = String> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|word| word.parse())
}

//! Files of the project that lie outside the store: manifests, and clients' configs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::format::Source;
use crate::format::source::line_at;
use crate::model::limits::FILE_BYTES;
use crate::model::{Diagnostic, Error, Result};

/// A file as it was when it was read.
pub struct ProjectFile {
    root: PathBuf,
    /// From the root, with `/` between its parts.
    pub path: String,
    bytes: Option<Vec<u8>>,
}

impl ProjectFile {
    pub fn read(root: &Path, path: &str) -> Result<Self> {
        Ok(Self {
            root: root.into(),
            path: path.into(),
            bytes: read_plain_file(root, path)?,
        })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Hands the text, which is empty for a missing file, to `parse`.
    pub fn parse<T>(&self, parse: impl FnOnce(Source) -> Result<T, Diagnostic>) -> Result<T> {
        let parsed = Source::decode(self.bytes.as_deref().unwrap_or_default()).and_then(parse);
        Ok(parsed.map_err(|problem| problem.in_file(&self.path))?)
    }

    /// Puts `source` in the file's place in one step, unless the file has changed since it was read.
    pub fn replace(&self, source: &Source) -> Result<()> {
        let failed = |cause: io::Error| Error::io("write", &self.path, &cause);
        let target = self.root.join(&self.path);
        let folder = target.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder).map_err(failed)?;
        // Not `tempfile_in`, whose mode 0600 would become that of a new config.
        let mut draft = tempfile::Builder::new()
            .make_in(folder, |path| File::create_new(path))
            .map_err(failed)?;
        if let Ok(old) = fs::metadata(&target) {
            if old.permissions().readonly() {
                return Err(Error::denied(format!("{} is read-only.", self.path)));
            }
            draft
                .as_file()
                .set_permissions(old.permissions())
                .map_err(failed)?;
        }
        draft.write_all(&source.encode()).map_err(failed)?;
        draft.as_file().sync_all().map_err(failed)?;
        if read_plain_file(&self.root, &self.path)? != self.bytes {
            return Err(Error::denied(format!(
                "{} changed meanwhile. Try again.",
                self.path
            )));
        }
        draft
            .persist(&target)
            .map_err(|refused| failed(refused.error))?;
        // Some file systems cannot sync a folder, and the file is in place either way.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// A cloned repository can hold links to anywhere, so no part of `path` may be one.
fn read_plain_file(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let failed = |cause: io::Error| Error::io("read", path, &cause);
    for end in path
        .match_indices('/')
        .map(|(at, _)| at)
        .chain([path.len()])
    {
        let part = &path[..end];
        let found = match fs::symlink_metadata(root.join(part)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            found => found.map_err(failed)?,
        };
        let fault = match part == path {
            _ if found.is_symlink() => "is a symbolic link, which is not followed",
            true if !found.is_file() => "is not a plain file",
            true if found.len() > FILE_BYTES => "is too large to read",
            false if !found.is_dir() => "is not a folder",
            _ => continue,
        };
        return Err(Error::denied(format!("{part} {fault}.")));
    }
    fs::read(root.join(path)).map(Some).map_err(failed)
}

/// What sets a new block apart from the text that it follows.
pub fn gap_after(text: &str) -> &'static str {
    match text.chars().next_back() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    }
}

pub fn parse_toml(text: &str) -> Result<toml_edit::Document<String>, Diagnostic> {
    toml_edit::Document::parse(text.to_owned()).map_err(|cause| {
        let line = line_at(text, cause.span().map_or(0, |span| span.start));
        let message = format!(
            "invalid TOML: {}",
            cause.message().trim().replace('\n', ", ")
        );
        Diagnostic::new(line, message, "Correct the TOML there")
    })
}

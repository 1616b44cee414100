//! Files of the project that lie outside the store: manifests, and clients' configs.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::placeholder;
use crate::format::source::line_at;
use crate::format::{Source, json};
use crate::model::limits::FILE_BYTES;
use crate::model::{Diagnostic, Error, Result};
use crate::store::sync_file;

/// A file as it was when it was read.
pub struct ProjectFile {
    root: PathBuf,
    /// From the root, with `/` between its parts.
    pub path: String,
    /// `None` if there is no such file.
    bytes: Option<Vec<u8>>,
}

impl ProjectFile {
    pub fn read(root: &Path, path: &str) -> Result<Self> {
        placeholder::refuse(root, path)?;
        Ok(Self {
            root: root.into(),
            path: path.into(),
            bytes: read_plain_file(root, path)?,
        })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Returns the text, which is empty for a missing file.
    pub fn source(&self) -> Result<Source> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        Source::decode(bytes).map_err(|problem| problem.in_file(&self.path).into())
    }

    /// Hands the text to `parse`, and adds the file's path to any problem that it finds.
    pub fn parse<T>(&self, parse: impl FnOnce(Source) -> Result<T, Diagnostic>) -> Result<T> {
        parse(self.source()?).map_err(|problem| problem.in_file(&self.path).into())
    }

    /// Replaces the file atomically. Fails if it has changed since it was read.
    pub fn replace(&self, source: &Source) -> Result<()> {
        let path = &self.path;
        let failed = |cause: io::Error| Error::io("write", path, &cause);
        let abs_path = self.root.join(path);
        let folder = abs_path.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder).map_err(failed)?;

        // Not `tempfile_in`, whose mode 0600 would become that of a new config.
        let mut temp_file = tempfile::Builder::new()
            .make_in(folder, |temp_path| File::create_new(temp_path))
            .map_err(failed)?;
        if let Ok(metadata) = fs::metadata(&abs_path) {
            let permissions = metadata.permissions();
            if permissions.readonly() {
                return Err(Error::denied(format!("{path} is read-only.")));
            }
            let file = temp_file.as_file();
            file.set_permissions(permissions).map_err(failed)?;
        }
        temp_file.write_all(&source.encode()).map_err(failed)?;
        sync_file(temp_file.as_file()).map_err(failed)?;

        if read_plain_file(&self.root, path)? != self.bytes {
            let message = format!("{path} changed meanwhile. Try again.");
            return Err(Error::denied(message));
        }
        temp_file
            .persist(&abs_path)
            .map_err(|refused| failed(refused.error))?;
        // Some file systems cannot sync a folder, and the file is in place either way.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// Returns the file's bytes, or `None` if it is missing.
///
/// A cloned repository can hold links to anywhere, so no part of `path` may be one.
fn read_plain_file(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    let failed = |cause: io::Error| Error::io("read", path, &cause);
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    for prefix in folders.chain([path]) {
        let metadata = match fs::symlink_metadata(root.join(prefix)) {
            Ok(metadata) => metadata,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(failed(cause)),
        };
        let should_be_folder = prefix != path;
        if let Some(reason) = reason_to_refuse(&metadata, should_be_folder) {
            return Err(Error::denied(format!("{prefix} {reason}.")));
        }
    }
    fs::read(root.join(path)).map(Some).map_err(failed)
}

fn reason_to_refuse(metadata: &Metadata, should_be_folder: bool) -> Option<&'static str> {
    if metadata.is_symlink() {
        Some("is a symbolic link, which is not followed")
    } else if should_be_folder {
        (!metadata.is_dir()).then_some("is not a folder")
    } else if !metadata.is_file() {
        Some("is not a plain file")
    } else if metadata.len() > FILE_BYTES {
        Some("is too large to read")
    } else {
        None
    }
}

/// Returns the line ends that put a blank line between `text` and a block appended to it.
pub fn gap_after(text: &str) -> &'static str {
    match text.chars().next_back() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    }
}

/// Returns what a JSON file holds, or null if it cannot be read.
pub fn json_in(root: &Path, path: &str) -> Value {
    ProjectFile::read(root, path)
        .and_then(|file| file.parse(|source| json::parse_object(&source.text)))
        .map_or(Value::Null, Value::Object)
}

pub fn parse_toml(text: &str) -> Result<toml_edit::Document<String>, Diagnostic> {
    toml_edit::Document::parse(text.to_owned()).map_err(|cause| {
        let line = line_at(text, cause.span().map_or(0, |span| span.start));
        let reason = cause.message().trim().replace('\n', ", ");
        let message = format!("invalid TOML: {reason}");
        Diagnostic::new(line, message, "Correct the TOML there")
    })
}

//! Handing one file of the project to AgentAPI.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::client::{AgentApiClient, SHORT_BODY_BYTES};
use super::route::{DoubtAdvice, RequestBody, Route};
use crate::model::{Error, LinkPolicy, RepoPath, RepoPathError, Result, excerpt};
use crate::store::open_options;

const MAX_BYTES: u64 = 10 << 20;

/// A file that has been read, and is ready to send.
pub struct Upload {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Uploaded {
    pub ok: bool,
    file_path: String,
}

impl Upload {
    /// Reads a regular file of the project. `path` is absolute or relative to `root`, which is
    /// canonical.
    pub fn read(root: &Path, path: &str) -> Result<Self> {
        if path.trim().is_empty() || path.contains('\0') {
            return Err(Error::invalid("file_path must name a file of the project."));
        }
        let abs_path = locate(root, path)?;
        let file = open_options()
            .read(true)
            .open(&abs_path)
            .map_err(|cause| unreadable(path, &cause))?;
        // It may have been replaced since it was looked at.
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Err(denied(path, "is not a regular file"));
        }
        let mut bytes = Vec::new();
        file.take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| unreadable(path, &cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::limit(format!(
                "{} is over AgentAPI's limit of {} MiB. Split or compress it.",
                excerpt(path, 200),
                MAX_BYTES >> 20
            )));
        }
        let name = abs_path.file_name().unwrap_or_default();
        Ok(Self {
            name: name.to_string_lossy().into(),
            bytes,
        })
    }

    fn into_multipart(self) -> RequestBody {
        let boundary = format!("agi-mcp-{:032x}", fastrand::u128(..));
        let name = self.name.replace(breaks_quoted_header, "_");
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\
             Content-Type: application/octet-stream\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        RequestBody {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            bytes: [head.as_bytes(), &self.bytes, tail.as_bytes()].concat(),
            if_in_doubt: DoubtAdvice::Fixed(
                "The file may have arrived. To learn its path, upload it again.",
            ),
        }
    }
}

impl AgentApiClient<'_> {
    pub fn upload(&self, file: Upload) -> Result<Uploaded> {
        let route = Route::post("/upload", file.into_multipart());
        self.request_json(&route, SHORT_BODY_BYTES)
    }
}

fn breaks_quoted_header(character: char) -> bool {
    character.is_control() || matches!(character, '"' | '\\')
}

/// Returns the absolute path of a regular file. Links are refused, so that the answer never tells
/// what exists outside `root`.
fn locate(root: &Path, path: &str) -> Result<PathBuf> {
    let abs_path = RepoPath::resolve(root, Path::new(path), LinkPolicy::Refuse)
        .map_err(|error| unresolved(path, &error))?
        .abs_path(root);
    if !abs_path.is_file() {
        return Err(denied(path, "is not a regular file"));
    }
    Ok(abs_path)
}

fn unresolved(path: &str, error: &RepoPathError) -> Error {
    match error {
        RepoPathError::ParentDir => denied(path, "has `..` in it"),
        RepoPathError::Outside => denied(path, "is outside the project"),
        RepoPathError::Symlink => denied(path, "is, or leads through, a symbolic link"),
        RepoPathError::Io(cause) => unreadable(path, cause),
    }
}

fn denied(path: &str, why: &str) -> Error {
    Error::denied(format!(
        "{} {why}. Name a regular file inside the project by its own path.",
        excerpt(path, 200)
    ))
}

fn unreadable(path: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::not_found(format!(
            "There is no file {}. A relative path starts at the project's root.",
            excerpt(path, 200)
        )),
        _ => denied(path, &format!("cannot be read: {cause}")),
    }
}

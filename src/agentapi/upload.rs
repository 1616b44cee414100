//! Handing one file of the project to AgentAPI.

use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::client::{AgentApiClient, Payload, Route, SHORT_BODY_BYTES};
use crate::model::{Error, Result, excerpt};
use crate::store::{canonical, open_options};

const MAX_BYTES: u64 = 10 << 20;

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
    /// `path` is absolute or relative to `root`, which is canonical.
    pub fn read(root: &Path, path: &str) -> Result<Self> {
        if path.trim().is_empty() || path.contains('\0') {
            return Err(Error::invalid("file_path must name a file of the project."));
        }
        let place = locate(root, path)?;
        let file = open_options()
            .read(true)
            .open(&place)
            .map_err(|it| unreadable(path, &it))?;
        // It may have been replaced since it was looked at.
        if !file.metadata().is_ok_and(|it| it.is_file()) {
            return Err(denied(path, "is not a regular file"));
        }
        let mut bytes = Vec::new();
        file.take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|it| unreadable(path, &it))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::limit(format!(
                "{} is over AgentAPI's limit of {} MiB. Split or compress it.",
                excerpt(path, 200),
                MAX_BYTES >> 20
            )));
        }
        Ok(Self {
            name: place
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            bytes,
        })
    }

    fn into_multipart(self) -> Payload {
        let boundary = format!("agi-mcp-{:032x}", fastrand::u128(..));
        let name = self
            .name
            .replace(|it: char| it.is_control() || "\"\\".contains(it), "_");
        let head = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\
             Content-Type: application/octet-stream\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        Payload {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            bytes: [head.as_bytes(), &self.bytes, tail.as_bytes()].concat(),
            if_in_doubt: "The file may have arrived. To learn its path, upload it again.",
        }
    }
}

impl AgentApiClient<'_> {
    pub fn upload(&self, file: Upload) -> Result<Uploaded> {
        self.ask(
            &Route {
                path: "/upload",
                payload: Some(file.into_multipart()),
            },
            SHORT_BODY_BYTES,
        )
    }
}

/// Walks down from `root`, so that the answer never tells what exists outside it.
fn locate(root: &Path, path: &str) -> Result<PathBuf> {
    let whole = root.join(path);
    if whole.components().any(|it| it == Component::ParentDir) {
        return Err(denied(path, "has `..` in it"));
    }
    // The project itself may be known by a path that has a link in it.
    let within = whole.strip_prefix(root).ok().or_else(|| {
        let aliases = whole
            .ancestors()
            .filter(|it| canonical(it).is_ok_and(|it| it == root));
        whole.strip_prefix(aliases.last()?).ok()
    });
    let mut place = root.to_path_buf();
    for step in within.ok_or_else(|| denied(path, "is outside the project"))? {
        place.push(step);
        if place
            .symlink_metadata()
            .map_err(|it| unreadable(path, &it))?
            .is_symlink()
        {
            return Err(denied(path, "is, or leads through, a symbolic link"));
        }
    }
    if place.is_file() {
        Ok(place)
    } else {
        Err(denied(path, "is not a regular file"))
    }
}

fn denied(path: &str, fault: &str) -> Error {
    Error::denied(format!(
        "{} {fault}. Name a regular file inside the project by its own path.",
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

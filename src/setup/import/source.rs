//! Tells what kind of source a path holds, and picks the reader for it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::batch::ImportBatch;
use super::source_file::is_markdown;
use super::{agents, json_lines, markdown, omc};
use crate::model::{Error, Result};
use crate::store;
use crate::workspace::Call;

pub enum ImportSource {
    Omc(PathBuf),
    Agents(PathBuf),
    Markdown(PathBuf),
    /// Our own lines, or the reference server's.
    JsonLines(PathBuf),
    Stdin,
}

impl ImportSource {
    pub fn recognise(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdin);
        }
        let metadata = path.metadata().map_err(|cause| cannot_read(path, &cause))?;
        if is_store(path) {
            return Err(Error::invalid(format!(
                "{} is a store. Run `agi-mcp export` in its project, and import what that prints.",
                path.display()
            )));
        }
        if let Some(found) = agents::find(path) {
            Ok(Self::Agents(found))
        } else if let Some(found) = omc::find(path) {
            Ok(Self::Omc(found))
        } else if metadata.is_dir() || is_markdown(path) {
            Ok(Self::Markdown(path.into()))
        } else {
            Ok(Self::JsonLines(path.into()))
        }
    }

    /// Returns what the report calls this kind of source.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Omc(_) => "oh-my-claudecode",
            Self::Agents(_) => "Claude Code subagents",
            Self::Markdown(_) => "Markdown notes",
            Self::JsonLines(_) | Self::Stdin => "JSON Lines",
        }
    }

    pub fn read(&self, call: &Call) -> Result<ImportBatch> {
        match self {
            Self::Omc(path) => Ok(omc::read(path, call.policy().config()?)),
            Self::Agents(path) => Ok(agents::read(path)),
            Self::Markdown(path) => markdown::read(path),
            Self::JsonLines(path) => {
                let bytes = fs::read(path).map_err(|cause| cannot_read(path, &cause))?;
                json_lines::read(&path.display().to_string(), &bytes)
            }
            Self::Stdin => {
                let mut bytes = Vec::new();
                io::stdin()
                    .read_to_end(&mut bytes)
                    .map_err(|cause| cannot_read(Path::new("stdin"), &cause))?;
                json_lines::read("stdin", &bytes)
            }
        }
    }
}

fn is_store(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|real_path| real_path.ends_with(store::FOLDER))
}

fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    Error::invalid(format!("Could not read {}: {cause}.", path.display()))
}

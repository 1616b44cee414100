//! Tells what kind of source a path holds, and picks the reader for it.

use std::path::{Path, PathBuf};

use super::batch::ImportBatch;
use super::report::cannot_read;
use super::source_file::{SourceFile, is_markdown};
use super::tool_folder::ToolFolder;
use super::{agents, folder, json, omc};
use crate::model::{Error, Result};
use crate::store;
use crate::workspace::Call;

pub enum ImportSource {
    Omc {
        /// What the user named, which may be the folder above.
        named: PathBuf,
        found: PathBuf,
    },
    /// A folder, or one Markdown file.
    Folder(PathBuf),
    Json(PathBuf),
    Stdin,
}

impl ImportSource {
    pub fn recognise(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdin);
        }
        let metadata = path
            .metadata()
            .map_err(|cause| cannot_read(path.display(), &cause))?;
        if is_store(path) {
            return Err(Error::invalid(format!(
                "{} is a store. Run `agi-mcp export` in its project, and import what that prints.",
                path.display()
            )));
        }
        let named = path.to_owned();
        if agents::is_source(path) || ToolFolder::at(path).is_some() {
            Ok(Self::Folder(named))
        } else if let Some(found) = omc::find(path) {
            Ok(Self::Omc { named, found })
        } else if metadata.is_dir() || is_markdown(path) {
            Ok(Self::Folder(named))
        } else {
            Ok(Self::Json(named))
        }
    }

    /// Returns what the report calls this kind of source.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Omc { .. } => "oh-my-claudecode",
            Self::Folder(path) if agents::is_source(path) => "Claude Code subagents",
            Self::Folder(path) => {
                ToolFolder::at(path).map_or("Markdown notes", |tool| tool.program)
            }
            Self::Json(_) | Self::Stdin => "JSON Lines",
        }
    }

    pub fn read(&self, call: &Call, obeys_gitignore: bool) -> Result<ImportBatch> {
        let mut batch = ImportBatch::default();
        match self {
            Self::Omc { named, found } => {
                batch = omc::read(found, call.policy().config()?)?;
                if named != found {
                    let reason = "all but its .omc folder; name another part to import that";
                    batch.report.leave_out(named.display(), reason);
                }
            }
            Self::Folder(path) => batch = folder::read(path, call.root(), obeys_gitignore)?,
            Self::Json(path) => json::read_file(&SourceFile::alone(path), call.root(), &mut batch)?,
            Self::Stdin => json::read_stdin(&mut batch)?,
        }
        Ok(batch)
    }
}

fn is_store(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|real_path| real_path.ends_with(store::FOLDER))
}

//! Telling what a path holds, and reading its files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ImportBatch, ImportReport, agents, json_lines, markdown, omc};
use crate::format::Document;
use crate::model::limits::FILE_BYTES;
use crate::model::{Diagnostic, Error, FileRef, Result};
use crate::store::FOLDER;
use crate::workspace::Call;

/// Folders of other people's files, whose READMEs are nobody's notes.
const VENDORED: [&str; 1] = ["node_modules"];

pub enum Source {
    Omc(PathBuf),
    Agents(PathBuf),
    Markdown(PathBuf),
    /// Our own lines, or the reference server's.
    JsonLines(PathBuf),
    Stdin,
}

impl Source {
    pub fn recognise(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdin);
        }
        let metadata = path.metadata().map_err(|cause| cannot_read(path, &cause))?;
        if path
            .canonicalize()
            .is_ok_and(|whole| whole.ends_with(FOLDER))
        {
            return Err(Error::invalid(format!(
                "{} is a store. Run `agi-mcp export` in its project, and import what that prints.",
                path.display()
            )));
        }
        if let Some(found) = agents::find(path) {
            return Ok(Self::Agents(found));
        }
        Ok(match omc::find(path) {
            Some(found) => Self::Omc(found),
            None if metadata.is_dir() || markdown::is_note(path) => Self::Markdown(path.into()),
            None => Self::JsonLines(path.into()),
        })
    }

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
                let read = io::stdin().read_to_end(&mut bytes);
                read.map_err(|cause| cannot_read(Path::new("stdin"), &cause))?;
                json_lines::read("stdin", &bytes)
            }
        }
    }
}

fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    Error::invalid(format!("Could not read {}: {cause}.", path.display()))
}

pub struct SourceFile {
    pub place: PathBuf,
    /// From the folder that is imported, with forward slashes.
    pub name: String,
}

impl SourceFile {
    /// Reads it as the store would read its own file at `like`. A failure goes to the report.
    pub fn parse(&self, like: &str, report: &mut ImportReport) -> Option<Document> {
        let shown = self.place.display().to_string();
        let mut bytes = Vec::new();
        let read =
            File::open(&self.place).and_then(|it| it.take(FILE_BYTES + 1).read_to_end(&mut bytes));
        let refused = |message: String, fix| Diagnostic::new(1, message, fix).in_file(&shown);
        let parsed = match read {
            Err(cause) => Err(refused(
                format!("it cannot be read: {cause}"),
                "Check permissions",
            )),
            Ok(length) if length as u64 > FILE_BYTES => Err(refused(
                format!("it has more than {} MiB", FILE_BYTES >> 20),
                "Split it",
            )),
            Ok(_) => {
                let file = FileRef {
                    path: like.into(),
                    display_path: shown.clone(),
                    ..FileRef::default()
                };
                Document::parse(Arc::new(file), &bytes)
            }
        };
        parsed.map_err(|problem| report.skip_file(problem)).ok()
    }
}

/// The files below a folder, by name, or the one file that `path` is.
pub fn files(path: &Path, report: &mut ImportReport) -> Vec<SourceFile> {
    let mut files = Vec::new();
    if path.is_dir() {
        walk(path, "", &mut files, report);
    } else {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        files.push(SourceFile {
            place: path.into(),
            name,
        });
    }
    files
}

fn walk(folder: &Path, prefix: &str, files: &mut Vec<SourceFile>, report: &mut ImportReport) {
    let mut listing = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(listing) => listing,
        Err(cause) => return report.skip(folder.display(), format!("it cannot be read: {cause}")),
    };
    listing.sort_by_key(fs::DirEntry::file_name);
    for item in listing {
        let (place, own) = (item.path(), item.file_name().to_string_lossy().into_owned());
        let name = format!("{prefix}{own}");
        match item.file_type() {
            _ if own.starts_with('.') => report.leave_out(place.display(), "hidden"),
            _ if VENDORED.contains(&own.as_str()) => {
                report.leave_out(place.display(), "installed packages");
            }
            Ok(kind) if kind.is_dir() => walk(&place, &format!("{name}/"), files, report),
            Ok(kind) if kind.is_file() => files.push(SourceFile { place, name }),
            // A link in a cloned repo could copy any file of this machine into shared memory.
            _ => report.leave_out(
                place.display(),
                "a link or special file, which is not followed",
            ),
        }
    }
}

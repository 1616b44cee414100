//! Lists and reads the files of a source.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::report::ImportReport;
use crate::format::Document;
use crate::model::limits::FILE_BYTES;
use crate::model::{Diagnostic, FileRef};

/// A folder of other people's files, whose READMEs are nobody's notes.
const INSTALLED_PACKAGES: &str = "node_modules";

pub struct SourceFile {
    pub path: PathBuf,
    /// The path from the folder that is imported, with forward slashes.
    pub name: String,
}

/// Returns the files below a folder in the order of their names, or the one file that `path` is.
pub fn list_files(path: &Path, report: &mut ImportReport) -> Vec<SourceFile> {
    if path.is_dir() {
        return walk(path, report);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    vec![SourceFile {
        path: path.into(),
        name: name.into_owned(),
    }]
}

fn walk(folder: &Path, report: &mut ImportReport) -> Vec<SourceFile> {
    let mut files = Vec::new();
    let mut walker = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(found) = walker.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = error.path().unwrap_or(folder).display();
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), io::Error::to_string);
                report.skip(path, format!("it cannot be read: {cause}"));
                continue;
            }
        };
        // Unlike `found.path()`, this keeps the folder as the user spelled it.
        let path = folder.join(found.relative_path());
        if let Some(reason) = reason_to_leave_out(&found) {
            report.leave_out(path.display(), reason);
            if found.file_type().is_dir() {
                walker.skip_current_dir();
            }
        } else if found.file_type().is_file() {
            let name = with_forward_slashes(found.relative_path());
            files.push(SourceFile { path, name });
        }
    }
    files
}

fn reason_to_leave_out(found: &DirEntry) -> Option<&'static str> {
    let name = found.file_name().to_string_lossy();
    let file_type = found.file_type();
    if name.starts_with('.') {
        Some("hidden")
    } else if name == INSTALLED_PACKAGES {
        Some("installed packages")
    } else if !file_type.is_dir() && !file_type.is_file() {
        // A link in a cloned repo could copy any file of this machine into shared memory.
        Some("a link or special file, which is not followed")
    } else {
        None
    }
}

fn with_forward_slashes(path: &Path) -> String {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names.join("/")
}

/// Parses the file at `path` as the store would parse its own file at `store_path`.
pub fn parse_as(path: &Path, store_path: &str) -> Result<Document, Diagnostic> {
    let display_path = path.display().to_string();
    let bytes = read_within_limit(path).map_err(|problem| problem.in_file(&display_path))?;
    let file = FileRef {
        path: store_path.into(),
        display_path,
        ..FileRef::default()
    };
    Document::parse(Arc::new(file), &bytes)
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |cause: io::Error| {
        let message = format!("it cannot be read: {cause}");
        Diagnostic::new(1, message, "Check permissions")
    };
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    file.take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > FILE_BYTES {
        let message = format!("it has more than {} MiB", FILE_BYTES >> 20);
        return Err(Diagnostic::new(1, message, "Split it"));
    }
    Ok(bytes)
}

pub fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}

/// Returns whether `path` is a folder, and not a link to one.
pub fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir())
}

//! Lists and reads the files of a source.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::ignore_rules::IgnoreRules;
use super::limits;
use super::report::ImportReport;
use super::tool_folder::{BARE_RULE_FILES, ToolFolder};
use crate::format::Document;
use crate::model::limits::FILE_BYTES;
use crate::model::note::MARKDOWN_EXTENSIONS;
use crate::model::{Diagnostic, FileRef, Result};

/// A folder of other people's files, whose READMEs are nobody's notes.
const INSTALLED_PACKAGES: &str = "node_modules";
const IGNORED: &str = "ignored by git; --no-ignore imports it";

pub struct SourceFile {
    pub path: PathBuf,
    /// The path from the folder that is imported, with forward slashes.
    pub name: String,
}

impl SourceFile {
    pub fn alone(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self {
            path: path.into(),
            name: name.into_owned(),
        }
    }

    /// Returns its absolute path without links, which is the same however the user spelled it.
    pub fn real_path(&self) -> PathBuf {
        dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }
}

/// Returns the files below a folder in the order of their names, or the one file that `path` is.
/// Reports each file or folder that it passes over.
pub fn list_files(
    path: &Path,
    mut ignore_rules: Option<IgnoreRules>,
    report: &mut ImportReport,
) -> Result<Vec<SourceFile>> {
    if !path.is_dir() {
        return Ok(vec![SourceFile::alone(path)]);
    }
    let folder_name = path.display().to_string();
    let tool_folder = ToolFolder::at(path);
    let mut files = Vec::new();
    let mut walker = WalkDir::new(path)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for count in 1.. {
        let Some(found) = walker.next() else { break };
        limits::check_item_count(&folder_name, count)?;
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                report_unreadable(&error, path, report);
                continue;
            }
        };
        // Unlike `found.path()`, this keeps the folder as the user spelled it.
        let path = path.join(found.relative_path());
        let is_folder = found.file_type().is_dir();
        let mut reason = reason_to_leave_out(&found, tool_folder);
        if reason.is_none()
            && let Some(rules) = &mut ignore_rules
            && rules.visit(found.relative_path(), is_folder)
        {
            reason = Some(IGNORED);
        }
        if let Some(reason) = reason {
            report.leave_out(path.display(), reason);
            if is_folder {
                walker.skip_current_dir();
            }
        } else if !is_folder {
            let name = with_forward_slashes(found.relative_path());
            files.push(SourceFile { path, name });
        }
    }
    Ok(files)
}

fn report_unreadable(error: &walkdir::Error, folder: &Path, report: &mut ImportReport) {
    let path = error.path().unwrap_or(folder).display();
    let cause = error
        .io_error()
        .map_or_else(|| error.to_string(), io::Error::to_string);
    report.skip(path, format!("it cannot be read: {cause}"));
}

fn reason_to_leave_out(found: &DirEntry, tool_folder: Option<&ToolFolder>) -> Option<&'static str> {
    let name = found.file_name().to_string_lossy();
    let file_type = found.file_type();
    if ToolFolder::named(&name).is_some() || BARE_RULE_FILES.contains(&&*name) {
        Some("another program's rules or memory; name it to import it")
    } else if name.starts_with('.') {
        Some("hidden")
    } else if name == INSTALLED_PACKAGES {
        Some("installed packages")
    } else if !file_type.is_dir() && !file_type.is_file() {
        // A link in a cloned repo could copy any file of this machine into shared memory.
        Some("a link or special file, which is not followed")
    } else if found.depth() == 1 {
        tool_folder?.reason_to_leave_out(&name)
    } else {
        None
    }
}

pub fn with_forward_slashes(path: &Path) -> String {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names.join("/")
}

/// Fails if the files of the source at `path` are together past the limit. One that is past it
/// alone is never read, so it costs only itself.
pub fn check_total_size<'a>(
    path: &Path,
    files: impl IntoIterator<Item = &'a SourceFile>,
) -> Result<()> {
    let total = files
        .into_iter()
        .filter_map(|file| file.path.metadata().ok())
        .map(|metadata| metadata.len())
        .filter(|bytes| *bytes <= limits::INPUT_BYTES)
        .sum();
    limits::check_size(&path.display().to_string(), total)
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
    let too_large = || {
        let message = format!("it has more than {} MiB", FILE_BYTES >> 20);
        Diagnostic::new(1, message, "Split it")
    };
    if file.metadata().map_err(unreadable)?.len() > FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn is_markdown(path: &Path) -> bool {
    has_extension(path, &MARKDOWN_EXTENSIONS)
        || BARE_RULE_FILES.iter().any(|name| path.ends_with(name))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Returns whether `path` is a folder, and not a link to one.
pub fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir())
}

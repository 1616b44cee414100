//! `agi-mcp edit`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use tempfile::TempPath;

use super::editor::Editor;
use super::globals::Globals;
use super::output;
use super::style::{ID, PLAIN, paint};
use crate::format::Source;
use crate::memory::editing::{self, Draft};
use crate::model::limits::FILE_BYTES;
use crate::model::{Cause, Error, Id, Result};

#[derive(clap::Args)]
pub struct EditArgs {
    /// As `agi-mcp list` or `agi-mcp search` shows it
    id: Id,
    /// Start from this file, such as the draft of an edit that was refused
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl EditArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let globals = globals.for_entry(self.id)?;
        let base = globals.in_project(|call| editing::draft(call, self.id))?;
        let editor = Editor::of_user()?;
        let start = match &self.from {
            Some(path) => read_text(path)?,
            None => base.text.clone(),
        };
        let mut file = temp_file(self.id, &start)?;
        let error = match editor
            .open(&file)
            .and_then(|()| save(&globals, &base, &file))
        {
            Ok(exit_code) => return Ok(exit_code),
            Err(error) => error,
        };
        output::fail(&error);
        // The file is the only copy of what was typed.
        if file.exists()
            && !read_text(&file).is_ok_and(|typed| typed == start || typed.trim().is_empty())
        {
            file.disable_cleanup(true);
            let purpose = match error.cause {
                Cause::ChangedMeanwhile => "put it in place of that",
                _ => "go on with it",
            };
            output::note(format!(
                "Your text is kept. To {purpose}: agi-mcp edit {} --from {}",
                self.id,
                file.display()
            ));
        }
        Ok(ExitCode::FAILURE)
    }
}

/// No lock is held while the editor is open, so this is a call of its own.
fn save(globals: &Globals, base: &Draft, file: &Path) -> Result<ExitCode> {
    let typed = read_text(file)?;
    if typed == base.text {
        output::note(
            "Nothing was changed. An editor with a window must wait for it to close, as `code --wait` does.",
        );
        return Ok(ExitCode::SUCCESS);
    }
    let entry = globals.in_project(|call| editing::save(call, base, &typed))?;
    let (id, file) = (paint(ID, entry.id), paint(PLAIN, entry.file()));
    output::print_painted(&format!("Saved {id} in {file}"))
}

/// Creates a file outside the project that only the user can read.
fn temp_file(id: Id, text: &str) -> Result<TempPath> {
    let failed = |cause| Error::io("write a draft in", std::env::temp_dir().display(), &cause);
    let mut file = tempfile::Builder::new()
        .prefix(&format!("agi-mcp-{id}-"))
        .suffix(".md")
        .tempfile()
        .map_err(failed)?;
    file.write_all(text.as_bytes()).map_err(failed)?;
    Ok(file.into_temp_path())
}

fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let failed = |cause| Error::io("read", &name, &cause);
    if fs::metadata(path).map_err(failed)?.len() > FILE_BYTES {
        return Err(Error::limit(format!(
            "{name} has more than {} MiB.",
            FILE_BYTES >> 20
        )));
    }
    let source = Source::decode(&fs::read(path).map_err(failed)?);
    Ok(source.map_err(|problem| problem.in_file(&name))?.text)
}

//! Reads a folder, or one file of it: Markdown notes, subagents and mulch's records.

use std::path::Path;

use super::batch::ImportBatch;
use super::ignore_rules::IgnoreRules;
use super::json::{self, mulch};
use super::source_file::{SourceFile, check_total_size, has_extension, is_markdown, list_files};
use super::tool_folder::{self, CLAUDE, ToolFolder};
use super::{agents, markdown};
use crate::model::{Error, Result};

/// What a file is read as.
#[derive(Clone, Copy)]
enum FileRole {
    Note,
    Subagent,
    MulchRecords,
}

pub fn read(path: &Path, root: &Path, obeys_gitignore: bool) -> Result<ImportBatch> {
    let mut batch = ImportBatch::default();
    let ignore_rules = obeys_gitignore.then(|| IgnoreRules::of(path, root));
    let is_claude_folder = ToolFolder::at(path).is_some_and(|folder| folder.name == CLAUDE);
    let is_agents_folder = agents::is_source(path);
    let mut wanted = Vec::new();
    for mut file in list_files(path, ignore_rules, &mut batch.report)? {
        let mut is_subagent = is_agents_folder;
        if is_claude_folder && let Some(name) = file.name.strip_prefix("agents/") {
            file.name = name.to_owned();
            is_subagent = true;
        }
        match role_of(&file, is_subagent, path.is_dir()) {
            Ok(role) => wanted.push((file, role)),
            Err(reason) => batch.report.leave_out(file.path.display(), reason),
        }
    }
    if wanted.is_empty() && batch.report.skipped.is_empty() && !is_agents_folder {
        return Err(nothing_to_import(path, &batch));
    }
    check_total_size(path, wanted.iter().map(|(file, _)| file))?;

    // A record that is in use comes before an archived one with its id.
    wanted.sort_by_cached_key(|(file, _)| mulch::is_archive(&file.real_path()));
    for (file, role) in &wanted {
        match role {
            FileRole::Note => markdown::read(file, root, &mut batch),
            FileRole::Subagent => agents::read(file, &mut batch),
            FileRole::MulchRecords => {
                if let Err(problem) = json::read_file(file, root, &mut batch) {
                    batch.report.skip(file.path.display(), problem);
                }
            }
        }
    }
    Ok(batch)
}

/// Returns what to read the file as, or the reason to leave it out.
fn role_of(
    file: &SourceFile,
    is_subagent: bool,
    is_in_folder: bool,
) -> Result<FileRole, &'static str> {
    if is_markdown(&file.path) {
        if is_subagent {
            Ok(FileRole::Subagent)
        } else if is_in_folder && tool_folder::is_readme_of_rules(&file.real_path()) {
            Err("a README")
        } else {
            Ok(FileRole::Note)
        }
    } else if is_subagent || !has_extension(&file.path, &["json", "jsonl", "ndjson"]) {
        Err("not Markdown")
    } else if mulch::holds_records(file) {
        Ok(FileRole::MulchRecords)
    } else {
        Err("not Markdown; name the file to import it as JSON")
    }
}

fn nothing_to_import(path: &Path, batch: &ImportBatch) -> Error {
    const MAX_NAMED: usize = 20;
    let mut message = format!(
        "{} holds no Markdown notes, rules or .omc folder to import.",
        path.display()
    );
    let left_out = &batch.report.left_out;
    for skip in left_out.iter().take(MAX_NAMED) {
        message.push_str(&format!("\n  {}: {}", skip.place, skip.reason));
    }
    if left_out.len() > MAX_NAMED {
        message.push_str(&format!("\n  and {} more", left_out.len() - MAX_NAMED));
    }
    Error::invalid(message)
}

//! Imports Claude Code's subagents: each file is copied as it is to `subagents/`.

use std::path::{Path, PathBuf};

use super::batch::{ImportBatch, ImportedAgent};
use super::report::ImportReport;
use super::source_file::{SourceFile, is_markdown, is_real_folder, list_files, parse_as};
use super::writer::{ImportWriter, is_refusal};
use crate::model::{Error, Result};
use crate::runs::subagents::{self, Origin};
use crate::store::Txn;

/// Returns what to import if `path` is `.claude/agents`, anything in it, or that `.claude`.
pub fn find(path: &Path) -> Option<PathBuf> {
    let abs_path = std::path::absolute(path).ok()?;
    if abs_path.ends_with(".claude") {
        let folder = path.join("agents");
        return is_real_folder(&folder).then_some(folder);
    }
    let is_inside = abs_path
        .ancestors()
        .any(|folder| folder.ends_with(".claude/agents"));
    is_inside.then(|| path.into())
}

pub fn read(path: &Path) -> ImportBatch {
    let mut batch = ImportBatch::default();
    for file in list_files(path, &mut batch.report) {
        read_file(&file, &mut batch);
    }
    batch
}

fn read_file(file: &SourceFile, batch: &mut ImportBatch) {
    let origin = file.path.display().to_string();
    if !is_markdown(&file.path) {
        batch.report.leave_out(origin, "not Markdown");
        return;
    }
    let path = format!("{}/{}", subagents::FOLDER, file.name);
    let text = match parse_as(&file.path, &path) {
        Ok(document) => document.text().to_owned(),
        Err(problem) => {
            batch.report.skip_file(problem);
            return;
        }
    };
    if subagents::is_readme(&path, &text) {
        batch.report.leave_out(origin, "a README");
        return;
    }
    let parsed = subagents::parse(&path, &text);
    match parsed.definition {
        Err(problem) => batch.report.skip_file(problem.in_file(origin)),
        Ok(_) => batch.agents.push(ImportedAgent {
            origin,
            name: parsed.name,
            path,
            text,
        }),
    }
}

/// A subagent's name, and the file that defines it.
struct TakenName {
    name: String,
    display_path: String,
}

/// Copies the files into the store. Never replaces a file, nor adds a second subagent of one name.
pub fn add(
    writer: &ImportWriter,
    agents: &[ImportedAgent],
    report: &mut ImportReport,
) -> Result<()> {
    if agents.is_empty() {
        return Ok(());
    }
    let call = writer.call;
    let mut taken_names: Vec<TakenName> = subagents::defined_in(call.store(), Origin::Project)
        .iter()
        .map(|defined| TakenName {
            name: defined.name.clone(),
            display_path: defined.file.clone(),
        })
        .collect();
    for agent in agents {
        let display_path = call.store().display_path(&agent.path);
        match writer.write(|txn| stage_if_new(txn, agent, &display_path, &taken_names)) {
            Ok(true) => {
                report.subagents += 1;
                if !writer.dry_run
                    && let Err(refusal) = subagents::runnable(call, &agent.name)
                {
                    call.warn(refusal);
                }
                let name = agent.name.clone();
                taken_names.push(TakenName { name, display_path });
            }
            Ok(false) => report.already_there += 1,
            Err(error) if is_refusal(&error) => report.skip(&agent.origin, error),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Adds the file to `txn` and returns true, or returns false if the store has this very file.
fn stage_if_new(
    txn: &mut Txn,
    agent: &ImportedAgent,
    display_path: &str,
    taken_names: &[TakenName],
) -> Result<bool> {
    if let Some(stored) = txn.read(&agent.path)? {
        if stored.text().lines().eq(agent.text.lines()) {
            return Ok(false);
        }
        let message = format!("{display_path} differs. Delete it to import this.");
        return Err(Error::invalid(message));
    }
    let same_name = taken_names
        .iter()
        .find(|taken| taken.name == agent.name && taken.display_path != display_path);
    if let Some(TakenName { name, display_path }) = same_name {
        let message = format!("{display_path} has the name `{name}`. Rename one.");
        return Err(Error::invalid(message));
    }
    txn.put(&agent.path, &agent.text)?;
    Ok(true)
}

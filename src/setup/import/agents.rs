//! Imports Claude Code's subagents: each file is copied as it is to `subagents/`.

use std::path::Path;

use super::batch::{ImportBatch, ImportedAgent};
use super::position::SourcePosition;
use super::report::ImportReport;
use super::source_file::{SourceFile, parse_as};
use super::tool_folder::is_in;
use super::writer::{ImportWriter, is_refusal};
use crate::format::Layout;
use crate::model::{Error, Result};
use crate::runs::subagents::{self, Origin};
use crate::store::Txn;

/// Returns whether `path` is `.claude/agents`, or anything in it.
pub fn is_source(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|abs_path| is_in(&abs_path, ".claude/agents"))
}

pub fn read(file: &SourceFile, batch: &mut ImportBatch) {
    let origin = file.path.display().to_string();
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
            origin: SourcePosition::of_whole_file(&origin, &text, Layout::Plain),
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
            Err(error) if is_refusal(&error) => writer.skip(&agent.origin, error, report),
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

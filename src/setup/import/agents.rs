//! Claude Code's subagents: each file is copied as it is to `subagents/`.

use std::path::{Path, PathBuf};

use super::writer::Writer;
use super::{ImportBatch, ImportReport, markdown, source};
use crate::model::{Error, Result};
use crate::runs::subagents::{self, FOLDER, Origin, defined_in, is_readme, parse};

pub struct Agent {
    place: String,
    name: String,
    /// Within the store.
    path: String,
    text: String,
}

/// `.claude/agents`, anything in it, or the `.claude` that holds it.
pub fn find(path: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    if whole.ends_with(".claude") {
        return Some(path.join("agents"))
            .filter(|it| it.symlink_metadata().is_ok_and(|it| it.is_dir()));
    }
    whole
        .ancestors()
        .any(|folder| folder.ends_with(".claude/agents"))
        .then(|| path.into())
}

pub fn read(path: &Path) -> ImportBatch {
    let mut haul = ImportBatch::default();
    for file in source::files(path, &mut haul.report) {
        let (place, path) = (
            file.place.display().to_string(),
            format!("{FOLDER}/{}", file.name),
        );
        if !markdown::is_note(&file.place) {
            haul.report.leave_out(place, "not Markdown");
            continue;
        }
        let Some(document) = file.parse(&path, &mut haul.report) else {
            continue;
        };
        let (text, parsed) = (document.text().to_owned(), parse(&path, document.text()));
        match parsed.definition {
            _ if is_readme(&path, &text) => haul.report.leave_out(place, "a README"),
            Err(problem) => haul.report.skip_file(problem.in_file(place)),
            Ok(_) => haul.agents.push(Agent {
                place,
                name: parsed.name,
                path,
                text,
            }),
        }
    }
    haul
}

/// Never replaces a file, nor adds a second of one name.
pub fn add(writer: &Writer, agents: Vec<Agent>, report: &mut ImportReport) -> Result<()> {
    let Writer { call, dry_run } = *writer;
    if agents.is_empty() {
        return Ok(());
    }
    let here = defined_in(call.store(), Origin::Project);
    let mut taken: Vec<_> = here
        .iter()
        .map(|it| (it.name.clone(), it.file.clone()))
        .collect();
    for Agent {
        place,
        name,
        path,
        text,
    } in agents
    {
        let shown = call.store().display_path(&path);
        let holder = taken
            .iter()
            .find(|it| it.0 == name && it.1 != shown)
            .map(|it| &it.1);
        let is_new = writer.write(|txn| match (txn.read(&path)?, holder) {
            (Some(old), _) if old.text().lines().eq(text.lines()) => Ok(false),
            (Some(_), _) => Err(Error::invalid(format!(
                "{shown} differs. Delete it to import this."
            ))),
            (None, Some(file)) => Err(Error::invalid(format!(
                "{file} has the name `{name}`. Rename one."
            ))),
            (None, None) => txn.put(&path, &text).map(|()| true),
        });
        match is_new {
            Ok(true) => {
                report.subagents += 1;
                if !dry_run && let Err(refusal) = subagents::runnable(call, &name) {
                    call.warn(refusal);
                }
                taken.push((name, shown));
            }
            Ok(false) => report.already_there += 1,
            Err(error) if super::writer::is_refusal(&error) => report.skip(place, error),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

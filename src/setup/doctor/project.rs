//! The checks that hold for every client.

use super::report::Checkup;
use crate::catalog::{Catalog, Filter};
use crate::index::IndexProgress;
use crate::model::{Kind, Result};
use crate::setup::init::has_merge_driver;
use crate::setup::program::{Installation, Runner, is_node_launcher, native_npm_package};
use crate::store::{FOLDER, canonical};
use crate::team::repository::StoreRepository;
use crate::workspace::Call;

const RUN_INIT: &str = "Run `agi-mcp init`.";

pub fn program() -> Checkup {
    let name = "PATH";
    let running = std::env::current_exe().and_then(|file| canonical(&file));
    let found = match Installation::find() {
        Installation::OnPath(found) => found,
        Installation::Temporary(runner) => {
            return Checkup::problem(name, runner.problem(), runner.fix());
        }
        Installation::Missing => {
            let fix = match running.as_ref().ok().and_then(|file| file.parent()) {
                Some(folder) => {
                    format!("Add {} to PATH, and restart the client.", folder.display())
                }
                None => "Add its folder to PATH, and restart the client.".into(),
            };
            return Checkup::problem(name, "Clients will not find agi-mcp.", fix);
        }
    };
    if is_node_launcher(&found) {
        let message = format!(
            "{} is npm's Node launcher, not the native program. Each hook waits for Node to start.",
            found.display()
        );
        let fix = format!(
            "Run `npm uninstall -g agi-mcp`, then `npm install -g {}` or `uv tool install agi-mcp`.",
            native_npm_package()
        );
        return Checkup::warning(name, message, fix);
    }
    // A shim is never the running file, and a runner's copy is not one to keep.
    let is_shim = found.extension().is_some_and(|end| end != "exe");
    let running = running
        .ok()
        .filter(|file| !is_shim && Runner::of(file).is_none());
    match (running, canonical(&found)) {
        (Some(running), Ok(real)) if running != real => Checkup::warning(
            name,
            format!(
                "Clients will run {}, which is another file.",
                found.display()
            ),
            format!(
                "If it is an older version, replace it with {}.",
                running.display()
            ),
        ),
        _ => Checkup::ok(name, found.display()),
    }
}

pub fn store(call: &Call) -> Checkup {
    let name = "store";
    if let Some(problem) = call.store().left_out_problem() {
        return Checkup::problem(name, problem, "Check it out.");
    }
    if !call.workspace().has_memory() {
        let message = format!("There is no {FOLDER} here, so the hook says nothing.");
        return Checkup::problem(name, message, RUN_INIT);
    }
    if let Some(problem) = call.policy().problems().first() {
        return Checkup::problem(name, &problem.diagnostic, "Correct that file.");
    }
    Checkup::ok(name, call.store().dir().display())
}

pub fn merge_driver(call: &Call) -> Checkup {
    let name = "merge driver";
    let repository = StoreRepository::of(call);
    let git = repository.git();
    match git.config_file() {
        Ok(_) if has_merge_driver(call, &git) => Checkup::ok(name, "Set up in this clone."),
        Ok(_) => Checkup::warning(
            name,
            "git merges the store line by line in this clone.",
            RUN_INIT,
        ),
        Err(failure) if git.is_in_repository() => {
            let message = format!("It cannot be checked, as {failure}.");
            Checkup::problem(name, message, format!("{}.", failure.fix()))
        }
        Err(_) => Checkup::ok(name, "Not needed outside a git repository."),
    }
}

/// Brings the index up to date, which shows that it can be written and read.
pub fn index(call: &Call, progress: &dyn IndexProgress) -> Checkup {
    let name = "index";
    let entries = match count_indexed(call, progress) {
        Ok(entries) => entries,
        Err(failure) => {
            let fix = "Set AGI_MCP_CACHE to a folder that can be written. Until then, each run of \
                       the hook reads the whole store.";
            return Checkup::problem(name, failure, fix);
        }
    };
    match call.take_warnings().first() {
        Some(warning) => Checkup::warning(name, warning, "Run `agi-mcp check` for all problems."),
        None => Checkup::ok(name, format!("Up to date. Entries: {entries}.")),
    }
}

fn count_indexed(call: &Call, progress: &dyn IndexProgress) -> Result<usize> {
    for index in call.stores().indexes() {
        index.build(progress)?;
    }
    // What was wrong before the index was read belongs to other checks.
    call.take_warnings();
    let catalog = Catalog::of(call);
    catalog.warn_of_broken_files(Kind::ALL)?;
    Ok(catalog.list(&Filter::stored(Kind::ALL), 0)?.total())
}

//! Sets up the merge driver: the store's attributes name it, and each clone's git config gives its
//! command.

use super::attributes;
use super::context::InitContext;
use super::report::SetupChange;
use crate::format::text;
use crate::git::Git;
use crate::model::{Error, LinkPolicy, RepoPath, Result};
use crate::team::repository::StoreRepository;
use crate::workspace::Call;

const ATTRIBUTE: &str = "merge=agi-mcp";
const DRIVER_KEY: &str = "merge.agi-mcp.driver";
const ATTRIBUTE_LINES: &str = "\
# Merged entry by entry, in each clone where `agi-mcp init` has run.
*.md merge=agi-mcp
*.json merge=agi-mcp
";

pub fn name_in_attributes(init: &mut InitContext) {
    attributes::add(init, ATTRIBUTE, ATTRIBUTE_LINES, "merge driver");
    let store = init.call.store();
    if let Ok(Some(bytes)) = store.read_bytes(attributes::FILE)
        && attributes::mentions(&text::decode(&bytes).text, "merge=union")
    {
        let file = store.display_path(attributes::FILE);
        let warning = format!("{file} has merge=union, which damages entries unseen. Remove it.");
        init.report.warn(warning);
    }
}

pub fn configure_git(init: &mut InitContext) {
    let repository = StoreRepository::of(init.call);
    let git = repository.git();
    match git.config_file() {
        Ok(mut path) => {
            if repository.is_stores_own() {
                path = path_from_root(init, &path);
            }
            let outcome = add_missing_settings(&git, path, init.options.dry_run);
            init.report.record(outcome);
        }
        Err(failure) if git.is_in_repository() => init.report.warn(format!(
            "The merge driver is not set up, as {failure}. {}.",
            failure.fix()
        )),
        Err(_) => {}
    }
}

/// Returns whether the store's attributes name the driver, and this clone has its command.
pub fn has_merge_driver(call: &Call, git: &Git) -> bool {
    let bytes = call.store().read_bytes(attributes::FILE).ok().flatten();
    let is_named =
        bytes.is_some_and(|bytes| attributes::mentions(&text::decode(&bytes).text, ATTRIBUTE));
    is_named && git.setting(DRIVER_KEY).is_some()
}

/// Turns a path that git gave in the store's folder into one from the project's root.
fn path_from_root(init: &InitContext, path: &str) -> String {
    let abs_path = init.call.store().dir().join(path);
    match RepoPath::resolve(init.root(), &abs_path, LinkPolicy::Follow) {
        Ok(within) => within.to_string(),
        Err(_) => abs_path.display().to_string(),
    }
}

/// Adds the settings that git lacks. A value that is there stays, since it may be a person's,
/// such as a full path to the binary.
fn add_missing_settings(git: &Git, path: String, dry_run: bool) -> Result<Option<SetupChange>> {
    let mut missing = vec![
        (DRIVER_KEY, driver_command("")),
        (
            "merge.agi-mcp-ancestors.driver",
            driver_command(" --ancestors"),
        ),
        // Last, since git dies on a driver that is named and has no command.
        ("merge.agi-mcp.recursive", "agi-mcp-ancestors".into()),
    ];
    missing.retain(|(key, _)| git.setting(key).is_none());
    if missing.is_empty() {
        return Ok(None);
    }
    if !dry_run {
        for (key, value) in &missing {
            if !git.set(key, value) {
                return Err(Error::denied(format!(
                    "git could not set {key} in {path}. \
                     Check that the file is writable and not locked."
                )));
            }
        }
    }
    Ok(Some(SetupChange {
        path,
        is_new: false,
        what: "merge driver".into(),
    }))
}

/// Returns a shell command that runs our driver, or git's own merge where ours is not installed.
///
/// A command that is not found would leave our side alone in the file, with no markers. Falling
/// back on any failure would put markers around those of a true conflict.
fn driver_command(flags: &str) -> String {
    format!(
        "if command -v agi-mcp >/dev/null 2>&1; then agi-mcp merge-driver{flags} -- %O %A %B %P; \
         else git merge-file --marker-size=%L -L ours -L base -L theirs -- %A %O %B; fi"
    )
}

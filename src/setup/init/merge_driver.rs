//! The merge driver: the store's attributes name it, and each clone's git config gives its command.

use super::store_files::write;
use super::{Init, SetupChange};
use crate::format::Source;
use crate::format::source::Splice;
use crate::git::Git;
use crate::model::{Error, Result};

const ATTRIBUTES: &str = ".gitattributes";
const DRIVEN: &str = "\
# Merged entry by entry, in each clone where `agi-mcp init` has run.
*.md merge=agi-mcp
*.json merge=agi-mcp
";

pub fn name_driver(init: &mut Init) {
    add_attributes(init, "merge=agi-mcp", DRIVEN, "merge driver");
    let bytes = init
        .call
        .store()
        .read_bytes(ATTRIBUTES)
        .ok()
        .flatten()
        .unwrap_or_default();
    if has_attribute(&String::from_utf8_lossy(&bytes), "merge=union") {
        let file = init.call.store().display_path(ATTRIBUTES);
        let warning = format!("{file} has merge=union, which damages entries unseen. Remove it.");
        init.report.warnings.push(warning);
    }
}

/// Adds `lines` unless the file has `attribute`. They go on top, since a later line wins.
pub fn add_attributes(init: &mut Init, attribute: &str, lines: &str, what: &'static str) {
    let shown = init.call.store().display_path(ATTRIBUTES);
    write(init, ATTRIBUTES, |txn| {
        let bytes = txn.bytes(ATTRIBUTES)?.unwrap_or_default();
        let source = Source::decode(&bytes).map_err(|problem| problem.in_file(&shown))?;
        if has_attribute(&source.text, attribute) {
            return Ok(Vec::new());
        }
        let edited = source.spliced(vec![Splice::insert(0, lines.to_owned())]);
        txn.overwrite(ATTRIBUTES, edited.encode().into_owned())?;
        Ok(vec![what])
    });
}

/// Also one that a person switched off, as `-name` or `name=false`.
fn has_attribute(text: &str, attribute: &str) -> bool {
    text.lines()
        .any(|line| !line.trim_start().starts_with('#') && line.contains(attribute))
}

pub fn configure_driver(init: &mut Init) {
    let git = Git::at(init.call.root());
    match git.config_file() {
        Some(file) => init.record(configure(&git, file, init.options.dry_run)),
        None if git.index_file().is_some() => init.report.warnings.push(
            "git is missing or refuses this repository, so the merge driver is not set up. \
             Run `agi-mcp init` again once `git status` works."
                .into(),
        ),
        None => {}
    }
}

/// A value that is there may be a person's, such as a full path to the binary, and stays.
fn configure(git: &Git, path: String, dry_run: bool) -> Result<Option<SetupChange>> {
    let mut missing = vec![
        ("merge.agi-mcp.driver", command("")),
        ("merge.agi-mcp-ancestors.driver", command(" --ancestors")),
        // Last, since git dies on a driver that is named and has no command.
        ("merge.agi-mcp.recursive", "agi-mcp-ancestors".into()),
    ];
    missing.retain(|(key, _)| git.setting(key).is_none());
    if !dry_run && let Some((key, _)) = missing.iter().find(|(key, value)| !git.set(key, value)) {
        return Err(Error::denied(format!(
            "git could not set {key} in {path}. Check that the file is writable and not locked."
        )));
    }
    Ok((!missing.is_empty()).then(|| SetupChange {
        path,
        is_new: false,
        what: "merge driver".into(),
    }))
}

/// A command that is not found would leave our side alone in the file, with no markers. Falling
/// back on any failure would put markers around those of a true conflict.
fn command(flags: &str) -> String {
    format!(
        "if command -v agi-mcp >/dev/null 2>&1; then agi-mcp merge-driver{flags} -- %O %A %B %P; \
         else git merge-file -L ours -L base -L theirs -- %A %O %B; fi"
    )
}

//! What can be told from each file alone.

use std::collections::BTreeSet;

use super::{Finding, Lint};
use crate::config::{self, Settings};
use crate::format::{Document, Layout, Source, refuse_conflict_markers};
use crate::memory::Contents;
use crate::model::Diagnostic;
use crate::store::{
    JOURNAL, LOCAL_NOTEPAD, NOTEPAD, PROJECT_MEMORY, ignored_folder, is_editor_temp, within_store,
};
use crate::team::leaks;
use crate::workspace::Call;

const NAMES: [&str; 8] = [
    NOTEPAD,
    PROJECT_MEMORY,
    config::FILE,
    "memories",
    "goals",
    "tasks",
    "subagents",
    JOURNAL,
];
/// How alike a name must be to count as a slip for one of those. `memory` is.
const NEAR_NAME: f64 = 0.88;

/// Also gives the files that could be read, by path.
pub fn check(call: &Call, tracked: &[String]) -> (Vec<Finding>, Contents) {
    let mut paths = match call.store().paths("") {
        Ok(paths) => BTreeSet::from_iter(paths),
        Err(problem) => {
            return (
                vec![Finding::error(Lint::File, problem)],
                Contents::default(),
            );
        }
    };
    paths.insert(LOCAL_NOTEPAD.into());
    // The store passes over hidden files, but one that is committed can still leak.
    let tracked = tracked.iter().filter_map(|shown| within_store(shown));
    paths.extend(
        tracked
            .filter(|it| ignored_folder(it).is_none())
            .map(String::from),
    );

    let (mut findings, mut contents) = (Vec::new(), Contents::default());
    for path in &paths {
        match call.store().read_bytes(path) {
            Ok(Some(bytes)) => findings.extend(check_file(call, path, &bytes, &mut contents)),
            Ok(None) => {}
            Err(problem) => findings.push(Finding::error(Lint::File, problem)),
        }
    }
    findings.extend(near_names(call, &paths));
    (findings, contents)
}

fn check_file(call: &Call, path: &str, bytes: &[u8], contents: &mut Contents) -> Vec<Finding> {
    let (file, layout) = (call.store().file_ref(path), Layout::of(path));
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    let mut secrets = leaks::in_file(layout, bytes, allowed);
    let mut findings = Vec::new();
    if layout == Layout::Plain || is_editor_temp(path) {
        findings.extend(
            markers_in_prose(bytes)
                .into_iter()
                .chain(unread_text(path, bytes)),
        );
    } else {
        match Document::parse(file.clone(), bytes) {
            Ok(document) => {
                findings.extend(doubts(&document));
                for entry in document.entries() {
                    secrets.extend(leaks::in_entry(entry, document.text(), &secrets, allowed));
                }
                contents.shared.push(document.into());
            }
            Err(problem) => {
                let is_marked = Source::decode(bytes)
                    .is_ok_and(|source| refuse_conflict_markers(&source.text).is_err());
                let rule = if is_marked {
                    Lint::Conflict
                } else {
                    Lint::Syntax
                };
                findings.push(Finding::error(rule, problem));
            }
        }
    }
    if !secrets.is_empty() {
        findings
            .iter_mut()
            .for_each(|it| it.problem.message = unquoted(&it.problem.message));
    }
    findings.extend(secrets.iter().map(|secret| {
        let fix = "Remove it, and revoke it if it was ever pushed. If it is no credential, \
                   list it under allowedSecrets in ~/.agi-mcp/config.json";
        let message = format!("this holds {}", secret.kind);
        Finding::error(Lint::Secret, Diagnostic::new(secret.line, message, fix))
    }));
    findings
        .iter_mut()
        .for_each(|it| it.problem.path.clone_from(&file.display_path));
    findings
}

fn doubts(document: &Document) -> Vec<Finding> {
    let notices = match document.file.path.as_str() {
        config::FILE => Settings::read(document).map(|settings| settings.notices),
        _ => Ok(document.notices().to_vec()),
    };
    match notices {
        Ok(notices) => notices
            .into_iter()
            .map(|it| Finding::warning(Lint::Ignored, it))
            .collect(),
        Err(problem) => vec![Finding::error(Lint::Syntax, problem)],
    }
}

/// A parser's message may quote the file, and so a credential or a part of one.
fn unquoted(message: &str) -> String {
    const QUOTES: [char; 2] = ['`', '"'];
    match message.find(QUOTES).zip(message.rfind(QUOTES)) {
        Some((first, last)) if first < last => {
            format!("{}`…`{}", &message[..first], &message[last + 1..])
        }
        _ => message.into(),
    }
}

/// A README may show markers on purpose, in a code block.
fn markers_in_prose(bytes: &[u8]) -> Option<Finding> {
    let mut is_code = false;
    let place = Source::decode(bytes).ok()?.text.lines().position(|line| {
        is_code ^= line.starts_with("```") || line.starts_with("~~~");
        !is_code && refuse_conflict_markers(line).is_err()
    })?;
    let fix = "Keep the lines you want, and delete the markers";
    let problem = Diagnostic::new(place + 1, "git left a conflict marker here", fix);
    Some(Finding::error(Lint::Conflict, problem))
}

/// Text among the entries that is not Markdown, such as `fact.txt` or a merge's `fact.md.orig`.
fn unread_text(path: &str, bytes: &[u8]) -> Option<Finding> {
    let is_misnamed = !is_editor_temp(path)
        && path.contains('/')
        && Layout::of(&format!("{path}.md")).holds_entries()
        && Source::decode(bytes).is_ok_and(|source| !source.text.trim().is_empty());
    let fix = "End its name in .md, or remove it";
    is_misnamed.then(|| {
        Finding::warning(
            Lint::Ignored,
            Diagnostic::new(1, "this file is not read", fix),
        )
    })
}

fn near_names(call: &Call, paths: &BTreeSet<String>) -> Vec<Finding> {
    let tops: BTreeSet<&str> = paths
        .iter()
        .filter_map(|path| path.split('/').next())
        .collect();
    let strangers = tops
        .into_iter()
        .filter(|top| !NAMES.contains(top) && !is_editor_temp(top));
    let slips = strangers.filter_map(|top| {
        let is_near = |name: &&&str| strsim::jaro_winkler(name, &top.to_lowercase()) >= NEAR_NAME;
        let fix = format!(
            "Move what it holds to {}, or remove it",
            NAMES.iter().find(is_near)?
        );
        let problem = Diagnostic::new(1, "nothing is read under this name", fix);
        Some(Finding::warning(
            Lint::Ignored,
            problem.in_file(call.store().display_path(top)),
        ))
    });
    slips.collect()
}

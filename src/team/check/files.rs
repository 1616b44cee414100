//! Checks of each file on its own.

use std::collections::{BTreeSet, HashSet};

use super::finding::{Finding, Lint};
use crate::config::{self, Settings};
use crate::format::conflict_markers::{conflict_in_code, first_outside_code};
use crate::format::secrets::Secret;
use crate::format::{Document, Layout, Source, refuse_conflict_markers, salvage, text};
use crate::memory::Contents;
use crate::model::{Diagnostic, Id, Kind};
use crate::store::{
    JOURNAL, LOCAL_NOTEPAD, NOTEPAD, PROJECT_MEMORY, Store, ignored_folder, is_editor_temp,
};
use crate::team::leaks;
use crate::team::repository::StoreRepository;
use crate::workspace::Call;

/// The files and folders that are read at the top of a store.
const KNOWN_NAMES: [&str; 8] = [
    NOTEPAD,
    PROJECT_MEMORY,
    config::FILE,
    "memories",
    "goals",
    "tasks",
    "subagents",
    JOURNAL,
];
/// How similar a name must be to count as a typo of a known one. `memory` is.
const MIN_TYPO_SIMILARITY: f64 = 0.88;

#[derive(Default)]
pub struct CheckedFiles {
    pub findings: Vec<Finding>,
    /// The files that could be parsed, in order of path.
    pub contents: Contents,
    /// Each number in a memory's file that could not be parsed. One may be that memory's id.
    pub ids_in_broken_files: HashSet<Id>,
    /// The memories that such files say they replace.
    pub replaced_by_broken_files: Vec<Id>,
}

/// Checks the files of the project's store. `tracked` has those that git tracks.
pub fn check<'a>(
    call: &Call,
    repository: &StoreRepository,
    tracked: impl Iterator<Item = &'a str>,
) -> CheckedFiles {
    let store = call.store();
    let mut checked = CheckedFiles::default();
    let paths = match paths_to_check(store, tracked) {
        Ok(paths) => paths,
        Err(problem) => {
            checked.findings.push(Finding::error(Lint::File, problem));
            return checked;
        }
    };
    for path in &paths {
        match store.read_bytes(path) {
            Ok(Some(bytes)) => {
                let findings = check_file(call, repository, path, &bytes, &mut checked);
                checked.findings.extend(findings);
            }
            Ok(None) => {}
            Err(problem) => checked.findings.push(Finding::error(Lint::File, problem)),
        }
    }
    checked.findings.extend(misspelled_names(store, &paths));
    checked
}

fn paths_to_check<'a>(
    store: &Store,
    tracked: impl Iterator<Item = &'a str>,
) -> Result<BTreeSet<String>, Diagnostic> {
    let mut paths: BTreeSet<String> = store.paths("")?.into_iter().collect();
    paths.insert(LOCAL_NOTEPAD.into());
    // The store skips hidden files, but one that is committed can still leak.
    for path in tracked.filter(|path| ignored_folder(path).is_none()) {
        paths.insert(path.into());
    }
    Ok(paths)
}

/// Returns the findings in one file, and adds what it holds to `checked`.
fn check_file(
    call: &Call,
    repository: &StoreRepository,
    path: &str,
    bytes: &[u8],
    checked: &mut CheckedFiles,
) -> Vec<Finding> {
    let file = call.store().file_ref(path);
    let layout = Layout::of(path);
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    let mut secrets = leaks::in_file(layout, bytes, allowed);
    let mut findings = if layout == Layout::Plain || is_editor_temp(path) {
        check_plain_file(repository, path, bytes)
    } else {
        match Document::parse(file.clone(), bytes) {
            Ok(document) => {
                for entry in document.entries() {
                    if let Some(secret) = leaks::in_entry(entry, document.text(), &secrets, allowed)
                    {
                        secrets.push(secret);
                    }
                }
                let mut findings = check_document(&document);
                if let Some(span) =
                    conflict_in_code(document.text(), || repository.marker_size(path))
                {
                    findings.push(Finding::error(Lint::Conflict, span.diagnostic()));
                }
                checked.contents.documents.push(document.into());
                findings
            }
            Err(problem) => {
                if layout == Layout::Single(Kind::Memory) {
                    checked.ids_in_broken_files.extend(numbers_in(bytes));
                    checked
                        .replaced_by_broken_files
                        .extend(salvage::replaced_ids(bytes));
                }
                vec![parse_error(bytes, problem)]
            }
        }
    };

    if !secrets.is_empty() {
        for finding in &mut findings {
            finding.problem.message = redact_quotes(&finding.problem.message);
        }
    }
    findings.extend(secrets.iter().map(secret_error));
    for finding in &mut findings {
        finding.problem.path.clone_from(&file.display_path);
    }
    findings
}

/// Reports what a parsed file holds that is ignored, or that is no valid setting.
fn check_document(document: &Document) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut notices = document.notices().to_vec();
    if document.file.path == config::FILE {
        let settings = match Settings::read(document) {
            Ok(settings) => settings,
            Err(problem) => return vec![Finding::error(Lint::Syntax, problem)],
        };
        for (_, problem) in settings.errors {
            findings.push(Finding::error(Lint::Syntax, problem));
        }
        notices = settings.notices;
    }
    for notice in notices {
        findings.push(Finding::warning(Lint::Ignored, notice));
    }
    findings
}

fn parse_error(bytes: &[u8], problem: Diagnostic) -> Finding {
    let has_markers =
        Source::decode(bytes).is_ok_and(|source| refuse_conflict_markers(&source.text).is_err());
    if has_markers {
        Finding::error(Lint::Conflict, problem)
    } else {
        Finding::error(Lint::Syntax, problem)
    }
}

fn numbers_in(bytes: &[u8]) -> Vec<Id> {
    let text = text::decode(bytes).text;
    let words = text.split(|letter: char| !letter.is_ascii_digit());
    words.filter_map(|digits| digits.parse().ok()).collect()
}

fn secret_error(secret: &Secret) -> Finding {
    let message = format!("this holds {}", secret.kind);
    let fix = "Remove it, and revoke it if it was ever pushed. If it is no credential, \
               list it under allowedSecrets in ~/.agi-mcp/config.json";
    Finding::error(Lint::Secret, Diagnostic::new(secret.line, message, fix))
}

/// Cuts out what a parser's message quotes from the file, which may be a credential or part of one.
fn redact_quotes(message: &str) -> String {
    const QUOTES: [char; 2] = ['`', '"'];
    match (message.find(QUOTES), message.rfind(QUOTES)) {
        (Some(first), Some(last)) if first < last => {
            format!("{}`…`{}", &message[..first], &message[last + 1..])
        }
        _ => message.into(),
    }
}

/// Checks a file that the store does not parse.
fn check_plain_file(repository: &StoreRepository, path: &str, bytes: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Ok(source) = Source::decode(bytes) else {
        return findings;
    };
    let conflict = first_outside_code(&source.text)
        .or_else(|| conflict_in_code(&source.text, || repository.marker_size(path)));
    if let Some(span) = conflict {
        let fix = "Keep the lines you want, and delete the markers";
        let problem = Diagnostic::new(span.line, "git left a conflict marker here", fix);
        findings.push(Finding::error(Lint::Conflict, problem));
    }
    if lacks_markdown_extension(path) && !source.text.trim().is_empty() {
        let fix = "End its name in .md, or remove it";
        let problem = Diagnostic::new(1, "this file is not read", fix);
        findings.push(Finding::warning(Lint::Ignored, problem));
    }
    findings
}

/// Returns whether a file is among the entries but not named as one, such as `fact.txt` or a
/// merge's `fact.md.orig`.
fn lacks_markdown_extension(path: &str) -> bool {
    !is_editor_temp(path) && path.contains('/') && Layout::of(&format!("{path}.md")).holds_entries()
}

/// Reports each name at the top of the store that looks like a typo of a known one.
fn misspelled_names(store: &Store, paths: &BTreeSet<String>) -> Vec<Finding> {
    let top_names: BTreeSet<&str> = paths
        .iter()
        .filter_map(|path| path.split('/').next())
        .collect();
    let mut findings = Vec::new();
    for name in top_names {
        if KNOWN_NAMES.contains(&name) || is_editor_temp(name) {
            continue;
        }
        if let Some(intended) = similar_known_name(name) {
            let fix = format!("Move what it holds to {intended}, or remove it");
            let problem = Diagnostic::new(1, "nothing is read under this name", fix)
                .in_file(store.display_path(name));
            findings.push(Finding::warning(Lint::Ignored, problem));
        }
    }
    findings
}

fn similar_known_name(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    KNOWN_NAMES
        .into_iter()
        .find(|known| strsim::jaro_winkler(known, &name) >= MIN_TYPO_SIMILARITY)
}

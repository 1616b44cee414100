//! Holding the lines that were added since a commit against the guards on `adds`.

use super::finding::{Finding, Lint};
use crate::anchors::text_of;
use crate::catalog::{Catalog, EntryView};
use crate::git::{Git, GitFailure};
use crate::guards::{doubt_about, edit_of};
use crate::model::{Diagnostic, Error, GuardMode, Result, excerpt};
use crate::team::diff::DiffRange;
use crate::team::leaks;
use crate::triggers::{AddedLine, FileEdit, Guard, Move};
use crate::workspace::Call;

const MAX_TEXT_CHARS: usize = 200;

/// `revisions` is as for `diff`. Approval does not count here, so that CI and each member agree.
pub fn added_lines(call: &Call, revisions: &str) -> Result<Vec<Finding>> {
    let git = Git::at(call.root());
    let range = DiffRange::parse(&git, revisions)?;
    let mut guards = Vec::new();
    let mut moves = Vec::new();
    for view in Catalog::without_personal(call).guards()? {
        if let Some(guard) = Guard::of(&view).filter(|guard| !guard.adds.is_empty()) {
            guards.push(CheckedGuard::new(call, &view, guard));
            for state in view.moved_anchors() {
                let (present, stored) = (state.present().clone(), state.anchor);
                moves.push(Move { stored, present });
            }
        }
    }
    let mut findings = Vec::new();
    if guards.is_empty() {
        return Ok(findings);
    }
    let mut check = |mut edit: FileEdit| {
        edit.moves.clone_from(&moves);
        findings.extend(guards.iter().flat_map(|guard| guard.findings_in(&edit)));
    };
    let unanswered = |failure: GitFailure| {
        Error::invalid(format!("The guards could not be checked, as {failure}."))
    };
    let to = range.to.as_ref().map(|commit| commit.object.as_str());
    git.each_patch_between(&range.from.object, to, |file| check(edit_of(file)))
        .map_err(unanswered)?;
    if to.is_none() {
        for path in git.untracked_paths().map_err(unanswered)? {
            if let Some(text) = text_of(call.root(), &path).filter(|text| !text.contains('\0')) {
                check(FileEdit {
                    path,
                    added: AddedLine::between("", &text),
                    ..FileEdit::default()
                });
            }
        }
    }
    Ok(findings)
}

struct CheckedGuard {
    guard: Guard,
    is_error: bool,
    message: String,
    fix: String,
}

impl CheckedGuard {
    fn new(call: &Call, view: &EntryView, guard: Guard) -> Self {
        let allowed = &call.policy().config_or_defaults().allowed_secrets;
        let text = match leaks::in_text(&view.text, allowed) {
            Some(_) => "its text is withheld".into(),
            None => excerpt(&view.text, MAX_TEXT_CHARS),
        };
        let doubt = doubt_about(view);
        let mut fix = format!("Change the line, or the guard in {}", view.file());
        if let Some(why) = &doubt {
            fix.push_str(&format!(", which only advises because {why}"));
        }
        Self {
            is_error: guard.mode == GuardMode::Always && doubt.is_none(),
            message: format!(
                "guard {} is against this line: {}",
                view.id,
                text.trim_end_matches('.')
            ),
            fix,
            guard,
        }
    }

    fn findings_in(&self, edit: &FileEdit) -> Vec<Finding> {
        let finding = if self.is_error {
            Finding::error
        } else {
            Finding::warning
        };
        let problem = |line: &AddedLine| {
            Diagnostic::new(line.number, &self.message, &self.fix).in_file(&edit.path)
        };
        self.guard
            .stopped_lines(edit)
            .map(|(line, _)| finding(Lint::Guard, problem(line)))
            .collect()
    }
}

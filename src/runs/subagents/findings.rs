//! What `check` reports about a project's definitions.

use super::definition_file::{Origin, defined_in};
use crate::store::within_store;
use crate::team::check::{Finding, Lint};
use crate::workspace::Call;

/// Returns the findings to add to the `known` ones. A missing approval is each user's own matter,
/// and so is no finding.
pub fn findings(call: &Call, known: &[Finding]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for defined in defined_in(call.store(), Origin::Project).iter() {
        // A link or a conflict has been reported, and a message must not quote a credential.
        if known
            .iter()
            .any(|finding| finding.is_error_in(&defined.file))
        {
            continue;
        }
        if let Err(problem) = &defined.definition {
            if is_blank_file(call, &defined.file) {
                findings.push(Finding::warning(Lint::Subagent, problem.clone()));
            } else {
                findings.push(Finding::error(Lint::Subagent, problem.clone()));
            }
        }
        for notice in &defined.notices {
            findings.push(Finding::warning(Lint::Subagent, notice.clone()));
        }
    }
    findings
}

fn is_blank_file(call: &Call, display_path: &str) -> bool {
    let Some(path) = within_store(display_path) else {
        return false;
    };
    let Ok(Some(document)) = call.store().read(path) else {
        return false;
    };
    document.text().trim().is_empty()
}

//! What `check` has to say of a project's definitions.

use super::{Origin, defined_in};
use crate::store::within_store;
use crate::team::check::{Finding, Lint};
use crate::workspace::Call;

/// Approval is each user's own matter, and so no finding. `known` are those of the store.
pub fn findings(call: &Call, known: &[Finding]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for defined in defined_in(call.store(), Origin::Project).iter() {
        // A link or a conflict has been reported, and a message must not quote a credential.
        if known.iter().any(|it| it.is_error_in(&defined.file)) {
            continue;
        }
        let text = within_store(&defined.file).and_then(|path| call.store().read(path).ok()?);
        let is_empty = text.is_some_and(|it| it.text().trim().is_empty());
        let finding = if is_empty {
            Finding::warning
        } else {
            Finding::error
        };
        findings.extend(
            defined
                .definition
                .clone()
                .err()
                .map(|it| finding(Lint::Subagent, it)),
        );
        findings.extend(
            defined
                .notices
                .iter()
                .map(|it| Finding::warning(Lint::Subagent, it.clone())),
        );
    }
    findings
}

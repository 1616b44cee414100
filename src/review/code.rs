//! The code that an entry is about, to be shown beside it.

use crate::anchors::{AnchorChecker, AnchorState, CodeExcerpt, Comparison};
use crate::format::secrets;
use crate::model::Entry;
use crate::workspace::Call;

/// Returns each anchor with its code as it is, and a stale one also with its code as it was.
pub fn anchored_code(call: &Call, entry: &Entry) -> Vec<(AnchorState, Comparison)> {
    let checker = AnchorChecker::new(call);
    let mut anchors = Vec::new();
    for state in checker.states(entry) {
        let mut comparison = match state.staleness {
            Some(_) => checker.compare(entry, &state),
            None => checker.fresh_code(&state),
        };
        comparison.then.take_if(|excerpt| has_secret(call, excerpt));
        comparison.now.take_if(|excerpt| has_secret(call, excerpt));
        anchors.push((state, comparison));
    }
    anchors
}

pub(super) fn has_secret(call: &Call, excerpt: &CodeExcerpt) -> bool {
    let allowed = &call.policy().config_or_defaults().allowed_secrets;
    secrets::find(&excerpt.code, allowed).next().is_some()
}

//! Tells a writer of links that work only for them.

use crate::catalog::{Catalog, LinkFault};
use crate::model::Entry;
use crate::workspace::Call;

/// A link to what is not written yet is usual, and only `review` lists it.
pub(super) fn warn_of_personal_links(call: &Call, stored: &Entry) {
    // The entry is stored by now, so a failure here must not fail the call.
    for link in Catalog::of(call).links_of(stored).unwrap_or_default() {
        if let Some(fault @ LinkFault::OutOfScope) = link.fault {
            call.warn(format!("[[{}]] {}.", link.name, fault.explanation()));
        }
    }
}

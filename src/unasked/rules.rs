//! Other clients' path-scoped rule files, which come like entries with `files`.

use crate::catalog::{Catalog, EntryView, is_import_of};
use crate::docs::RuleFile;
use crate::model::{Client, Result};
use crate::triggers::Cues;

/// Returns the rules that fire, but for those that `client` loads itself or that `stored` repeats.
pub fn rules_at(
    catalog: &Catalog,
    cues: &Cues,
    client: Option<Client>,
    stored: &[EntryView],
) -> Result<Vec<EntryView>> {
    let is_own = |rule: &EntryView| {
        RuleFile::at(rule.file()).is_some_and(|file| Some(file.loaded_by) == client)
    };
    let fired = catalog.docs().rules_at(cues)?;
    let (own, mut others): (Vec<_>, Vec<_>) = fired.into_iter().partition(is_own);
    // Teams keep a copy of one rule for each client.
    others.retain(|rule| !own.iter().any(|loaded| loaded.text == rule.text));
    others.retain(|rule| !stored.iter().any(|entry| is_import_of(entry, rule)));
    Ok(others)
}

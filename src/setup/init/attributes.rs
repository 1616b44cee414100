//! The store's `.gitattributes`.

use super::context::InitContext;
use crate::format::Source;
use crate::format::source::Splice;

pub const FILE: &str = ".gitattributes";

/// Adds `lines` unless the file mentions `attribute`. They go on top, since a later line wins.
/// `what` names them in the report.
pub fn add(init: &mut InitContext, attribute: &str, lines: &str, what: &'static str) {
    let display_path = init.call.store().display_path(FILE);
    init.edit_store_file(FILE, |txn| {
        let bytes = txn.bytes(FILE)?.unwrap_or_default();
        let source = Source::decode(&bytes).map_err(|problem| problem.in_file(&display_path))?;
        if mentions(&source.text, attribute) {
            return Ok(Vec::new());
        }
        let edited = source.spliced(vec![Splice::insert(0, lines)]);
        txn.overwrite(FILE, edited.encode().into_owned())?;
        Ok(vec![what])
    });
}

/// Returns whether a line other than a comment has `attribute`. One that a person switched off,
/// as `-name` or `name=false`, counts too.
pub fn mentions(text: &str, attribute: &str) -> bool {
    text.lines()
        .any(|line| !line.trim_start().starts_with('#') && line.contains(attribute))
}

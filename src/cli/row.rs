//! An entry as `search` and `list` show it.

use super::style::{ALERT, FAINT, ID, KIND, PLAIN, paint};
use crate::model::{Status, Time, excerpt};
use crate::tools::EntryView;

const LINE_CHARS: usize = 100;

/// Id, kind, date and the start of the text, in columns.
pub fn short(row: &EntryView) -> String {
    let columns = [
        paint(ID, format!("{:>12}", row.id)),
        paint(KIND, format!("{:11}", row.kind)),
        paint(
            FAINT,
            format!("{:10}", row.time.map_or("-".into(), Time::date)),
        ),
    ];
    let text = paint(PLAIN, excerpt(&row.text, LINE_CHARS));
    Vec::from_iter(columns.into_iter().chain(marks(row)).chain([text])).join("  ")
}

/// A heading, the whole text, and where it is.
pub fn long(row: &EntryView) -> String {
    let mut heading = vec![paint(ID, row.id), paint(KIND, row.kind)];
    heading.extend(row.time.map(|time| paint(FAINT, time.date())));
    heading.extend(
        row.topic
            .iter()
            .map(|it| paint(PLAIN, format!("topic: {}", excerpt(it, LINE_CHARS)))),
    );
    heading.extend(marks(row));
    let text = paint(PLAIN, &row.text).replace('\n', "\n    ");
    let place = paint(FAINT, format!("{}:{}", row.file, row.line));
    format!("{}\n    {text}\n    {place}", heading.join("  "))
}

/// Reasons not to take the text at its word.
fn marks(row: &EntryView) -> impl Iterator<Item = String> {
    let status = row
        .status
        .clone()
        .filter(|status| status != Status::Active.name());
    let status = status.or(row.outcome.map(|verdict| verdict.to_string()));
    let stale = row.stale.as_ref().map(|why| format!("stale: {why}"));
    let rivals = row
        .disputed_with
        .iter()
        .map(|id| format!("disputed with {id}"));
    status
        .into_iter()
        .chain(stale)
        .chain(rivals)
        .map(|mark| paint(ALERT, format!("[{mark}]")))
}

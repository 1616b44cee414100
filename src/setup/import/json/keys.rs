//! The keys of a record, which may be in any letter case.

use serde_json::Value;

use crate::model::note::date_fields;
use crate::model::{Fields, JsonObject};
use crate::setup::export::NESTED_FIELDS;
use crate::setup::import::limits::RECORD_KEYS;
use crate::setup::import::position::SourcePosition;
use crate::setup::import::report::ImportReport;

pub fn find<'a>(record: &'a JsonObject, key: &str) -> Option<&'a Value> {
    let (_, value) = record
        .iter()
        .find(|(found, _)| found.eq_ignore_ascii_case(key))?;
    Some(value)
}

/// Removes `key`, and returns its value.
pub fn take(record: &mut JsonObject, key: &str) -> Option<Value> {
    let spelling = record
        .keys()
        .find(|found| found.eq_ignore_ascii_case(key))?;
    record.shift_remove(&spelling.clone())
}

/// Like [`take`], but null and the empty string count as missing.
pub fn take_unless_blank(record: &mut JsonObject, key: &str) -> Option<Value> {
    take(record, key).filter(|value| !value.is_null() && value != "")
}

/// Returns whether the record has `text`. An export's may be empty.
pub fn has_own_text(record: &JsonObject) -> bool {
    find(record, "text").is_some_and(|text| !text.is_null())
}

pub fn check_count(record: &JsonObject) -> Result<(), String> {
    let nested = record.get(NESTED_FIELDS).and_then(Value::as_object);
    if record.len() + nested.map_or(0, JsonObject::len) > RECORD_KEYS {
        return Err(format!("a record may have {RECORD_KEYS} keys"));
    }
    Ok(())
}

/// Reports the key that would have dated the record, if its value were clear.
pub fn report_unclear_date(origin: &SourcePosition, fields: &Fields, report: &mut ImportReport) {
    if let Some(date) = date_fields(fields).first()
        && date.time.is_none()
    {
        let reason = format!(
            "`{}` is not one certain date, so it dates nothing",
            date.key
        );
        report.leave_out(origin, reason);
    }
}

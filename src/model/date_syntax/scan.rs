//! A day together with its time, at the start of a text.

use super::scanner::DateScanner;
use super::written::{TimeOfDay, WrittenDate};

/// Reads the date and time at the start of `text`, and returns them with the rest of it.
pub fn scan_date(text: &str) -> Option<(WrittenDate, &str)> {
    let mut scanner = DateScanner { rest: text };
    scanner.skip_weekday();
    if let Some(date) = scanner.attempt(DateScanner::date_with_year_last) {
        return Some((date, scanner.rest));
    }
    scan_day_and_time(scanner, DateScanner::time_of_day)
}

/// Like [`scan_date`], for the plain spellings of a time alone. Ids are derived from this reading.
pub fn scan_plain_date(text: &str) -> Option<(WrittenDate, &str)> {
    let mut scanner = DateScanner { rest: text };
    scanner.skip_weekday();
    scan_day_and_time(scanner, DateScanner::plain_time_of_day)
}

fn scan_day_and_time<'a>(
    mut scanner: DateScanner<'a>,
    read_time: fn(&mut DateScanner<'a>) -> Option<TimeOfDay>,
) -> Option<(WrittenDate, &'a str)> {
    let day = scanner.day()?;
    let time = scanner.attempt(read_time).unwrap_or_default();
    scanner
        .is_at_end_of_token()
        .then_some((WrittenDate::new(day, time), scanner.rest))
}

/// Returns whether `text` starts with a date whose time is impossible, or is in a zone that could
/// be one of several.
pub fn has_unread_clock(text: &str) -> bool {
    let mut scanner = DateScanner { rest: text };
    scanner.skip_weekday();
    if scanner.day().is_none() {
        return false;
    }
    if scanner.attempt(DateScanner::time_of_day).is_some() {
        scanner.ambiguous_zone().is_some()
    } else {
        scanner.is_at_impossible_time()
    }
}

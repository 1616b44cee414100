//! Dates that are one number: `20260321`, `202603211030`, or a count since 1970.

use std::ops::Range;

use super::day::compact_date;
use super::scan::scan_date;
use super::written::WrittenDate;

/// From 1990 to 2100. A number outside these is far more likely something else, such as a year.
const PLAUSIBLE_MILLIS: Range<i64> = 631_152_000_000..4_102_444_800_000;
/// How many milliseconds a second, a millisecond, a microsecond and a nanosecond are.
const UNITS: [f64; 4] = [1e3, 1.0, 1e-3, 1e-6];

pub enum DigitDate {
    Written(WrittenDate),
    MillisSince1970(i64),
}

/// Returns `None` for any other text, and for a number that could be two dates or none.
pub fn read_digits(text: &str) -> Option<DigitDate> {
    let (whole, _fraction) = text.split_once('.').unwrap_or((text, ""));
    if !whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let number: f64 = text.parse().ok()?;
    if let Some((day, time)) = whole.split_at_checked(8)
        && compact_date(day.parse().ok()?).is_some()
    {
        let spelled = match time.len() {
            0 => Some(day.to_owned()),
            4 | 6 => Some(format!("{day}T{time}")),
            // With an hour alone, it is a plausible count of seconds too.
            2 => return None,
            _ => None,
        };
        if let Some(spelled) = spelled {
            return scan_date(&spelled).map(|(date, _)| DigitDate::Written(date));
        }
    }
    UNITS
        .iter()
        .map(|unit| (number * unit).round() as i64)
        .find(|millis| PLAUSIBLE_MILLIS.contains(millis))
        .map(DigitDate::MillisSince1970)
}

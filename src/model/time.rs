//! Instants. Only this module and `zone` know chrono, which its makers have deprecated.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Datelike, NaiveDate, SecondsFormat, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::date_syntax::{DigitDate, WrittenDate, WrittenDay, read_digits, scan_date};

pub(super) const DAY_MILLIS: i64 = 86_400_000;
/// The first instant of the year 10000, which RFC 3339 cannot spell.
const END_MILLIS: i64 = 253_402_300_800_000;

/// Milliseconds since 1970, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    /// Sorts before every other time, as an undated entry does.
    pub const EARLIEST: Self = Self(i64::MIN);
    pub const LATEST: Self = Self(END_MILLIS - 1);

    pub fn now() -> Self {
        Self(Utc::now().timestamp_millis())
    }

    /// Returns the time for a new entry. Entries are ordered by time, so a process never gives
    /// out the same one twice.
    pub fn next() -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let now = Self::now().0;
        LAST.fetch_max(now - 1, Ordering::Relaxed);
        Self(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }

    /// Returns `None` before 1970 and after the year 9999.
    pub fn from_millis(millis: i64) -> Option<Self> {
        (0..END_MILLIS).contains(&millis).then_some(Self(millis))
    }

    /// Returns the time whose [`Self::millis`] this is, unchecked. A date that was typed may lie
    /// before 1970, which [`Self::from_millis`] refuses.
    pub fn from_stored_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub fn from_system(time: SystemTime) -> Option<Self> {
        let since_epoch = time.duration_since(UNIX_EPOCH).ok()?;
        Self::from_millis(i64::try_from(since_epoch.as_millis()).ok()?)
    }

    /// Returns `None` for a day that is ambiguous, impossible, or outside the years 1000 to 9999.
    pub(super) fn from_written(written: WrittenDate) -> Option<Self> {
        let WrittenDay::Exact { year, month, day } = written.day else {
            return None;
        };
        let date = NaiveDate::from_ymd_opt(i32::try_from(year).ok()?, month, day)?;
        let midnight = date.and_hms_opt(0, 0, 0)?.and_utc();
        let millis = midnight.timestamp_millis() + written.millis_into_day;
        (year >= 1000 && millis < END_MILLIS).then_some(Self(millis))
    }

    /// Reads a text that is a date, with or without a time, and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        let (written, rest) = scan_date(text.trim())?;
        if !rest.is_empty() {
            return None;
        }
        Self::from_written(written)
    }

    /// Like [`Self::parse`], but a date with no time of day is that day's last instant.
    pub fn parse_as_end(text: &str) -> Option<Self> {
        let time = Self::parse(text)?;
        if time.is_bare_date() && !text.contains(':') {
            Some(Self(time.0 + DAY_MILLIS - 1))
        } else {
            Some(time)
        }
    }

    /// Reads a date, which may be one number: `20260321`, or a count of seconds or their
    /// thousandths since 1970.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text).or_else(|| Self::from_digits(text.trim())),
            Value::Number(number) => Self::from_digits(&number.to_string()),
            _ => None,
        }
    }

    fn from_digits(text: &str) -> Option<Self> {
        match read_digits(text)? {
            DigitDate::Written(written) => Self::from_written(written),
            DigitDate::MillisSince1970(millis) => Self::from_millis(millis),
        }
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    /// A date with no time of day is kept as its midnight in UTC, in files and in replies too.
    pub fn is_bare_date(self) -> bool {
        self.0 % DAY_MILLIS == 0
    }

    /// Returns its day in UTC, as a bare date.
    pub(super) fn utc_day(self) -> Self {
        Self(self.0.saturating_sub(self.0.rem_euclid(DAY_MILLIS)))
    }

    /// Rounds down to the second.
    pub fn whole_seconds(self) -> Self {
        Self(self.0 - self.0.rem_euclid(1000))
    }

    pub fn days_earlier(self, days: f64) -> Self {
        Self(self.0.saturating_sub((days * DAY_MILLIS as f64) as i64))
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0) / 1000
    }

    /// Returns the year, month and day in UTC.
    pub fn year_month_day(self) -> (i32, u32, u32) {
        let utc = self.utc();
        (utc.year(), utc.month(), utc.day())
    }

    /// Formats the day in UTC, as in `2026-01-26`.
    pub fn date(self) -> String {
        let (year, month, day) = self.year_month_day();
        format!("{year:04}-{month:02}-{day:02}")
    }

    /// Formats it as headings show it, as in `2026-01-26 09:30:00 UTC`.
    pub fn to_heading(self) -> String {
        self.to_string().replace('T', " ").replace('Z', " UTC")
    }

    pub(super) fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }
}

/// RFC 3339.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.utc().to_rfc3339_opts(SecondsFormat::AutoSi, true))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("expected a date such as 2026-01-26T09:30:00Z"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_millis_give_back_the_time_even_before_1970() {
        for text in ["1969-07-20T20:17:00Z", "2026-01-26T09:30:00.120Z"] {
            let time = Time::parse(text).unwrap();
            assert_eq!(Time::from_stored_millis(time.millis()).to_string(), text);
        }
    }

    #[test]
    fn a_fraction_of_a_second_is_read_to_the_millisecond() {
        for (fraction, millis) in [("5", 500), ("05", 50), ("123999", 123)] {
            let time = Time::parse(&format!("1970-01-01 00:00:00.{fraction}")).unwrap();
            assert_eq!(time.millis(), millis);
        }
    }
}

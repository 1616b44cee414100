//! Instants. This is the only module that knows chrono, which its makers have deprecated.

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};

use chrono::{DateTime, Datelike, NaiveDate, SecondsFormat, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::parsed_date::{ParsedDate, leading_date};

const DAY_MILLIS: i64 = 86_400_000;
/// The first instant of the year 10000, which RFC 3339 cannot spell.
const END_MILLIS: i64 = 253_402_300_800_000;

/// Milliseconds since 1970, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    pub fn now() -> Self {
        Self(Utc::now().timestamp_millis())
    }

    /// The time for a new entry. Order comes from time, so a process never gives one out twice.
    pub fn next() -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let now = Self::now().0;
        LAST.fetch_max(now - 1, Ordering::Relaxed);
        Self(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub fn from_millis(millis: i64) -> Option<Self> {
        (0..END_MILLIS).contains(&millis).then_some(Self(millis))
    }

    pub fn from_system(time: std::time::SystemTime) -> Option<Self> {
        let since = time.duration_since(std::time::UNIX_EPOCH).ok()?;
        Self::from_millis(i64::try_from(since.as_millis()).ok()?)
    }

    pub(super) fn from_date(year: u32, month: u32, day: u32, millis_into_day: i64) -> Option<Self> {
        let date = NaiveDate::from_ymd_opt(i32::try_from(year).ok()?, month, day)?;
        let millis = date.and_hms_opt(0, 0, 0)?.and_utc().timestamp_millis() + millis_into_day;
        (year >= 1000 && millis < END_MILLIS).then_some(Self(millis))
    }

    /// Reads a text that is a date, with or without a time, and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        match leading_date(text.trim())? {
            (ParsedDate::At(time), "") => Some(time),
            _ => None,
        }
    }

    /// Like [`Self::parse`], but a date with no time of day is that day's last instant.
    pub fn parse_as_end(text: &str) -> Option<Self> {
        let time = Self::parse(text)?;
        let is_bare_date = time.0 % DAY_MILLIS == 0 && !text.contains(':');
        Some(if is_bare_date {
            Self(time.0 + DAY_MILLIS - 1)
        } else {
            time
        })
    }

    /// Reads a date, or a count of seconds or milliseconds since 1970.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => {
                let count = number.as_f64()?;
                // As milliseconds, a smaller count would fall before 1974.
                Self::from_millis(if count < 1e11 { count * 1000.0 } else { count } as i64)
            }
            _ => None,
        }
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    pub fn whole_seconds(self) -> Self {
        Self(self.0 - self.0.rem_euclid(1000))
    }

    pub fn days_earlier(self, days: f64) -> Self {
        Self(self.0.saturating_sub((days * DAY_MILLIS as f64) as i64))
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0) / 1000
    }

    /// Year, month and day.
    pub fn civil(self) -> (i32, u32, u32) {
        let utc = self.utc();
        (utc.year(), utc.month(), utc.day())
    }

    /// `2026-01-26`
    pub fn date(self) -> String {
        let (year, month, day) = self.civil();
        format!("{year:04}-{month:02}-{day:02}")
    }

    /// `2026-01-26 09:30:00 UTC`, as headings show it.
    pub fn to_heading(self) -> String {
        self.to_string().replace('T', " ").replace('Z', " UTC")
    }

    fn utc(self) -> DateTime<Utc> {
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
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(from)?)
            .ok_or_else(|| serde::de::Error::custom("expected a date such as 2026-01-26T09:30:00Z"))
    }
}

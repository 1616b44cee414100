//! Days as the user's clock counts them. A bare date is the same day in every zone.

use chrono::{DateTime, Datelike, Local, Offset, TimeZone, Weekday};

use super::date_syntax::{WrittenClock, scan_date};
use super::time::{DAY_MILLIS, Time};

/// Whose days are meant. Tools count in UTC, and commands in the zone of `TZ` or the system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zone {
    #[default]
    Utc,
    Local,
}

impl Zone {
    /// Returns the day that an entry with this time shows, as a bare date.
    pub fn day_of(self, time: Time) -> Time {
        if time.is_bare_date() {
            return time;
        }
        self.day_at(time)
    }

    /// Returns what the calendar says at an instant, as a bare date.
    pub fn day_at(self, instant: Time) -> Time {
        let offset = match self {
            Self::Utc => 0,
            Self::Local => local_offset_millis(instant),
        };
        Time::from_stored_millis(instant.millis().saturating_add(offset)).utc_day()
    }
}

impl Time {
    /// Formats the user's own day, as in `2026-01-26`.
    pub fn local_date(self) -> String {
        Zone::Local.day_of(self).date()
    }

    /// Formats it by the user's own clock, as in `2026-01-26 18:30:00 +09:00`.
    pub fn local_date_and_time(self) -> String {
        let local: DateTime<Local> = self.utc().into();
        local.format("%Y-%m-%d %H:%M:%S %:z").to_string()
    }
}

/// The first and the last instant of what a person names: a whole day, or one instant.
#[derive(Clone, Copy, Debug)]
pub struct TimeSpan {
    pub first: Time,
    pub last: Time,
}

impl TimeSpan {
    pub fn instant(time: Time) -> Self {
        Self {
            first: time,
            last: time,
        }
    }

    /// Reads a date or a word such as `today`. It is by the user's clock, unless it names a zone.
    pub fn parse_local(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(day) = named_day(text) {
            return Some(Self::local_day(day));
        }
        let as_utc = Time::parse(text)?;
        let (written, _) = scan_date(text)?;
        Some(match written.clock {
            WrittenClock::Absent => Self::local_day(as_utc),
            WrittenClock::WithoutZone => Self::instant(when_clock_shows(as_utc)),
            WrittenClock::WithZone => Self::instant(as_utc),
        })
    }

    /// A day on which the clocks change has more or fewer than 24 hours.
    fn local_day(day: Time) -> Self {
        let next_first = when_clock_shows(day.days_earlier(-1.0));
        Self {
            first: when_clock_shows(day),
            last: Time::from_stored_millis(next_first.millis() - 1),
        }
    }
}

/// Reads `today`, `yesterday`, `tomorrow` or a weekday, which is the latest one up to today.
fn named_day(word: &str) -> Option<Time> {
    let today = Zone::Local.day_at(Time::now());
    let days_ago = match word.to_ascii_lowercase().as_str() {
        "today" => 0.0,
        "yesterday" => 1.0,
        "tomorrow" => -1.0,
        _ => {
            let weekday: Weekday = word.parse().ok()?;
            today.utc().weekday().days_since(weekday).into()
        }
    };
    Some(today.days_earlier(days_ago))
}

/// Returns the first instant at which the user's clock shows what a clock in UTC does at `reading`.
/// A reading that the clocks skip counts as if they had not yet changed.
fn when_clock_shows(reading: Time) -> Time {
    let shifted = |millis: i64| Time::from_stored_millis(reading.millis() + millis);
    let offset_before = local_offset_millis(shifted(-DAY_MILLIS));
    let offset_after = local_offset_millis(shifted(DAY_MILLIS));
    let offset = [offset_before, offset_after]
        .into_iter()
        .find(|offset| local_offset_millis(shifted(-offset)) == *offset);
    shifted(-offset.unwrap_or(offset_before))
}

/// Returns how far the user's clock is ahead of UTC at an instant.
fn local_offset_millis(instant: Time) -> i64 {
    let offset = Local.offset_from_utc_datetime(&instant.utc().naive_utc());
    i64::from(offset.fix().local_minus_utc()) * 1000
}

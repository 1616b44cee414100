//! The plainest spellings of a time of day. Derived ids depend on what this reads, so it must not
//! change: a new spelling goes in `clock`.

use super::scanner::DateScanner;
use super::written::TimeOfDay;

/// Abbreviations of zones, and their hours ahead of UTC.
pub const PLAIN_ZONES: [(&str, i64); 13] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("est", -5),
    ("edt", -4),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
];

impl DateScanner<'_> {
    /// Reads a time and its zone, as milliseconds from the date's midnight in UTC.
    pub fn plain_time_of_day(&mut self) -> Option<TimeOfDay> {
        self.skip("Tt,_ ");
        if self.word_of(&["at"]).is_some() {
            self.skip(" ");
        }
        let mut hour = self.short_number()?;
        let minute = self.attempt(Self::minute_or_second);
        let second = self.attempt(Self::minute_or_second).unwrap_or(0);
        let millis = self.attempt(Self::fraction_millis).unwrap_or(0);
        if let Some(first_hour) = self.attempt(Self::am_or_pm) {
            hour = first_hour + hour % 12;
        } else if minute.is_none() {
            // An hour alone is a time only with "am" or "pm".
            return None;
        }
        if hour >= 24 {
            return None;
        }
        let local_seconds = i64::from(hour * 3600 + minute.unwrap_or(0) * 60 + second);
        let offset_minutes = self.attempt(Self::plain_zone_minutes);
        Some(TimeOfDay::new(
            local_seconds * 1000 + millis,
            offset_minutes,
        ))
    }

    fn colon_and_number(&mut self) -> Option<u32> {
        self.char_of(":")?;
        self.short_number()
    }

    fn minute_or_second(&mut self) -> Option<u32> {
        self.colon_and_number().filter(|number| *number < 60)
    }

    /// Reads a decimal fraction of a second. Digits after the third are dropped.
    fn fraction_millis(&mut self) -> Option<i64> {
        self.char_of(".")?;
        self.digits_as_millis()
    }

    pub fn digits_as_millis(&mut self) -> Option<i64> {
        let digits = self.take_while(|next| next.is_ascii_digit());
        if digits.is_empty() {
            return None;
        }
        format!("{digits:0<3.3}").parse().ok()
    }

    /// Returns the hour at which that half of the day starts: 0 or 12.
    fn am_or_pm(&mut self) -> Option<u32> {
        self.skip(" ");
        let index = self.word_of(&["am", "pm"])?;
        Some([0, 12][index])
    }

    /// Reads `EST`, `+02:00` or `UTC+5:30`, as minutes ahead of UTC. A number overrides a name.
    fn plain_zone_minutes(&mut self) -> Option<i64> {
        self.skip(" ");
        let zone_index = self.word_of(&PLAIN_ZONES.map(|(name, _)| name));
        if let Some(minutes) = self.attempt(Self::offset_minutes) {
            return Some(minutes);
        }
        let (_, hours) = PLAIN_ZONES[zone_index?];
        Some(hours * 60)
    }

    /// Reads `+0530`, `+5:30` or `-8`.
    pub fn offset_minutes(&mut self) -> Option<i64> {
        let sign = if self.char_of("+-")? == '-' { -1 } else { 1 };
        let number = self.number()?;
        let (hours, minutes) = match number.digits {
            4 => (number.value / 100, number.value % 100),
            1..=2 => (
                number.value,
                self.attempt(Self::colon_and_number).unwrap_or(0),
            ),
            _ => return None,
        };
        (hours <= 14 && minutes < 60).then(|| sign * i64::from(hours * 60 + minutes))
    }
}

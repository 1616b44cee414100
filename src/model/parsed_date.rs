//! Dates as people type them. One that could mean two days is never guessed.

use super::Time;

pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
/// Abbreviations that name one offset, in hours. CST, IST and BST each name several.
const ZONES: [(&str, i64); 13] = [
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParsedDate {
    At(Time),
    /// Shaped like a date, but ambiguous (`01/02/2026`) or impossible (`2026-02-30`).
    Unclear,
}

/// Reads the date and time at the start of `text`, and returns them with the rest of it.
pub fn leading_date(text: &str) -> Option<(ParsedDate, &str)> {
    let mut cursor = Cursor(text);
    cursor.attempt(|c| c.name(&WEEKDAYS).map(|_| c.skip(",. ")));
    let date = cursor
        .attempt(Cursor::numeric_date)
        .or_else(|| cursor.attempt(Cursor::named_date))?;
    let millis = cursor.attempt(Cursor::clock).unwrap_or(0);
    if cursor.0.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let time = date.and_then(|(year, month, day)| Time::from_date(year, month, day, millis));
    Some((time.map_or(ParsedDate::Unclear, ParsedDate::At), cursor.0))
}

/// Year, month and day, or `None` where their order is in doubt.
type Date = Option<(u32, u32, u32)>;

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        read(&mut trial).inspect(|_| *self = trial)
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .0
            .split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn skip(&mut self, any_of: &str) {
        self.take(|c| any_of.contains(c) || (c.is_whitespace() && any_of.contains(' ')));
    }

    fn one(&mut self, any_of: &str) -> Option<char> {
        let found = self.0.chars().next().filter(|c| any_of.contains(*c))?;
        self.0 = &self.0[found.len_utf8()..];
        Some(found)
    }

    /// A number and how many digits it had.
    fn number(&mut self) -> Option<(u32, usize)> {
        let digits = self.take(|c| c.is_ascii_digit());
        Some((digits.parse().ok()?, digits.len()))
    }

    fn short_number(&mut self) -> Option<u32> {
        self.number()
            .filter(|(_, digits)| *digits <= 2)
            .map(|(number, _)| number)
    }

    fn word(&mut self) -> &'a str {
        self.take(|c| c.is_ascii_alphabetic())
    }

    fn word_of(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|c| {
            let word = c.word();
            words
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word))
        })
    }

    /// The 1-based place in `names` of a name or its abbreviation.
    fn name(&mut self, names: &[&str]) -> Option<u32> {
        let word = self.word();
        let abbreviates = |name: &str| {
            word.len() >= 3
                && name
                    .get(..word.len())
                    .is_some_and(|s| s.eq_ignore_ascii_case(word))
        };
        (1..)
            .zip(names)
            .find(|(_, name)| abbreviates(name))
            .map(|(place, _)| place)
    }

    fn numeric_date(&mut self) -> Option<Date> {
        let (first, first_digits) = self.number()?;
        if first_digits == 8 {
            let date = (first / 10_000, first / 100 % 100, first % 100);
            let plausible = (1990..2100).contains(&date.0) && date.1 <= 12 && date.2 <= 31;
            return plausible.then_some(Some(date));
        }
        let separator = self.one("-/.年")?;
        let second = self.short_number()?;
        self.one("-/.月")?;
        let (third, third_digits) = self.number()?;
        self.one("日");
        match (first_digits, third_digits) {
            (4, 1..=2) => Some(Some((first, second, third))),
            (1..=2, 4) if first > 12 || first == second => Some(Some((third, second, first))),
            (1..=2, 4) if second > 12 => Some(Some((third, first, second))),
            (1..=2, 4) => Some(None),
            // With dots, three short numbers are a version.
            (1..=2, 2) if separator != '.' => Some(None),
            _ => None,
        }
    }

    fn named_date(&mut self) -> Option<Date> {
        let (month, day) = match self.attempt(Self::day) {
            Some(day) => {
                self.skip(".- ");
                self.attempt(|c| c.word_of(&["of"]).map(|_| c.skip(" ")));
                (self.name(&MONTHS)?, day)
            }
            None => (
                self.name(&MONTHS).inspect(|_| self.skip(".- "))?,
                self.day()?,
            ),
        };
        self.attempt(|c| c.year(month, day))
            .or_else(|| self.ends_date().then_some(None))
    }

    fn year(&mut self, month: u32, day: u32) -> Option<Date> {
        self.skip(",.- ");
        match self.number()? {
            (year, 4) => Some(Some((year, month, day))),
            (_, 2) if !self.0.starts_with(':') => Some(None),
            _ => None,
        }
    }

    /// Tells a day without a year from a title that starts like one, such as "3 may fail".
    fn ends_date(mut self) -> bool {
        self.skip(" ");
        self.0.is_empty() || self.one("-–—:|").is_some() || self.clock().is_some()
    }

    fn day(&mut self) -> Option<u32> {
        let day = self.short_number()?;
        self.word_of(&["st", "nd", "rd", "th"]);
        Some(day)
    }

    /// Milliseconds from the date's midnight in UTC.
    fn clock(&mut self) -> Option<i64> {
        self.skip("Tt,_ ");
        if self.word_of(&["at"]).is_some() {
            self.skip(" ");
        }
        let mut hour = self.short_number()?;
        let sixtieths = |c: &mut Self| {
            c.one(":")
                .and_then(|_| c.short_number())
                .filter(|n| *n < 60)
        };
        let minute = self.attempt(sixtieths);
        let second = self.attempt(sixtieths).unwrap_or(0);
        let millis = self.attempt(Self::fraction).unwrap_or(0);
        let half = self.attempt(|c| {
            c.skip(" ");
            c.word_of(&["am", "pm"])
        });
        // An hour alone is a time only with "am" or "pm".
        let minute = minute.or(half.map(|_| 0))?;
        if let Some(half) = half {
            hour = hour % 12 + if half == 1 { 12 } else { 0 };
        }
        let offset_minutes = self.attempt(Self::zone).unwrap_or(0);
        let seconds = i64::from(hour * 3600 + minute * 60 + second) - offset_minutes * 60;
        (hour < 24).then_some(seconds * 1000 + millis)
    }

    fn fraction(&mut self) -> Option<i64> {
        self.one(".")?;
        let digits = self.take(|c| c.is_ascii_digit());
        let millis = digits.bytes().chain([b'0'; 3]).take(3);
        (!digits.is_empty()).then(|| millis.fold(0, |n, digit| n * 10 + i64::from(digit - b'0')))
    }

    fn zone(&mut self) -> Option<i64> {
        self.skip(" ");
        let named = self
            .word_of(&ZONES.map(|(name, _)| name))
            .map(|place| ZONES[place].1 * 60);
        self.attempt(Self::offset).or(named)
    }

    fn offset(&mut self) -> Option<i64> {
        let sign = if self.one("+-")? == '-' { -1 } else { 1 };
        let (hours, minutes) = match self.number()? {
            (both, 4) => (both / 100, both % 100),
            (hours, 1..=2) => (
                hours,
                self.attempt(|c| c.one(":").and_then(|_| c.short_number()))
                    .unwrap_or(0),
            ),
            _ => return None,
        };
        (hours <= 14 && minutes < 60).then(|| sign * i64::from(hours * 60 + minutes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_name_the_same_instant() {
        for spelling in [
            "2026-01-26 14:30",
            "2026-01-26T14:30:00Z",
            "2026-01-26 14:30:00.000 UTC",
            "2026/1/26 2:30 PM",
            "26th of January 2026, 8pm +05:30",
            "2026-01-26T16:30:00+02:00",
            "2026-01-26 09:30 EST",
            "2026-01-26 20:00 UTC+5:30",
            "26.01.2026 14:30",
            "01/26/2026, 2:30pm",
            "Monday, January 26th, 2026 at 14:30",
            "Mon, 26 Jan 2026 15:30:00 +0100",
            "26-Jan-2026 14:30",
            "2026年1月26日 14:30",
            "20260126 14:30",
        ] {
            let time = Time::parse(spelling).map(|time| time.to_string());
            assert_eq!(time.as_deref(), Some("2026-01-26T14:30:00Z"), "{spelling}");
        }
    }

    #[test]
    fn doubtful_dates_are_not_guessed() {
        for spelling in [
            "01/02/2026",
            "1.2.2026",
            "26/01/26",
            "2026-02-30",
            "Dec 24",
            "24 Dec 10:00",
        ] {
            assert_eq!(
                leading_date(spelling),
                Some((ParsedDate::Unclear, "")),
                "{spelling}"
            );
        }
    }

    #[test]
    fn other_headings_are_not_dates() {
        for heading in [
            "1.2.26",
            "May improve",
            "2026 plans",
            "12345678",
            "2026-01-26abc",
            "",
        ] {
            assert_eq!(leading_date(heading), None, "{heading}");
        }
    }
}

//! Days, in numbers or with the name of their month.

use super::scanner::{DateScanner, ScannedNumber};
use super::written::{TimeOfDay, WrittenDate, WrittenDay};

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

fn exact(year: u32, month: u32, day: u32) -> WrittenDay {
    WrittenDay::Exact { year, month, day }
}

/// Splits a number such as 20260126, if it is plausible as a date.
pub fn compact_date(number: u32) -> Option<WrittenDay> {
    let year = number / 10_000;
    let month = number / 100 % 100;
    let day = number % 100;
    let is_plausible = (1990..2100).contains(&year) && month <= 12 && day <= 31;
    is_plausible.then_some(exact(year, month, day))
}

impl DateScanner<'_> {
    pub fn skip_weekday(&mut self) {
        if self.attempt(|scanner| scanner.name_of(&WEEKDAYS)).is_some() {
            self.skip(",. ");
        }
    }

    pub fn day(&mut self) -> Option<WrittenDay> {
        self.attempt(Self::numeric_date)
            .or_else(|| self.attempt(Self::named_date))
    }

    /// Reads `Jan 26 14:30:00 UTC 2026` or `Jan 26 14:30:00 2026 +0100`, as `date` and git print.
    pub fn date_with_year_last(&mut self) -> Option<WrittenDate> {
        let month = self.name_of(&MONTHS)?;
        self.skip(" ");
        let day = self.day_of_month()?;
        let mut time = self.plain_time_of_day()?;
        self.skip(" ");
        let year = self.number().filter(|year| year.digits == 4)?;
        if let Some(minutes) = self.attempt(Self::zone_minutes) {
            time = TimeOfDay::new(time.millis, Some(minutes));
        }
        Some(WrittenDate::new(exact(year.value, month, day), time))
    }

    /// Reads `2026-01-26`, `26.01.2026`, `01/26/2026`, `2026年1月26日` or `20260126`.
    fn numeric_date(&mut self) -> Option<WrittenDay> {
        let first = self.number()?;
        if first.digits == 8 {
            return compact_date(first.value);
        }
        let separator = self.char_of("-/.年")?;
        let second = self.short_number()?;
        self.char_of("-/.月")?;
        let third = self.number()?;
        self.char_of("日");
        match (first.digits, third.digits) {
            (4, 1..=2) => Some(exact(first.value, second, third.value)),
            (1..=2, 4) if first.value > 12 || first.value == second => {
                Some(exact(third.value, second, first.value))
            }
            (1..=2, 4) if second > 12 => Some(exact(third.value, first.value, second)),
            (1..=2, 4) => Some(WrittenDay::Ambiguous),
            // With dots, three short numbers are a version.
            (1..=2, 2) if separator != '.' => Some(WrittenDay::Ambiguous),
            _ => None,
        }
    }

    /// Reads `26th of January 2026`, `26-Jan-2026` or `January 26, 2026`.
    fn named_date(&mut self) -> Option<WrittenDay> {
        if let Some(day) = self.attempt(Self::day_of_month) {
            self.skip(".- ");
            if self.word_of(&["of"]).is_some() {
                self.skip(" ");
            }
            let month = self.name_of(&MONTHS)?;
            self.finish_named_date(month, day)
        } else {
            let month = self.name_of(&MONTHS)?;
            self.skip(".- ");
            let day = self.day_of_month()?;
            self.finish_named_date(month, day)
        }
    }

    fn day_of_month(&mut self) -> Option<u32> {
        let day = self.short_number()?;
        self.word_of(&["st", "nd", "rd", "th"]);
        Some(day)
    }

    /// Reads the year that follows a month and a day, if there is one.
    fn finish_named_date(&mut self, month: u32, day: u32) -> Option<WrittenDay> {
        match self.attempt(Self::year) {
            Some(year) if year.digits == 4 => Some(exact(year.value, month, day)),
            Some(_) => Some(WrittenDay::Ambiguous),
            None if self.is_at_end_of_date() => Some(WrittenDay::Ambiguous),
            None => None,
        }
    }

    /// Takes four digits, or two that are not an hour.
    fn year(&mut self) -> Option<ScannedNumber> {
        self.skip(",.- ");
        let number = self.number()?;
        let is_year = number.digits == 4 || (number.digits == 2 && !self.rest.starts_with(':'));
        is_year.then_some(number)
    }

    /// Tells a day without a year from a title that starts like one, such as "3 may fail".
    fn is_at_end_of_date(&self) -> bool {
        let mut ahead = *self;
        self.is_at_end_or_separator() || ahead.plain_time_of_day().is_some()
    }
}

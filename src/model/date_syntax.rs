//! Reads dates as people type them. One that could mean two days is never guessed.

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

/// A date and time as they were written. Nothing has checked that the calendar has such a day.
#[derive(Clone, Copy)]
pub struct WrittenDate {
    pub day: WrittenDay,
    /// From that day's midnight in UTC. A zone can make it negative, or more than a day.
    pub millis_into_day: i64,
    pub clock: WrittenClock,
}

/// How much a text says about the time of day.
#[derive(Clone, Copy, Default)]
pub enum WrittenClock {
    #[default]
    Absent,
    WithoutZone,
    WithZone,
}

#[derive(Default)]
struct TimeOfDay {
    millis: i64,
    clock: WrittenClock,
}

#[derive(Clone, Copy)]
pub enum WrittenDay {
    Exact {
        year: u32,
        month: u32,
        day: u32,
    },
    /// The order of the numbers is in doubt, or the year is short or missing.
    Ambiguous,
}

/// Reads the date and time at the start of `text`, and returns them with the rest of it.
pub fn scan_date(text: &str) -> Option<(WrittenDate, &str)> {
    let mut scanner = DateScanner { rest: text };
    if scanner.attempt(DateScanner::weekday).is_some() {
        scanner.skip(",. ");
    }
    let day = scanner
        .attempt(DateScanner::numeric_date)
        .or_else(|| scanner.attempt(DateScanner::named_date))?;
    let time = scanner
        .attempt(DateScanner::time_of_day)
        .unwrap_or_default();
    if scanner
        .rest
        .starts_with(|next: char| next.is_ascii_alphanumeric())
    {
        return None;
    }
    Some((
        WrittenDate {
            day,
            millis_into_day: time.millis,
            clock: time.clock,
        },
        scanner.rest,
    ))
}

fn exact(year: u32, month: u32, day: u32) -> WrittenDay {
    WrittenDay::Exact { year, month, day }
}

/// Splits a number such as 20260126, if it is plausible as a date.
fn compact_date(number: u32) -> Option<WrittenDay> {
    let year = number / 10_000;
    let month = number / 100 % 100;
    let day = number % 100;
    let is_plausible = (1990..2100).contains(&year) && month <= 12 && day <= 31;
    is_plausible.then_some(exact(year, month, day))
}

struct ScannedNumber {
    value: u32,
    digits: usize,
}

/// A backtracking parser. A method that fails may have consumed text, unless it runs in `attempt`.
#[derive(Clone, Copy)]
struct DateScanner<'a> {
    rest: &'a str,
}

/// Tokens.
impl<'a> DateScanner<'a> {
    /// Runs `read`, and consumes nothing if it fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let value = read(&mut trial)?;
        *self = trial;
        Some(value)
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|next| !is_wanted(next));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips a run of these characters. A space among them stands for any white space.
    fn skip(&mut self, chars: &str) {
        let skips_space = chars.contains(' ');
        self.take_while(|next| chars.contains(next) || (skips_space && next.is_whitespace()));
    }

    /// Takes the next character if it is one of `chars`.
    fn char_of(&mut self, chars: &str) -> Option<char> {
        let next = self
            .rest
            .chars()
            .next()
            .filter(|next| chars.contains(*next))?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn number(&mut self) -> Option<ScannedNumber> {
        let text = self.take_while(|next| next.is_ascii_digit());
        Some(ScannedNumber {
            value: text.parse().ok()?,
            digits: text.len(),
        })
    }

    /// Takes a number of one or two digits.
    fn short_number(&mut self) -> Option<u32> {
        let number = self.number()?;
        (number.digits <= 2).then_some(number.value)
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_alphabetic())
    }

    /// Takes the next word if it is one of `words` in any letter case, and returns its index.
    fn word_of(&mut self, words: &[&str]) -> Option<usize> {
        self.attempt(|scanner| {
            let word = scanner.word();
            words
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word))
        })
    }

    /// Takes one of `names`, or three or more of its first letters. Returns its number, from 1.
    fn name_of(&mut self, names: &[&str]) -> Option<u32> {
        let word = self.word();
        if word.len() < 3 {
            return None;
        }
        let index = names.iter().position(|name| {
            let start = name.get(..word.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(word))
        })?;
        Some(index as u32 + 1)
    }
}

/// Days.
impl DateScanner<'_> {
    fn weekday(&mut self) -> Option<u32> {
        self.name_of(&WEEKDAYS)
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
        ahead.skip(" ");
        ahead.rest.is_empty() || ahead.char_of("-–—:|").is_some() || ahead.time_of_day().is_some()
    }
}

/// Times of day.
impl DateScanner<'_> {
    /// Reads a time and its zone, as milliseconds from the date's midnight in UTC.
    fn time_of_day(&mut self) -> Option<TimeOfDay> {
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
        let offset_minutes = self.attempt(Self::zone_minutes);
        Some(TimeOfDay {
            millis: (local_seconds - offset_minutes.unwrap_or(0) * 60) * 1000 + millis,
            clock: offset_minutes.map_or(WrittenClock::WithoutZone, |_| WrittenClock::WithZone),
        })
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
    fn zone_minutes(&mut self) -> Option<i64> {
        self.skip(" ");
        let zone_index = self.word_of(&ZONES.map(|(name, _)| name));
        if let Some(minutes) = self.attempt(Self::offset_minutes) {
            return Some(minutes);
        }
        let (_, hours) = ZONES[zone_index?];
        Some(hours * 60)
    }

    /// Reads `+0530`, `+5:30` or `-8`.
    fn offset_minutes(&mut self) -> Option<i64> {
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

//! Dates that a query names in passing, as in "the outage of 8 May".

use crate::model::{MONTHS, Time, Zone};

const MARCH: u8 = 3;

/// A year, a month or a day. What is not named is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Period {
    year: u16,
    month: u8,
    day: u8,
}

impl Period {
    fn day_of(time: Time) -> Self {
        let (year, month, day) = time.year_month_day();
        Self {
            year: year as u16,
            month: month as u8,
            day: day as u8,
        }
    }

    pub fn is_within(self, outer: Self) -> bool {
        (outer.year == 0 || outer.year == self.year)
            && (outer.month == 0 || outer.month == self.month)
            && (outer.day == 0 || outer.day == self.day)
    }

    /// A number on its own may as well be a port or a size.
    pub fn is_surely_a_date(self) -> bool {
        self.month != 0
    }

    /// Returns a test of whether a time is in this period. It is asked of every entry, and
    /// neighbours tend to share a day, so it keeps its last answer.
    pub fn matcher(self, zone: Zone) -> impl FnMut(Time) -> bool {
        let mut last_day = None;
        let mut is_within = false;
        move |time| {
            let day = zone.day_of(time);
            if last_day != Some(day) {
                last_day = Some(day);
                is_within = Self::day_of(day).is_within(self);
            }
            is_within
        }
    }
}

/// Returns the years, months and days that `text` names. A day comes with its month.
pub fn periods(text: &str) -> Vec<Period> {
    let words: Vec<&str> = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
        .filter(|word| !word.is_empty() && *word != "of")
        .collect();
    let mut periods = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let Some(named) = numeric(word).or_else(|| spelled_out(&words, index)) else {
            continue;
        };
        for period in [Period { day: 0, ..named }, named] {
            if !periods.contains(&period) {
                periods.push(period);
            }
        }
    }
    for year in words.iter().filter_map(|word| year(word)) {
        if periods.iter().all(|period| period.year != year) {
            periods.push(Period {
                year,
                ..Period::default()
            });
        }
    }
    periods
}

/// Reads `2026-01` or `2026-01-26`.
fn numeric(word: &str) -> Option<Period> {
    let mut numbers = word.split('T').next()?.split('-');
    let year = year(numbers.next()?)?;
    let month = numbers
        .next()?
        .parse()
        .ok()
        .filter(|month| (1..=12).contains(month))?;
    let day = match numbers.next() {
        Some(number) => day(number)?,
        None => 0,
    };
    Some(Period { year, month, day })
}

/// Reads the name of a month at `index`, with the day and year beside it.
fn spelled_out(words: &[&str], index: usize) -> Option<Period> {
    let word = words[index];
    let month = month(word)?;
    let beside = |step: isize| words.get(index.checked_add_signed(step)?).copied();
    let day = [1, -1].into_iter().find_map(|step| day(beside(step)?));
    let year = [1, 2].into_iter().find_map(|step| year(beside(step)?));
    // "may", "march" and "dec" are other words too.
    let is_unambiguous = word.len() > 3 && month != MARCH;
    let follows_in = beside(-1).is_some_and(|before| before.eq_ignore_ascii_case("in"));
    let is_verb =
        word == "may" && beside(1).is_some_and(|after| after.starts_with(char::is_alphabetic));
    let is_date = is_unambiguous || follows_in || year.is_some() || (day.is_some() && !is_verb);
    is_date.then(|| Period {
        year: year.unwrap_or(0),
        month,
        day: day.unwrap_or(0),
    })
}

fn year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (1970..2200).contains(year))
}

fn month(word: &str) -> Option<u8> {
    let is_named =
        |name: &&str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    MONTHS
        .iter()
        .position(is_named)
        .map(|index| index as u8 + 1)
}

fn day(word: &str) -> Option<u8> {
    let ordinal = ["st", "nd", "rd", "th"]
        .into_iter()
        .find_map(|suffix| word.strip_suffix(suffix));
    ordinal
        .unwrap_or(word)
        .parse()
        .ok()
        .filter(|day| (1..=31).contains(day))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(text: &str) -> Vec<(u16, u8, u8)> {
        periods(text)
            .iter()
            .map(|period| (period.year, period.month, period.day))
            .collect()
    }

    #[test]
    fn dates_are_read_in_their_usual_spellings() {
        for text in [
            "on 8 May, 2023",
            "May 8th 2023",
            "the 8th of may 2023",
            "2023-05-08",
        ] {
            assert_eq!(named(text), [(2023, 5, 0), (2023, 5, 8)], "{text}");
        }
        assert_eq!(named("in May or October"), [(0, 5, 0), (0, 10, 0)]);
        assert_eq!(named("during 2024"), [(2024, 0, 0)]);
    }

    #[test]
    fn other_words_and_numbers_are_no_dates() {
        assert_eq!(named("port 25 may be closed, as may 8080"), []);
    }
}

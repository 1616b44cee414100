//! Dates that a query names in passing, as in "the outage of 8 May".

use crate::model::{MONTHS, Time};

/// A day in UTC. What is not known is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Day {
    year: u16,
    month: u8,
    day: u8,
}

impl Day {
    pub fn of(time: Time) -> Self {
        let (year, month, day) = time.civil();
        Self {
            year: year as u16,
            month: month as u8,
            day: day as u8,
        }
    }

    pub fn is_within(self, period: Self) -> bool {
        (period.year == 0 || period.year == self.year)
            && (period.month == 0 || period.month == self.month)
            && (period.day == 0 || period.day == self.day)
    }

    /// A number on its own may as well be a port or a size.
    pub fn is_surely_a_date(self) -> bool {
        self.month != 0
    }
}

/// The years, months and days that `text` names. A day comes with its month.
pub fn periods(text: &str) -> Vec<Day> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '-');
    let words: Vec<_> = words.filter(|it| !it.is_empty() && *it != "of").collect();
    let (mut periods, mut years) = (Vec::new(), Vec::new());
    for (at, word) in words.iter().enumerate() {
        let beside = |step: isize| words.get(at.checked_add_signed(step)?).copied();
        years.extend(year(word));
        let period = numeric(word).or_else(|| {
            let month = month(word)?;
            let day = [1, -1].into_iter().find_map(|step| day(beside(step)?));
            let year = [1, 2].into_iter().find_map(|step| year(beside(step)?));
            // "may", "march" and "dec" are other words too.
            let is_plain = word.len() > 3 && month != 3;
            let follows_in = beside(-1).is_some_and(|it| it.eq_ignore_ascii_case("in"));
            let is_verb =
                *word == "may" && beside(1).is_some_and(|it| it.starts_with(char::is_alphabetic));
            (is_plain || follows_in || year.is_some() || (day.is_some() && !is_verb)).then(|| Day {
                year: year.unwrap_or(0),
                month,
                day: day.unwrap_or(0),
            })
        });
        for period in period.into_iter().flat_map(|it| [Day { day: 0, ..it }, it]) {
            if !periods.contains(&period) {
                periods.push(period);
            }
        }
    }
    for year in years {
        if periods.iter().all(|it| it.year != year) {
            periods.push(Day {
                year,
                ..Day::default()
            });
        }
    }
    periods
}

/// `2026-01` or `2026-01-26`
fn numeric(word: &str) -> Option<Day> {
    let mut numbers = word.split('T').next()?.split('-');
    let year = year(numbers.next()?)?;
    let month = numbers
        .next()?
        .parse()
        .ok()
        .filter(|month| (1..=12).contains(month))?;
    Some(Day {
        year,
        month,
        day: numbers.next().map_or(Some(0), day)?,
    })
}

fn year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (1970..2200).contains(year))
}

fn month(word: &str) -> Option<u8> {
    let is_named = |name: &str| {
        [name, &name[..3]]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(word))
    };
    (1..)
        .zip(MONTHS)
        .find_map(|(number, name)| is_named(name).then_some(number))
}

fn day(word: &str) -> Option<u8> {
    let ordinal = ["st", "nd", "rd", "th"]
        .into_iter()
        .find_map(|end| word.strip_suffix(end));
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
            .map(|it| (it.year, it.month, it.day))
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

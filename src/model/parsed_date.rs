//! The date that a heading or an argument starts with.

use super::Time;
use super::date_syntax::scan_date;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParsedDate {
    At(Time),
    /// Shaped like a date, but ambiguous (`01/02/2026`) or impossible (`2026-02-30`).
    Unclear,
}

/// Reads the date and time at the start of `text`, and returns them with the rest of it.
pub fn leading_date(text: &str) -> Option<(ParsedDate, &str)> {
    let (written, rest) = scan_date(text)?;
    let date = match Time::from_written(written) {
        Some(time) => ParsedDate::At(time),
        None => ParsedDate::Unclear,
    };
    Some((date, rest))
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

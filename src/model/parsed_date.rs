//! The date that a heading or an argument starts with.

use serde_json::Value;

use super::Time;
use super::date_syntax::{scan_date, scan_plain_date};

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

/// Returns the time that goes into the derived id of an entry whose heading starts with `text`.
pub fn id_time_of_heading(text: &str) -> Option<Time> {
    let (written, _) = scan_plain_date(text)?;
    Time::from_written(written)
}

/// Returns the time that goes into the derived id of an entry that `value` dates. It is not the
/// entry's time: here every number counts from 1970, so that ids stay as they were first given.
pub fn id_time_of_value(value: &Value) -> Option<Time> {
    if let Some(count) = value.as_f64() {
        let millis = if count < 1e11 { count * 1000.0 } else { count };
        return Time::from_millis(millis as i64);
    }
    let (written, rest) = scan_plain_date(value.as_str()?.trim())?;
    Time::from_written(written).filter(|_| rest.is_empty())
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
            "20260126T143000Z",
            "2026-01-26 1430",
            "2026-01-26 14.30",
            "26.01.2026 um 14.30 Uhr",
            "2026-01-26 14h30",
            "2026-01-26 14:30h",
            "2026-01-26_14-30-00",
            "2026-01-26 2:30 p.m.",
            "2026-01-26 - 14:30",
            "2026-01-26 @ 2.30pm",
            "2026-01-26 (14:30)",
            "2026-01-26 14:30:00,000",
            "2026-01-26 14:30-15:00",
            "2026-01-26 2:30 – 3:00 PM",
            "2026-01-26 09:30-05:00",
            "2026-01-26 09:30 −05:00",
            "2026-01-26 15:30 (CET)",
            "2026-01-26 16:30 UTC +2",
            "2026-01-26 23:30 KST",
            "2026-01-26 15:30:00 +0100 CET",
            "2026-01-26T15:30+01:00[Europe/Paris]",
            "2026年1月26日 午後2時30分",
            "2026-01-26 14：30",
            "Mon Jan 26 14:30:00 UTC 2026",
            "Mon Jan 26 15:30:00 2026 +0100",
            "Mon Jan 26 2026 15:30:00 GMT+0100 (Central European Standard Time)",
        ] {
            let time = Time::parse(spelling).map(|time| time.to_string());
            assert_eq!(time.as_deref(), Some("2026-01-26T14:30:00Z"), "{spelling}");
        }
    }

    #[test]
    fn a_title_is_no_part_of_the_time() {
        for (heading, time, title) in [
            (
                "2026-01-26 - 1:1 with the team",
                "00:00",
                " - 1:1 with the team",
            ),
            ("2026-01-26 1.25 is out", "00:00", " 1.25 is out"),
            ("2026-01-26 10.15.7 upgrade", "00:00", " 10.15.7 upgrade"),
            ("2026-01-26 2h outage", "00:00", " 2h outage"),
            ("2026-01-26 1200 rows lost", "00:00", " 1200 rows lost"),
            ("2026-01-26 Triage", "00:00", " Triage"),
            ("2026-01-26 10:30 West coast", "10:30", " West coast"),
            ("2026-01-26 10:30 +1 for this", "10:30", " +1 for this"),
            (
                "2026-01-26 10:30:00 UTC - 11:00 call",
                "10:30",
                " - 11:00 call",
            ),
            ("2026-01-26 10.30 Standup", "10:30", " Standup"),
        ] {
            let time = Time::parse(&format!("2026-01-26 {time}")).unwrap();
            assert_eq!(
                leading_date(heading),
                Some((ParsedDate::At(time), title)),
                "{heading}"
            );
        }
    }

    #[test]
    fn a_number_is_the_date_that_it_spells_or_counts_or_none() {
        for (number, expected) in [
            ("20260321", Some("2026-03-21T00:00:00Z")),
            ("20260321.0", Some("2026-03-21T00:00:00Z")),
            ("202603211030", Some("2026-03-21T10:30:00Z")),
            ("20260321103005", Some("2026-03-21T10:30:05Z")),
            ("1774051200", Some("2026-03-21T00:00:00Z")),
            ("1774051200.25", Some("2026-03-21T00:00:00.250Z")),
            ("1774051200123", Some("2026-03-21T00:00:00.123Z")),
            ("1774051200000000", Some("2026-03-21T00:00:00Z")),
            ("1774051200000000000", Some("2026-03-21T00:00:00Z")),
            ("2026", None),
            ("202603", None),
            ("46102", None),
            ("21032026", None),
            ("20260230", None),
            ("2026032110", None),
            ("210320261030", None),
            ("0", None),
            ("-5", None),
        ] {
            for value in [serde_json::from_str(number).unwrap(), Value::from(number)] {
                let time = Time::from_json(&value).map(|time| time.to_string());
                assert_eq!(time.as_deref(), expected, "{value}");
            }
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

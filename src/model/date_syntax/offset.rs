//! The zone behind a time of day.

use super::plain_clock::PLAIN_ZONES;
use super::scanner::DateScanner;

/// More abbreviations, and their hours ahead of UTC. They count only in capitals, since some are
/// also words.
const CAPITAL_ZONES: [(&str, i64); 19] = [
    ("HST", -10),
    ("AKST", -9),
    ("AKDT", -8),
    ("BRT", -3),
    ("WET", 0),
    ("WEST", 1),
    ("MEZ", 1),
    ("MESZ", 2),
    ("EET", 2),
    ("SAST", 2),
    ("EEST", 3),
    ("MSK", 3),
    ("HKT", 8),
    ("SGT", 8),
    ("KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
    ("NZST", 12),
    ("NZDT", 13),
];
/// Abbreviations that name several offsets, by country or by season.
const AMBIGUOUS_ZONES: [&str; 10] = [
    "CST", "IST", "BST", "AST", "ADT", "GST", "ET", "CT", "MT", "PT",
];
/// How names such as `Europe/Berlin` start.
const ZONE_AREAS: [&str; 7] = [
    "Africa/",
    "America/",
    "Asia/",
    "Australia/",
    "Europe/",
    "Pacific/",
    "US/",
];

impl DateScanner<'_> {
    /// Reads `EST`, `+02:00`, `(UTC +5:30)` or `+0100 CET`, as minutes ahead of UTC.
    pub fn zone_minutes(&mut self) -> Option<i64> {
        self.skip(" ");
        let is_in_brackets = self.char_of("([").is_some();
        let named_hours = self.attempt(Self::named_zone_hours);
        let minutes = match self.attempt(|scanner| scanner.offset(named_hours.is_some())) {
            Some(minutes) => {
                self.attempt(Self::zone_name_behind_offset);
                minutes
            }
            None => named_hours? * 60,
        };
        if is_in_brackets {
            self.char_of(")]")?;
        }
        Some(minutes)
    }

    /// Takes the name of a zone whose offset the name does not tell.
    pub fn ambiguous_zone(&mut self) -> Option<()> {
        self.skip("([ ");
        if self.text_of(&ZONE_AREAS).is_some() {
            self.take_while(|next| next.is_ascii_alphabetic() || "/_".contains(next));
            return Some(());
        }
        AMBIGUOUS_ZONES.contains(&self.word()).then_some(())
    }

    fn named_zone_hours(&mut self) -> Option<i64> {
        let word = self.word();
        let plain = PLAIN_ZONES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        let (_, hours) = plain.or_else(|| CAPITAL_ZONES.iter().find(|(name, _)| *name == word))?;
        Some(*hours)
    }

    /// One digit is an offset only behind a name or at the end: `10:30 +1 for this` has none.
    fn offset(&mut self, follows_name: bool) -> Option<i64> {
        self.skip(" ");
        let length_before = self.rest.len();
        let minutes = if self.char_of("−").is_some() {
            // A typeset minus.
            let hours = self.short_number().filter(|hours| *hours <= 14)?;
            self.char_of(":");
            -i64::from(hours * 60 + self.attempt(Self::short_number).unwrap_or(0))
        } else {
            self.offset_minutes()?
        };
        let is_one_digit = length_before - self.rest.len() == 2;
        (!is_one_digit || follows_name || self.is_at_end_or_separator()).then_some(minutes)
    }

    /// Takes the name in `+0100 CET`, `+01:00[Europe/Paris]` or `+0100 (Central European Time)`.
    fn zone_name_behind_offset(&mut self) -> Option<()> {
        self.skip(" ");
        let is_in_brackets = self.char_of("([").is_some();
        let is_name = self.attempt(Self::named_zone_hours).is_some()
            || self.attempt(Self::ambiguous_zone).is_some();
        if !is_in_brackets {
            return is_name.then_some(());
        }
        let long_name = self.take_while(|next| next.is_alphabetic() || next == ' ');
        self.char_of(")]")?;
        (is_name || long_name.ends_with(" Time")).then_some(())
    }
}

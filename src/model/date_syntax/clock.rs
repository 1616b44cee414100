//! Times of day: `14:30`, `2:30 p.m.`, `14h30`, `14.30 Uhr`, `T143000Z` and `午後2時30分`.

use super::scanner::DateScanner;
use super::written::TimeOfDay;

/// The halves of the day in Japanese, Chinese and Korean, each morning before its afternoon.
const LEADING_HALVES: [&str; 6] = ["午前", "午後", "上午", "下午", "오전", "오후"];

/// What a clock shows.
#[derive(Clone, Copy, Default)]
struct ClockFace {
    hour: u32,
    minute: u32,
    second: Option<u32>,
}

/// What stands between the day and the time. The looser the tie, the more a time must look like
/// one, since `2026-03-01 - 1:1 with the team` has none.
#[derive(Clone, Copy, PartialEq)]
enum LeadIn {
    /// A `T` or `_`.
    Joined,
    Space,
    /// A dash, a bracket or the like.
    Separator,
}

impl DateScanner<'_> {
    /// Reads a time and its zone. Of a span such as `10:00-11:30`, it returns the start.
    pub fn time_of_day(&mut self) -> Option<TimeOfDay> {
        let before = self.rest;
        let lead_in = self.lead_in();
        let is_in_brackets = before[..before.len() - self.rest.len()].contains(['(', '[']);
        let leading_half = self
            .text_of(&LEADING_HALVES)
            .map(|index| [0, 12][index % 2]);
        self.skip(" ");
        let face = self.clock_face(lead_in)?;
        let mut millis = 0;
        if face.second.is_some()
            && let Some(fraction) = self.attempt(Self::fraction_of_second)
        {
            millis = fraction;
        }
        let mut half = leading_half.or_else(|| self.attempt(Self::half_of_day));
        if lead_in != LeadIn::Joined
            && let Some(half_at_end) = self.attempt(|scanner| scanner.end_of_span(face))
        {
            half = half.or(half_at_end);
        }
        self.attempt(Self::unit);
        let offset_minutes = self.attempt(Self::zone_minutes);
        if is_in_brackets {
            self.char_of(")]");
        }
        let time = TimeOfDay::new(face.seconds_into_day(half)? * 1000 + millis, offset_minutes);
        self.is_at_end_of_token().then_some(time)
    }

    /// Returns whether something shaped like `25:70` comes next.
    pub fn is_at_impossible_time(&mut self) -> bool {
        self.lead_in();
        self.short_number().is_some() && self.char_of(":").is_some() && self.two_digits().is_some()
    }

    fn lead_in(&mut self) -> LeadIn {
        if self.char_of("Tt_").is_some() {
            return LeadIn::Joined;
        }
        // The day may have stood in brackets, or been emphasised.
        self.skip("])*, ");
        let has_separator = self.char_of("-–—|·@([").is_some();
        self.skip("Tt_ ");
        let _ = self.word_of(&["at", "um"]).or_else(|| self.text_of(&["à"]));
        self.skip(" ");
        if has_separator {
            LeadIn::Separator
        } else {
            LeadIn::Space
        }
    }

    fn clock_face(&mut self, lead_in: LeadIn) -> Option<ClockFace> {
        self.attempt(|scanner| scanner.with_colons(lead_in))
            .or_else(|| self.attempt(Self::with_units))
            .or_else(|| self.attempt(|scanner| scanner.with_dots_or_dashes(lead_in)))
            .or_else(|| self.attempt(|scanner| scanner.in_digits_alone(lead_in)))
            .or_else(|| self.attempt(Self::whole_hour))
    }

    /// Reads `14:30` or `14:30:05`.
    fn with_colons(&mut self, lead_in: LeadIn) -> Option<ClockFace> {
        let hour = self.short_number()?;
        self.char_of(":：")?;
        let minute = self.number()?;
        let second = self.attempt(|scanner| {
            scanner.char_of(":：")?;
            scanner.short_number()
        });
        let is_surely_a_time = lead_in == LeadIn::Joined
            || second.is_some()
            || (lead_in == LeadIn::Space && self.is_at_end_of_time());
        let is_minute = minute.digits == 2 || (minute.digits == 1 && is_surely_a_time);
        is_minute.then_some(ClockFace {
            hour,
            minute: minute.value,
            second,
        })
    }

    /// Reads `14h30`, `14h`, `14時30分` or `14点30分05秒`.
    fn with_units(&mut self) -> Option<ClockFace> {
        let hour = self.short_number()?;
        if self.char_of("hH").is_some() {
            // An hour alone may be a duration, as in `2h outage`.
            let minute = self
                .attempt(Self::two_digits)
                .or_else(|| self.is_at_end_of_time().then_some(0))?;
            return Some(ClockFace {
                hour,
                minute,
                second: None,
            });
        }
        self.char_of("時时点시")?;
        let minute = self
            .attempt(|scanner| scanner.count_of("分분"))
            .unwrap_or(0);
        let second = self.attempt(|scanner| scanner.count_of("秒초"));
        Some(ClockFace {
            hour,
            minute,
            second,
        })
    }

    fn count_of(&mut self, units: &str) -> Option<u32> {
        self.skip(" ");
        let count = self.short_number()?;
        self.char_of(units)?;
        Some(count)
    }

    /// Reads `14.30` or `14-30-05`, but not the version in `1.25 is out`.
    fn with_dots_or_dashes(&mut self, lead_in: LeadIn) -> Option<ClockFace> {
        let hour = self.number().filter(|hour| hour.digits <= 2)?;
        let mark = self.char_of(".-")?.to_string();
        let minute = self.two_digits()?;
        let mut second = None;
        if self
            .rest
            .strip_prefix(&mark)
            .is_some_and(|rest| rest.starts_with(char::is_numeric))
        {
            self.char_of(&mark);
            second = Some(self.two_digits()?);
        }
        let is_like_a_time = hour.digits == 2 && lead_in != LeadIn::Separator;
        (is_like_a_time || self.is_at_end_of_time()).then_some(ClockFace {
            hour: hour.value,
            minute,
            second,
        })
    }

    /// Reads `1430` or `143005`.
    fn in_digits_alone(&mut self, lead_in: LeadIn) -> Option<ClockFace> {
        let number = self.number()?;
        let (hour_and_minute, second) = match number.digits {
            4 => (number.value, None),
            6 => (number.value / 100, Some(number.value % 100)),
            _ => return None,
        };
        let is_time =
            lead_in == LeadIn::Joined || (lead_in == LeadIn::Space && self.is_at_end_of_time());
        is_time.then_some(ClockFace {
            hour: hour_and_minute / 100,
            minute: hour_and_minute % 100,
            second,
        })
    }

    /// Reads `noon`, or the hour of `2pm` or `14 Uhr`.
    fn whole_hour(&mut self) -> Option<ClockFace> {
        let mut face = ClockFace::default();
        if self.word_of(&["noon"]).is_some() {
            face.hour = 12;
            return Some(face);
        }
        face.hour = self.short_number()?;
        let mut ahead = *self;
        ahead.skip(" ");
        let is_hour =
            ahead.attempt(Self::half_of_day).is_some() || ahead.word_of(&["uhr"]).is_some();
        is_hour.then_some(face)
    }

    fn two_digits(&mut self) -> Option<u32> {
        let number = self.number()?;
        (number.digits == 2).then_some(number.value)
    }

    fn fraction_of_second(&mut self) -> Option<i64> {
        self.char_of(".,")?;
        self.digits_as_millis()
    }

    /// Reads `pm` or `p.m.`, as the hour at which that half of the day starts.
    fn half_of_day(&mut self) -> Option<u32> {
        self.skip(" ");
        if let Some(index) = self.word_of(&["am", "pm"]) {
            return Some([0, 12][index]);
        }
        let index = self.word_of(&["a", "p"])?;
        self.char_of(".")?;
        self.skip(" ");
        self.word_of(&["m"])?;
        self.char_of(".");
        Some([0, 12][index])
    }

    fn unit(&mut self) -> Option<usize> {
        self.skip(" ");
        self.word_of(&["h", "hrs", "uhr"])
    }

    /// Takes the `-3:30 pm` of `2:00-3:30 pm`, and returns the half of the day that it implies for
    /// the start. In `10:00-05:00` and `10:00 -11:00`, the same shape is a zone.
    fn end_of_span(&mut self, start: ClockFace) -> Option<Option<u32>> {
        let has_space_before = !self.take_while(char::is_whitespace).is_empty();
        let dash = self.char_of("-–—~")?;
        let has_space_behind = !self.take_while(char::is_whitespace).is_empty();
        let end = self.with_colons(LeadIn::Separator)?;
        let half = self.attempt(Self::half_of_day);
        let is_later = (end.hour, end.minute) > (start.hour, start.minute);
        let may_be_zone = dash == '-' && !has_space_behind && half.is_none();
        if may_be_zone && (has_space_before || !is_later || start.second.is_some()) {
            return None;
        }
        Some(half.filter(|_| start.hour % 12 <= end.hour % 12))
    }

    /// Returns whether no word of a title comes next.
    fn is_at_end_of_time(&self) -> bool {
        let mut ahead = *self;
        self.is_at_end_or_separator()
            || ahead.char_of(")]*").is_some()
            || ahead.attempt(Self::half_of_day).is_some()
            || ahead.attempt(Self::unit).is_some()
            || ahead.attempt(Self::zone_minutes).is_some()
    }
}

impl ClockFace {
    /// `half` is the hour at which the named half of the day starts. Returns `None` for `25:70`.
    fn seconds_into_day(self, half: Option<u32>) -> Option<i64> {
        let hour = match half {
            Some(first_hour) if self.hour <= 12 => first_hour + self.hour % 12,
            _ => self.hour,
        };
        let second = self.second.unwrap_or(0);
        let seconds = hour * 3600 + self.minute * 60 + second;
        (self.minute < 60 && second <= 60 && seconds <= 24 * 3600).then_some(seconds.into())
    }
}

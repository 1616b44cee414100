//! The parts of a date, as a text gives them.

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
pub struct TimeOfDay {
    pub millis: i64,
    pub clock: WrittenClock,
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

impl WrittenDate {
    pub(super) fn new(day: WrittenDay, time: TimeOfDay) -> Self {
        Self {
            day,
            millis_into_day: time.millis,
            clock: time.clock,
        }
    }
}

impl TimeOfDay {
    /// `local_millis` count from midnight, on a clock that is `offset_minutes` ahead of UTC.
    pub fn new(local_millis: i64, offset_minutes: Option<i64>) -> Self {
        Self {
            millis: local_millis - offset_minutes.unwrap_or(0) * 60_000,
            clock: offset_minutes.map_or(WrittenClock::WithoutZone, |_| WrittenClock::WithZone),
        }
    }
}

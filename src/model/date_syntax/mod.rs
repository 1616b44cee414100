//! Reads dates as people type them. One that could mean two days is never guessed.

mod clock;
mod day;
mod digits;
mod offset;
mod plain_clock;
mod scan;
mod scanner;
mod written;

pub use day::MONTHS;
pub use digits::{DigitDate, read_digits};
pub use scan::{has_unread_clock, scan_date, scan_plain_date};
pub use written::{WrittenClock, WrittenDate, WrittenDay};

//! Turns the JSON that a model sent into the struct that a tool takes.

mod coerce;
mod limits;
mod parse;

pub use coerce::coerce;
pub use limits::{check_value_count, too_deep_error};
pub use parse::{parse, parse_run_id};

//! The flags that `search` and `list` share.

use super::globals::Globals;
use super::input::{one_of, relative_to_root};
use crate::catalog::Filter;
use crate::model::{Error, Kind, Result, Time, TimeSpan, Zone};

/// What `search` and `list` can be narrowed by.
#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only these kinds, as in memory,goal
    #[arg(
        short,
        long = "kind",
        value_name = "KIND",
        value_delimiter = ',',
        ignore_case = true
    )]
    #[arg(value_parser = one_of(Kind::ALL, Kind::name))]
    kinds: Vec<Kind>,
    /// Only entries with all of these tags
    #[arg(short, long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Only entries about this file or folder; may be repeated
    #[arg(short, long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// From a day such as 2030-01-31, today or monday, or an age such as 12h, 7d or 2w
    #[arg(long, value_name = "WHEN", value_parser = parse_since)]
    since: Option<Time>,
    /// Up to and including a day or an age
    #[arg(long, value_name = "WHEN", value_parser = parse_until)]
    until: Option<Time>,
    /// Also what is superseded, retracted or expired
    #[arg(short, long)]
    all: bool,
}

impl FilterArgs {
    pub fn to_filter(&self, globals: &Globals) -> Result<Filter> {
        if let Some(since) = self.since
            && let Some(until) = self.until
            && since > until
        {
            return Err(Error::invalid("--since is later than --until. Swap them."));
        }
        Ok(Filter {
            kinds: self.kinds.clone(),
            tags: self.tags.clone(),
            paths: relative_to_root(globals, &self.files),
            since: self.since,
            until: self.until,
            zone: Zone::Local,
            include_inactive: self.all,
            include_sections: self.kinds.contains(&Kind::Section),
            ..Filter::default()
        })
    }
}

fn parse_since(text: &str) -> Result<Time, &'static str> {
    Ok(parse_when(text)?.first)
}

fn parse_until(text: &str) -> Result<Time, &'static str> {
    Ok(parse_when(text)?.last.min(Time::LATEST))
}

/// Parses an age, or else a day or time by the user's clock.
fn parse_when(text: &str) -> Result<TimeSpan, &'static str> {
    let span = match parse_age(text) {
        Some(time) => Some(TimeSpan::instant(time)),
        None => TimeSpan::parse_local(text),
    };
    span.ok_or(
        "expected a day such as 2030-01-31, today or monday, or an age such as 12h, 7d or 2w",
    )
}

/// Returns the time that lies `12h`, `7d` or `2w` back, but none before 1970. It also reads `now`.
fn parse_age(text: &str) -> Option<Time> {
    if text.eq_ignore_ascii_case("now") {
        return Some(Time::now());
    }
    for (unit, days_per_unit) in [('h', 1.0 / 24.0), ('d', 1.0), ('w', 7.0)] {
        if let Some(count) = text.strip_suffix(unit) {
            let count: u16 = count.parse().ok()?;
            let time = Time::now().days_earlier(f64::from(count) * days_per_unit);
            return Time::from_millis(time.millis().max(0));
        }
    }
    None
}

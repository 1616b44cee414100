//! Arguments as people type them.

use std::env;
use std::io::Read;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Globals;
use crate::anchors::Anchor;
use crate::model::{Error, Kind, Result, Time};
use crate::search::Query;
use crate::workspace::find_root;

/// Enough for several arguments of the largest size.
pub const MAX_INPUT_BYTES: u64 = 16 << 20;

pub fn stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::io::stdin()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut bytes);
    if read.map_err(|cause| Error::io("read", "stdin", &cause))? as u64 > MAX_INPUT_BYTES {
        return Err(Error::limit(
            "The arguments may have 16 MiB in all. Send less at a time.",
        ));
    }
    Ok(bytes)
}

/// The words as one text, or stdin for a lone `-`.
pub fn text(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return Ok(words.join(" "));
    }
    let text = String::from_utf8(stdin()?).map_err(|_| Error::invalid("stdin is not UTF-8."))?;
    Ok(text.trim_start_matches('\u{FEFF}').into())
}

/// Tools take paths from the project's root, but a shell completes them from the current folder.
pub fn from_root(globals: &Globals, files: &[String]) -> Vec<String> {
    let below_root = || {
        let root = find_root(None, globals.root.as_deref())
            .ok()?
            .canonicalize()
            .ok()?;
        env::current_dir()
            .ok()?
            .canonicalize()
            .ok()?
            .starts_with(&root)
            .then_some(root)
    };
    let Some(root) = below_root() else {
        return files.into();
    };
    let moved = |file: &str| {
        let Anchor { path, lines } = Anchor::parse(file);
        let place = std::fs::canonicalize(path).ok()?;
        let path = place
            .strip_prefix(&root)
            .ok()?
            .to_str()
            .filter(|it| !it.is_empty())?
            .into();
        Some(Anchor { path, lines }.to_string())
    };
    files
        .iter()
        .map(|file| moved(file).unwrap_or_else(|| file.clone()))
        .collect()
}

/// A parser that lets help and completions name every word.
pub fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = String> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|word| word.parse())
}

/// What `search` and `list` can be narrowed by.
#[derive(clap::Args)]
pub struct Filters {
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
    /// From a date such as 2030-01-31, or an age such as 12h, 7d or 2w
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| moment(text, Time::parse))]
    since: Option<Time>,
    /// Up to and including a date or an age
    #[arg(long, value_name = "WHEN", value_parser = |text: &str| moment(text, Time::parse_as_end))]
    until: Option<Time>,
    /// Also what is superseded, retracted or expired
    #[arg(short, long)]
    all: bool,
}

impl Filters {
    pub fn query(self, globals: &Globals) -> Result<Query> {
        let Self {
            kinds,
            tags,
            files,
            since,
            until,
            all: include_inactive,
        } = self;
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err(Error::invalid("--since is later than --until. Swap them."));
        }
        let files = from_root(globals, &files);
        Ok(Query {
            kinds,
            tags,
            files,
            since,
            until,
            include_inactive,
            ..Query::default()
        })
    }
}

fn moment(text: &str, read_date: fn(&str) -> Option<Time>) -> Result<Time, &'static str> {
    let age = [('h', 1.0 / 24.0), ('d', 1.0), ('w', 7.0)]
        .into_iter()
        .find_map(|(unit, days)| {
            Some(f64::from(text.strip_suffix(unit)?.parse::<u16>().ok()?) * days)
        });
    let time = age
        .and_then(|days| Time::from_millis(Time::now().days_earlier(days).millis().max(0)))
        .or_else(|| read_date(text));
    time.ok_or("expected a date such as 2030-01-31, or an age such as 12h, 7d or 2w")
}

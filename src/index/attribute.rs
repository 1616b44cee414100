//! The values, other than words, that entries are looked up by.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, params};

use super::error::IndexResult;
use crate::format::links::{link_names, links_in};
use crate::model::field::{COMMANDS, ERRORS, FILES, GOAL, HYPOTHESIS};
use crate::model::{Anchor, Entry, Glob, Id, Kind};
use crate::triggers::{CommandTrigger, Cues, ErrorTrigger, Guard, required_literals};

/// A guard is filed by the program of each command, by each file that it keeps from changing, and
/// by the literal text that each of its patterns needs.
pub(super) const GUARD_COMMAND: &str = "guard-command";
pub(super) const GUARD_FILE: &str = "guard-file";
pub(super) const GUARD_ADDS: &str = "guard-adds";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    name: &'static str,
    value: String,
}

impl Attribute {
    pub(super) fn new(name: &'static str, value: impl ToString) -> Self {
        Self {
            name,
            value: value.to_string(),
        }
    }

    /// Letter case and a leading `#` do not count. Returns `None` for a blank tag.
    pub fn tag(tag: &str) -> Option<Self> {
        let key = tag.trim().trim_start_matches('#').to_lowercase();
        (!key.is_empty()).then(|| Self::new("tag", key))
    }

    /// `key` is a memory's [`Entry::topic_key`].
    pub fn topic(key: &str) -> Self {
        Self::new("topic", key)
    }

    pub fn applies_always() -> Self {
        Self::new("always", "")
    }

    pub fn replaces(id: Id) -> Self {
        Self::new("replaces", id)
    }

    /// Every memory that was moved out of the project has it.
    pub fn moved() -> Self {
        Self::new("moved", "")
    }

    /// Every entry with a link has it.
    pub fn has_links() -> Self {
        Self::new("links", "")
    }

    /// An entry has it if one of its links may mean this id, name or topic.
    pub fn links_to(key: &str) -> Self {
        Self::new("link", key)
    }

    /// `key` is one of an entry's [`link_names`].
    pub fn named(key: &str) -> Self {
        Self::new("name", key)
    }

    /// Every guard has it.
    pub fn guard() -> Self {
        Self::new("guard", "")
    }

    pub fn goal(id: Id) -> Self {
        Self::new("goal", id)
    }

    pub fn hypothesis(id: Id) -> Self {
        Self::new("hypothesis", id)
    }

    /// An entry has it if it is anchored to exactly this path.
    pub fn anchored_at(path: &Path) -> Self {
        Self::new("at", plain_path(path))
    }

    /// An entry has it if it is anchored to something within this folder.
    pub fn anchored_below(folder: &Path) -> Self {
        Self::new("below", plain_path(folder))
    }

    /// Some values must be tried one by one, as a glob must. Each is filed under a `head` that all
    /// its matches lead to, so that few are tried.
    fn under_head(name: &'static str, head: &str, pattern: &str) -> Self {
        Self::new(name, format!("{head}\t{pattern}"))
    }

    /// Returns what follows the head.
    fn pattern(&self) -> &str {
        self.value
            .split_once('\t')
            .map_or("", |(_, pattern)| pattern)
    }

    fn of_guard(guard: &Guard) -> Vec<Self> {
        let mut all = vec![Self::guard()];
        for trigger in guard
            .commands
            .iter()
            .filter_map(|text| CommandTrigger::parse(text).ok())
        {
            all.push(Self::new(GUARD_COMMAND, trigger.program));
        }
        for file in guard.frozen_files() {
            all.push(Self::new(GUARD_FILE, &file.path));
        }
        for literal in guard
            .adds
            .iter()
            .flat_map(|pattern| required_literals(pattern))
        {
            all.push(Self::new(GUARD_ADDS, literal));
        }
        all
    }

    fn all_of(entry: &Entry) -> Vec<Self> {
        let mut all = Guard::of(entry)
            .as_ref()
            .map(Self::of_guard)
            .unwrap_or_default();
        for tag in entry.filter_tags() {
            all.extend(Self::tag(&tag));
        }
        for file in entry.get(FILES).unwrap_or_default() {
            let anchor = Anchor::parse(&file);
            let path = Path::new(&anchor.path);
            all.push(Self::anchored_at(path));
            all.extend(
                path.ancestors()
                    .skip(1)
                    .take(MAX_FOLDERS)
                    .map(Self::anchored_below),
            );
            if let Some(glob) = anchor.glob() {
                all.push(Self::under_head("glob", glob.folder(), glob.as_str()));
            }
        }
        for text in entry.get(COMMANDS).unwrap_or_default() {
            if let Ok(trigger) = CommandTrigger::parse(&text) {
                all.push(Self::under_head("command", &trigger.program, &text));
            }
        }
        for text in entry.get(ERRORS).unwrap_or_default() {
            if let Ok(trigger) = ErrorTrigger::parse(&text) {
                all.push(Self::under_head("error", trigger.head(), &text));
            }
        }
        all.extend(link_names(entry).iter().map(|name| Self::named(name)));
        for link in links_in(&entry.text) {
            all.push(Self::has_links());
            all.extend(link.id.map(|id| Self::links_to(&id.to_string())));
            all.extend(link.keys.iter().map(|key| Self::links_to(key)));
        }
        if let Some(goal) = entry.get(GOAL) {
            all.push(Self::goal(goal));
        }
        if let Some(hypothesis) = entry.get(HYPOTHESIS) {
            all.push(Self::hypothesis(hypothesis));
        }
        if entry.applies_always() {
            all.push(Self::applies_always());
        }
        if entry.kind == Kind::Memory {
            if let Some(key) = entry.topic_key() {
                all.push(Self::topic(&key));
            }
            all.extend(entry.replaced_ids().into_iter().map(Self::replaces));
            if let Some(former_id) = entry.moved_from() {
                all.extend([Self::moved(), Self::replaces(former_id)]);
            }
        }
        all
    }
}

/// How many of the folders above an anchor it is found by. Each costs a row with its whole path.
const MAX_FOLDERS: usize = 64;

/// Spells a path without repeated slashes or `.` steps.
fn plain_path(path: &Path) -> String {
    path.components()
        .collect::<PathBuf>()
        .to_string_lossy()
        .into_owned()
}

pub(super) fn insert(db: &Connection, key: i64, entry: &Entry) -> IndexResult<()> {
    for Attribute { name, value } in Attribute::all_of(entry) {
        db.prepare_cached("INSERT OR IGNORE INTO attribute VALUES (?, ?, ?)")?
            .execute(params![name, value, key])?;
    }
    Ok(())
}

/// Returns the keys of the entries that have an attribute, in order.
pub(super) fn keys_with(db: &Connection, attribute: &Attribute) -> IndexResult<Vec<i64>> {
    let mut select =
        db.prepare_cached("SELECT entry FROM attribute WHERE name = ? AND value = ?")?;
    let keys = select.query_map(params![attribute.name, attribute.value], |row| row.get(0))?;
    Ok(keys.collect::<Result<_, _>>()?)
}

pub(super) fn values_of(db: &Connection, name: &str) -> IndexResult<Vec<String>> {
    let mut select = db.prepare_cached("SELECT DISTINCT value FROM attribute WHERE name = ?")?;
    Ok(select
        .query_map([name], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

/// Returns each anchored path, with the sum of its entries' keys.
pub(super) fn anchored_paths(db: &Connection) -> IndexResult<Vec<(String, u64)>> {
    let mut select = db.prepare_cached(
        "SELECT value, sum(entry) FROM attribute WHERE name = 'at' GROUP BY value",
    )?;
    let rows = select.query_map([], |row| {
        Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()))
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// Returns the last `limit` of the keys in `range` that have an attribute.
pub(super) fn last_keys_with(
    db: &Connection,
    attribute: &Attribute,
    range: Range<i64>,
    limit: u32,
) -> IndexResult<Vec<i64>> {
    let mut select = db.prepare_cached(
        "SELECT entry FROM attribute WHERE name = ? AND value = ? AND entry >= ? AND entry < ?
         ORDER BY entry DESC LIMIT ?",
    )?;
    let values = params![
        attribute.name,
        attribute.value,
        range.start,
        range.end,
        limit
    ];
    Ok(select
        .query_map(values, |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

/// Returns the triggers that fire at `cues`.
pub(super) fn triggers_matching(db: &Connection, cues: &Cues) -> IndexResult<Vec<Attribute>> {
    let mut fired = Vec::new();
    let paths = cues.paths();
    if !paths.is_empty() {
        let at_or_above: BTreeSet<&Path> = paths
            .iter()
            .flat_map(|path| Path::new(path).ancestors())
            .collect();
        fired.extend(at_or_above.into_iter().map(Attribute::anchored_at));
        fired.extend(globs_matching(db, &paths)?);
        let former = cues.moves.iter().map(|moved| Path::new(&moved.stored.path));
        fired.extend(former.map(Attribute::anchored_at));
    }
    let programs = cues
        .commands
        .iter()
        .map(|command| command.program.as_str())
        .collect();
    for command in under_heads(db, "command", &programs)? {
        if cues.match_command(command.pattern()).is_some() {
            fired.push(command);
        }
    }
    if let Some(output) = &cues.output {
        for error in under_heads(db, "error", &output.heads())? {
            if cues.match_error(error.pattern()).is_some() {
                fired.push(error);
            }
        }
    }
    Ok(fired)
}

/// Returns the globs in the index that match one of `paths`.
pub(super) fn globs_matching(db: &Connection, paths: &[String]) -> IndexResult<Vec<Attribute>> {
    let folders = paths.iter().flat_map(|path| Path::new(path).ancestors());
    let heads = folders.filter_map(Path::to_str).collect();
    let mut globs = under_heads(db, "glob", &heads)?;
    globs.retain(|attribute| {
        Glob::new(attribute.pattern())
            .is_some_and(|glob| paths.iter().any(|path| glob.matches(path)))
    });
    Ok(globs)
}

/// Returns the anchored paths in the index that `glob` matches.
pub(super) fn anchors_matching(db: &Connection, glob: &Glob) -> IndexResult<Vec<Attribute>> {
    let mut select = db.prepare_cached(
        "SELECT DISTINCT value FROM attribute
         WHERE name = 'at' AND value >= ?1 AND value < ?1 || char(1114111)",
    )?;
    let mut anchors = Vec::new();
    for path in select.query_map([glob.folder()], |row| row.get::<_, String>(0))? {
        let path = path?;
        if glob.matches(&path) {
            anchors.push(Attribute::new("at", path));
        }
    }
    Ok(anchors)
}

/// Returns each value that is filed under one of `heads`. It leaps through both sorted lists, so
/// its cost follows the shorter one.
fn under_heads(
    db: &Connection,
    name: &'static str,
    heads: &BTreeSet<&str>,
) -> IndexResult<Vec<Attribute>> {
    let mut select = db.prepare_cached(
        "SELECT value FROM attribute WHERE name = ? AND value > ? ORDER BY value LIMIT 1",
    )?;
    let mut found = Vec::new();
    let mut after = String::new();
    while let Some(value) = select
        .query_row([name, &after], |row| row.get::<_, String>(0))
        .optional()?
    {
        let head = value.split('\t').next().unwrap_or_default();
        if heads.contains(head) {
            found.push(Attribute::new(name, &value));
            after = value;
            continue;
        }
        let later = (Bound::Excluded(head), Bound::Unbounded);
        let Some(next_head) = heads.range::<str, _>(later).next() else {
            break;
        };
        after = value.max((*next_head).to_owned());
    }
    Ok(found)
}

/// Returns the keys of the memories that replace another, or share their topic with another.
pub(super) fn linked_keys(db: &Connection) -> IndexResult<Vec<i64>> {
    let mut select = db.prepare_cached(
        "SELECT entry FROM attribute WHERE name = 'replaces'
         UNION
         SELECT entry FROM attribute WHERE name = 'topic' AND value IN (
             SELECT value FROM attribute WHERE name = 'topic' GROUP BY value HAVING count(*) > 1)",
    )?;
    Ok(select
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

/// Returns each id that a memory replaces. One that names itself replaces nothing by that.
pub(super) fn replaced_ids(db: &Connection) -> IndexResult<Vec<Id>> {
    let mut select = db.prepare_cached(
        "SELECT CAST(value AS INTEGER) AS replaced FROM attribute
         JOIN entry ON entry.key = attribute.entry
         WHERE name = 'replaces' AND replaced != entry.id",
    )?;
    let mut ids = Vec::new();
    for number in select.query_map([], |row| row.get::<_, i64>(0))? {
        ids.extend(Id::from_number(number?.cast_unsigned()));
    }
    Ok(ids)
}

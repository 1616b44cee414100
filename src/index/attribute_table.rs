//! The `attribute` table, and finding entries through it.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};

use super::attribute::Attribute;
use super::error::IndexResult;
use crate::model::{Entry, Glob, Id};
use crate::triggers::Cues;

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

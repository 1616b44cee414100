//! The commits that changed one file.

use serde::Serialize;

use super::Git;
use super::log::FileChange;
use crate::model::Time;

#[derive(Clone, Debug, Serialize)]
pub struct Commit {
    pub id: String,
    pub author: String,
    pub time: Time,
    pub subject: String,
    #[serde(skip)]
    is_root: bool,
}

impl Commit {
    /// Reads the id, parents, author, time and subject, with the byte 1 between them.
    fn parse(header: &str) -> Option<Self> {
        let columns: Vec<&str> = header.splitn(5, '\x01').collect();
        let [id, parents, author, seconds, subject] = columns[..] else {
            return None;
        };
        Some(Self {
            id: id.into(),
            author: author.into(),
            time: Time::from_millis(seconds.parse::<i64>().ok()?.checked_mul(1000)?)?,
            subject: subject.into(),
            is_root: parents.is_empty(),
        })
    }
}

impl Git<'_> {
    /// Returns the newest commits that changed a file, across renames, newest first and without
    /// merges. Returns `None` if git does not answer.
    pub fn changes_of(&self, path: &str, max_count: usize) -> Option<Vec<(Commit, FileChange)>> {
        let log = self.bounded_text(&[
            "log",
            &format!("--max-count={max_count}"),
            "--follow",
            "--root",
            "--raw",
            "--no-abbrev",
            "--no-merges",
            "--relative",
            "-z",
            "--encoding=UTF-8",
            "--format=%H%x01%P%x01%an%x01%at%x01%s",
            "--no-color",
            // Each of these would run a command that the repository names.
            "--no-show-signature",
            "--no-textconv",
            "--no-ext-diff",
            "HEAD",
            "--",
            path,
        ])?;
        let mut changes = parse_log(&log);
        // Where a shallow clone ends, one commit seems to have added everything.
        if changes.iter().any(|(commit, _)| commit.is_root) && self.is_shallow()? {
            changes.retain(|(commit, _)| !commit.is_root);
        }
        Some(changes)
    }
}

/// Reads a header for each commit, and then `:MODE MODE OLD NEW STATUS` and one or two paths.
fn parse_log(log: &str) -> Vec<(Commit, FileChange)> {
    let mut changes = Vec::new();
    let mut commit = None;
    let mut records = log.split('\0');
    while let Some(record) = records.next() {
        let Some(raw) = record.trim_start().strip_prefix(':') else {
            commit = Commit::parse(record);
            continue;
        };
        let columns: Vec<&str> = raw.split(' ').collect();
        let [_old_mode, _new_mode, old, new, status] = columns[..] else {
            break;
        };
        let has_two_paths = status.starts_with(['R', 'C']);
        let Some(path) = records.nth(has_two_paths.into()) else {
            break;
        };
        // A file that merely resembles another has no part in that one's past.
        let is_copy = status.starts_with('C');
        let change = FileChange {
            path: path.into(),
            old: if is_copy {
                "0".repeat(old.len())
            } else {
                old.into()
            },
            new: new.into(),
        };
        changes.extend(commit.take().map(|commit| (commit, change)));
        if is_copy {
            break;
        }
    }
    changes
}

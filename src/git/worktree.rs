//! What is being changed in the working tree.

use std::collections::BTreeSet;

use super::Git;

/// How the working tree differs from `HEAD`, staged or not.
#[derive(Default)]
pub struct Uncommitted {
    /// Tracked or not, unless git ignores them.
    pub added: Vec<String>,
    pub modified: Vec<String>,
    pub deleted: BTreeSet<String>,
}

impl Git<'_> {
    /// Returns the tracked files that differ from `HEAD`, staged or not, but for those in `except`.
    pub fn modified(&self, except: &str) -> Option<Vec<String>> {
        let records = self.status(except, "--untracked-files=no")?;
        Some(records.into_iter().map(|(_, path)| path).collect())
    }

    /// Returns all changes but for those in `except`. A rename shows as two.
    pub fn uncommitted(&self, except: &str) -> Option<Uncommitted> {
        let mut changes = Uncommitted::default();
        for (letters, path) in self.status(except, "--untracked-files=all")? {
            if letters.contains('D') {
                changes.deleted.insert(path);
            } else if letters.contains(['A', '?']) {
                changes.added.push(path);
            } else {
                changes.modified.push(path);
            }
        }
        Some(changes)
    }

    /// Returns the two letters of each changed file's status, and its path.
    fn status(&self, except: &str, untracked: &str) -> Option<Vec<(String, String)>> {
        let from_top = self.folder.strip_prefix(self.checkout()?).ok()?;
        let depth = from_top.iter().count();
        let options = self.options_disabling_filters()?;
        let exclusion = format!(":(exclude){except}");

        let mut args: Vec<&str> = options.iter().map(String::as_str).collect();
        args.extend([
            "--no-literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            untracked,
            "--ignore-submodules=all",
            "--",
            ".",
            &exclusion,
        ]);
        let listed = self.bounded_text(&args)?;
        let parse =
            |record: &str| Some((record.get(..2)?.into(), status_path(record, depth)?.into()));
        Some(listed.split('\0').filter_map(parse).collect())
    }

    /// Returns options that empty each filter by name, or `None` if one cannot be named.
    ///
    /// To compare a file, git pipes it through its filter, which is a command. No flag stops that.
    fn options_disabling_filters(&self) -> Option<Vec<String>> {
        let keys = self.bounded_text(&["config", "--list", "--name-only", "-z"])?;
        let mut options = Vec::new();
        for key in keys.split('\0').filter(|key| key.starts_with("filter.")) {
            if key.contains(['=', char::REPLACEMENT_CHARACTER]) {
                return None;
            }
            options.push("-c".into());
            options.push(format!("{key}="));
        }
        Some(options)
    }
}

/// Returns the path in a record `XY PATH` of `git status`, without its first `depth` folders. Git
/// gives it from the top of the checkout.
fn status_path(record: &str, depth: usize) -> Option<&str> {
    let from_top = record.get("XY ".len()..)?;
    from_top.splitn(depth + 1, '/').last()
}

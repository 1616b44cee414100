//! What was committed, and by whom.

use super::Git;

/// How far back to look for commits by others.
const MAX_COMMITS_SEARCHED: usize = 500;
/// The first of these that exists is the default branch.
const DEFAULT_BRANCHES: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/remotes/origin/trunk",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
];

pub struct Person {
    pub name: String,
    email: String,
}

impl Person {
    /// Returns whether the email or the name is the same. One may differ: a host that squashes a
    /// pull request puts in its own address.
    fn is_same_as(&self, other: &Self) -> bool {
        let same = |one: &str, other: &str| !one.is_empty() && one.eq_ignore_ascii_case(other);
        same(&self.email, &other.email) || same(&self.name, &other.name)
    }

    /// Reads `name <email>`, and ignores what follows.
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('<')?;
        let (email, _) = rest.split_once('>')?;
        Some(Self {
            name: name.trim().into(),
            email: email.into(),
        })
    }
}

pub struct LoggedCommit {
    pub author: Person,
    pub files: Vec<FileChange>,
    id: String,
    is_root: bool,
}

impl LoggedCommit {
    /// Reads `commit ID PARENT`, then the byte 1, then the author. A root commit has no parent.
    fn parse(record: &str) -> Option<Self> {
        let (header, author) = record.split_once('\x01')?;
        let mut ids = header.split_whitespace().skip(1);
        let id = ids.next()?;
        let parent = ids.next();
        Some(Self {
            author: Person::parse(author)?,
            files: Vec::new(),
            id: id.into(),
            is_root: parent.is_none(),
        })
    }
}

/// A file that was added or changed, with its object before and after.
pub struct FileChange {
    pub path: String,
    /// All zeros, which name no object, for a new file.
    pub old: String,
    pub new: String,
}

impl Git<'_> {
    /// Returns the newest commits by others that changed `folder`, newest first, without merges.
    ///
    /// `git log -- folder` would compare each commit's trees twice, the user's own too, and with
    /// thousands of files in a folder each comparison takes milliseconds.
    pub fn commits_by_others(
        &self,
        folder: &str,
        days: u32,
        max_count: usize,
    ) -> Option<Vec<LoggedCommit>> {
        let mut commits = self.recent_commits(days)?;
        if !commits.is_empty()
            && let Some(user) = self.user()
        {
            commits.retain(|commit| !user.is_same_as(&commit.author));
        }
        // Where a shallow clone ends, one commit seems to have added everything.
        if commits.iter().any(|commit| commit.is_root) && self.is_shallow()? {
            commits.retain(|commit| !commit.is_root);
        }
        let mut commits = self.commits_changing(folder, commits)?;
        commits.truncate(max_count);
        let diff = self.raw_diff(folder, &commits)?;
        add_changes(&mut commits, &diff);
        Some(commits)
    }

    /// Lists the commits of the last `days`, without merges, and without their files.
    fn recent_commits(&self, days: u32) -> Option<Vec<LoggedCommit>> {
        let listed = self.bounded_text(&[
            "rev-list",
            &format!("--since={days}.days.ago"),
            &format!("--max-count={MAX_COMMITS_SEARCHED}"),
            "--no-merges",
            "--parents",
            "--encoding=UTF-8",
            "--format=%x01%an <%ae>%x00",
            "HEAD",
            "--",
        ])?;
        Some(listed.split('\0').filter_map(LoggedCommit::parse).collect())
    }

    /// Returns who a commit made here would name as its author.
    fn user(&self) -> Option<Person> {
        Person::parse(&self.bounded_text(&["var", "GIT_AUTHOR_IDENT"])?)
    }

    fn is_shallow(&self) -> Option<bool> {
        let answer = self.bounded_text(&["rev-parse", "--is-shallow-repository"])?;
        Some(answer != "false\n")
    }

    /// Keeps the commits whose tree for `folder` is not their parent's.
    fn commits_changing(
        &self,
        folder: &str,
        commits: Vec<LoggedCommit>,
    ) -> Option<Vec<LoggedCommit>> {
        let mut names = Vec::new();
        for commit in &commits {
            names.push(format!("{}:./{folder}", commit.id));
            names.push(format!("{}^:./{folder}", commit.id));
        }
        let trees = self.object_ids(&names)?;
        let mut changing = Vec::new();
        for (commit, [tree, parent_tree]) in commits.into_iter().zip(trees.as_chunks().0) {
            if tree != parent_tree {
                changing.push(commit);
            }
        }
        Some(changing)
    }

    /// Returns what these commits changed below `folder`, in the form that [`add_changes`] reads.
    fn raw_diff(&self, folder: &str, commits: &[LoggedCommit]) -> Option<String> {
        let args = [
            "diff-tree",
            "--stdin",
            "-r",
            "--root",
            "-M100%",
            "--raw",
            "-z",
            "--relative",
            // A text conversion or an external diff is a command that the repository names.
            "--no-textconv",
            "--no-ext-diff",
            "--",
            folder,
        ];
        let ids = commits.iter().map(|commit| format!("{}\n", commit.id));
        let diff = self.bounded_batch(&args, ids.collect())?;
        Some(String::from_utf8_lossy(&diff).into_owned())
    }

    /// Returns the ids of the newest commits that changed one file, newest first.
    pub fn commits_of(&self, path: &str, max_count: usize) -> Vec<String> {
        let limit = format!("--max-count={max_count}");
        let listed = self.bounded_text(&["rev-list", &limit, "HEAD", "--", path]);
        listed
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    }

    /// Returns a file's object in `HEAD` and on the default branch, unless they are the same, or
    /// there is no such branch. The second is `None` where that branch lacks the file.
    pub fn departure_from_default(&self, path: &str) -> Option<(String, Option<String>)> {
        let mut names = Vec::new();
        for revision in ["HEAD"].into_iter().chain(DEFAULT_BRANCHES) {
            names.push(revision.to_owned());
            names.push(format!("{revision}:./{path}"));
        }
        let objects = self.object_ids(&names)?;
        let mut revisions = objects.as_chunks().0.iter();
        let [_, in_head] = revisions.next()?;
        let [_, on_default] = revisions.find(|[commit, _]| commit.is_some())?;
        if in_head == on_default {
            return None;
        }
        Some((in_head.clone()?, on_default.clone()))
    }
}

/// Fills in each commit's files from the output of `diff-tree --stdin --raw -z`.
///
/// That is a commit's id, and then for each change `:MODE MODE OLD NEW STATUS` and a path.
fn add_changes(commits: &mut [LoggedCommit], diff: &str) {
    let mut commit_index = None;
    let mut records = diff.split('\0');
    while let Some(record) = records.next() {
        let columns: Vec<_> = record.split(' ').collect();
        let [_old_mode, _new_mode, old, new, status] = columns[..] else {
            commit_index = commits.iter().position(|commit| commit.id == record);
            continue;
        };
        let Some(path) = records.next() else { break };
        if status.starts_with('R') {
            // A rename has a second path, and changes no content.
            records.next();
        } else if matches!(status, "A" | "M")
            && let Some(index) = commit_index
        {
            commits[index].files.push(FileChange {
                path: path.into(),
                old: old.into(),
                new: new.into(),
            });
        }
    }
}

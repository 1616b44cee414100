//! What was committed, and by whom.

use super::Git;

/// How many of the commits that changed a folder are looked at for those by others.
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

#[derive(Debug)]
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

/// The ids of two commits.
#[derive(Debug)]
pub struct Tips {
    /// `None` before the first commit.
    pub head: Option<String>,
    pub default_branch: Option<String>,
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
    /// Returns the newest commits by others than `user` that changed `folder`, and reached this
    /// branch in the last `days`. They come newest first, without merges.
    pub fn commits_by_others(
        &self,
        user: Option<&Person>,
        folder: &str,
        days: u32,
        max_count: usize,
    ) -> Option<Vec<LoggedCommit>> {
        let mut commits = self.recent_commits(folder, days)?;
        if let Some(user) = user {
            commits.retain(|commit| !user.is_same_as(&commit.author));
        }
        // Where a shallow clone ends, one commit seems to have added everything.
        if commits.iter().any(|commit| commit.is_root) && self.is_shallow()? {
            commits.retain(|commit| !commit.is_root);
        }
        commits.truncate(max_count);
        let diff = self.raw_diff(folder, &commits)?;
        add_changes(&mut commits, &diff);
        Some(commits)
    }

    /// Lists the commits that changed `folder` and that this branch lacked `days` ago, without
    /// their files. So an old commit counts from when it was merged.
    fn recent_commits(&self, folder: &str, days: u32) -> Option<Vec<LoggedCommit>> {
        let before = format!("--before={days}.days.ago");
        let then =
            self.bounded_text(&["rev-list", "--first-parent", "-1", &before, "HEAD", "--"])?;
        let range = match then.trim() {
            "" => "HEAD".into(),
            commit => format!("{commit}..HEAD"),
        };
        let listed = self.bounded_text(&[
            "rev-list",
            &format!("--max-count={MAX_COMMITS_SEARCHED}"),
            "--no-merges",
            "--full-history",
            "--encoding=UTF-8",
            "--format=%P%x01%an <%ae>%x00",
            &range,
            "--",
            folder,
        ])?;
        Some(listed.split('\0').filter_map(LoggedCommit::parse).collect())
    }

    /// Returns who a commit made here would name as its author.
    pub fn user(&self) -> Option<Person> {
        Person::parse(&self.bounded_text(&["var", "GIT_AUTHOR_IDENT"])?)
    }

    pub(super) fn is_shallow(&self) -> Option<bool> {
        let answer = self.bounded_text(&["rev-parse", "--is-shallow-repository"])?;
        Some(answer != "false\n")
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

    /// Returns where `HEAD` and the default branch stand. Returns `None` if git does not answer.
    pub fn tips(&self) -> Option<Tips> {
        let mut names = vec!["HEAD".to_owned()];
        names.extend(DEFAULT_BRANCHES.map(String::from));
        let mut commits = self.object_ids(&names)?.into_iter();
        Some(Tips {
            head: commits.next()?,
            default_branch: commits.flatten().next(),
        })
    }

    pub fn has_remote(&self) -> bool {
        self.bounded_text(&["remote"])
            .is_some_and(|names| !names.is_empty())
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

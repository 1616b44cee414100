//! What was committed, and by whom.

use super::Git;

const COMMITS_LISTED: &str = "--max-count=500";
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
    /// Either may differ: a host that squashes a pull request puts in its own address.
    fn is(&self, other: &Self) -> bool {
        let same = |one: &str, other: &str| !one.is_empty() && one.eq_ignore_ascii_case(other);
        same(&self.email, &other.email) || same(&self.name, &other.name)
    }

    /// `name <email>`, and whatever follows.
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('<')?;
        Some(Self {
            name: name.trim().into(),
            email: rest.split_once('>')?.0.into(),
        })
    }
}

pub struct Commit {
    pub author: Person,
    pub files: Vec<FileChange>,
    id: String,
    is_root: bool,
}

impl Commit {
    /// `commit ID PARENT`, and behind a mark its author.
    fn parse(listed: &str) -> Option<Self> {
        let (header, author) = listed.split_once('\x01')?;
        let mut ids = header.split_whitespace().skip(1);
        let (id, is_root) = (ids.next()?.into(), ids.next().is_none());
        Some(Self {
            author: Person::parse(author)?,
            files: Vec::new(),
            id,
            is_root,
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
    /// The newest commits by others that changed `folder`, newest first, without merges.
    ///
    /// `git log -- folder` would compare each commit's trees twice, the user's own too, and with
    /// thousands of files in a folder each comparison takes milliseconds.
    pub fn commits_by_others(&self, folder: &str, days: u32, most: usize) -> Option<Vec<Commit>> {
        let since = format!("--since={days}.days.ago");
        let what = [
            "rev-list",
            &since,
            COMMITS_LISTED,
            "--no-merges",
            "--parents",
        ];
        let shape = [
            "--encoding=UTF-8",
            "--format=%x01%an <%ae>%x00",
            "HEAD",
            "--",
        ];
        let listed = self.bounded_text(&[&what[..], &shape].concat())?;
        let mut commits = Vec::from_iter(listed.split('\0').filter_map(Commit::parse));
        if !commits.is_empty()
            && let Some(user) = self.user()
        {
            commits.retain(|commit| !user.is(&commit.author));
        }
        // Where a shallow clone ends, one commit seems to have added everything.
        if commits.iter().any(|commit| commit.is_root)
            && self.bounded_text(&["rev-parse", "--is-shallow-repository"])? != "false\n"
        {
            commits.retain(|commit| !commit.is_root);
        }
        let names = commits
            .iter()
            .map(|it| format!("{0}:./{folder}\n{0}^:./{folder}\n", it.id));
        let trees = self.object_ids(names.collect())?;
        let changed = commits
            .into_iter()
            .zip(trees.chunks_exact(2))
            .filter(|(_, it)| it[0] != it[1]);
        let mut commits = Vec::from_iter(changed.map(|(commit, _)| commit).take(most));

        let what = [
            "diff-tree",
            "--stdin",
            "-r",
            "--root",
            "-M100%",
            "--raw",
            "-z",
            "--relative",
        ];
        let no_commands = ["--no-textconv", "--no-ext-diff", "--", folder];
        let ids = commits
            .iter()
            .map(|commit| format!("{}\n", commit.id))
            .collect();
        let changes = self.answers(&[&what[..], &no_commands].concat(), ids)?;
        add_changes(&mut commits, &String::from_utf8_lossy(&changes));
        Some(commits)
    }

    /// Who a commit made here would name as its author.
    fn user(&self) -> Option<Person> {
        Person::parse(&self.bounded_text(&["var", "GIT_AUTHOR_IDENT"])?)
    }

    /// The newest commits that changed one file, newest first.
    pub fn commits_of(&self, path: &str, most: usize) -> Vec<String> {
        let args = [
            "rev-list",
            &format!("--max-count={most}"),
            "HEAD",
            "--",
            path,
        ];
        self.bounded_text(&args)
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    }

    /// A file's object in `HEAD` and on the default branch, unless they are one, or there is no
    /// such branch. The second is `None` where that branch lacks the file.
    pub fn departure_from_default(&self, path: &str) -> Option<(String, Option<String>)> {
        let revisions = ["HEAD"].into_iter().chain(DEFAULT_BRANCHES);
        let input = revisions
            .map(|it| format!("{it}\n{it}:./{path}\n"))
            .collect();
        let objects = self.object_ids(input)?;
        let mut revisions = objects.chunks_exact(2);
        let own = revisions.next()?[1].clone()?;
        let default = revisions.find(|revision| revision[0].is_some())?[1].clone();
        (default.as_ref() != Some(&own)).then_some((own, default))
    }
}

/// Reads `diff-tree --stdin --raw -z`: a commit's id, and then its changes.
fn add_changes(commits: &mut [Commit], changes: &str) {
    let (mut current, mut words) = (None, changes.split('\0'));
    while let Some(word) = words.next() {
        let [_, _, old, new, status] = word.split(' ').collect::<Vec<_>>()[..] else {
            current = commits.iter().position(|commit| commit.id == word);
            continue;
        };
        // A rename has two paths, and changes no content.
        let path = words.nth(usize::from(status.starts_with('R')));
        if let (Some(at), Some(path), "A" | "M") = (current, path, status) {
            let change = FileChange {
                path: path.into(),
                old: old.into(),
                new: new.into(),
            };
            commits[at].files.push(change);
        }
    }
}

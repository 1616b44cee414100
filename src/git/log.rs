//! What was committed, and by whom.

use super::{Git, bounded};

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
    pub email: String,
}

impl Person {
    /// Either may differ: a host that squashes a pull request puts in its own address.
    pub fn is(&self, other: &Self) -> bool {
        let same = |one: &str, other: &str| !one.is_empty() && one.eq_ignore_ascii_case(other);
        same(&self.email, &other.email) || same(&self.name, &other.name)
    }

    /// `name <email>`, and whatever follows.
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once('<')?;
        Some(Self { name: name.trim().into(), email: rest.split_once('>')?.0.into() })
    }
}

pub struct Commit {
    pub author: Person,
    pub files: Vec<FileChange>,
    is_root: bool,
}

/// A file that was added or changed, with its object before and after.
pub struct FileChange {
    pub path: String,
    /// All zeros, which name no object, for a new file.
    pub old: String,
    pub new: String,
}

impl Git<'_> {
    /// Who a commit made here would name as its author.
    pub fn user(&self) -> Option<Person> {
        Person::parse(&self.bounded_text(&["var", "GIT_AUTHOR_IDENT"])?)
    }

    /// The newest commits that changed `folder`, newest first, without merges.
    pub fn recent_commits(&self, folder: &str, days: u32, most: usize) -> Vec<Commit> {
        let (since, most) = (format!("--since={days}.days.ago"), format!("--max-count={most}"));
        let what = ["log", &since, &most, "--no-merges", "--root", "--no-follow", "-M100%"];
        let shape = ["--format=%x01%P%x01%an <%ae>", "--raw", "-z", "--no-abbrev", "--relative"];
        let plain = ["--encoding=UTF-8", "--no-color", "--no-notes", "--ignore-submodules=all"];
        let no_commands = ["--no-show-signature", "--no-textconv", "--no-ext-diff"];
        let args = [&what[..], &shape, &plain, &no_commands, &["HEAD", "--", folder]].concat();
        let mut commits = parse_log(&self.bounded_text(&args).unwrap_or_default());
        // Where a shallow clone ends, one commit seems to have added everything.
        if commits.iter().any(|commit| commit.is_root)
            && self.bounded_text(&["rev-parse", "--is-shallow-repository"]).as_deref()
                != Some("false\n")
        {
            commits.retain(|commit| !commit.is_root);
        }
        commits
    }

    /// The newest commits that changed one file, newest first.
    pub fn commits_of(&self, path: &str, most: usize) -> Vec<String> {
        let args = ["rev-list", &format!("--max-count={most}"), "HEAD", "--", path];
        self.bounded_text(&args).unwrap_or_default().lines().map(String::from).collect()
    }

    /// A file's object in `HEAD` and on the default branch, unless they are one, or there is no
    /// such branch. The second is `None` where that branch lacks the file.
    pub fn departure_from_default(&self, path: &str) -> Option<(String, Option<String>)> {
        let revisions = ["HEAD"].into_iter().chain(DEFAULT_BRANCHES);
        let input = revisions.map(|it| format!("{it}\n{it}:./{path}\n")).collect();
        let listed =
            bounded::output(self.command(&["cat-file", "--batch-check=%(objectname)"]), input)?;
        let objects: Vec<Option<String>> = (String::from_utf8_lossy(&listed).lines())
            .map(|line| (!line.contains(' ')).then(|| line.into()))
            .collect();
        let mut revisions = objects.chunks_exact(2);
        let own = revisions.next()?[1].clone()?;
        let default = revisions.find(|revision| revision[0].is_some())?[1].clone();
        (default.as_ref() != Some(&own)).then_some((own, default))
    }

    /// The content of each object or `revision:./path`, in order, from one process. It is `None`
    /// for what is no file, and for the last ones when they are too much together.
    pub fn blobs(&self, names: &[String]) -> Vec<Option<Vec<u8>>> {
        let line =
            |name: &String| if name.contains('\n') { "\n".into() } else { format!("{name}\n") };
        let input: String = names.iter().map(line).collect();
        let command = self.command(&["cat-file", "--batch=%(objecttype) %(objectsize)"]);
        let output = (!names.is_empty()).then(|| bounded::output(command, input)).flatten();
        let mut rest = output.as_deref().unwrap_or_default();
        names.iter().map(|_| take_blob(&mut rest)).collect()
    }

    pub(super) fn bounded_text(&self, args: &[&str]) -> Option<String> {
        let bytes = bounded::output(self.command(args), String::new())?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn take_blob(rest: &mut &[u8]) -> Option<Vec<u8>> {
    let (header, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
    *rest = after;
    let (kind, size) = str::from_utf8(header).ok()?.trim_end().rsplit_once(' ')?;
    let size: usize = size.parse().ok()?;
    *rest = after.get(size + 1..).unwrap_or_default();
    after.get(..size).filter(|_| kind == "blob").map(Vec::from)
}

fn parse_log(log: &str) -> Vec<Commit> {
    let (mut commits, mut words) = (Vec::<Commit>::new(), log.split('\0'));
    while let Some(word) = words.next().map(str::trim_start) {
        if let Some((parents, author)) =
            word.strip_prefix('\x01').and_then(|it| it.split_once('\x01'))
        {
            let Some(author) = Person::parse(author) else { break };
            commits.push(Commit { author, files: Vec::new(), is_root: parents.is_empty() });
        } else if let [_, _, old, new, status] = word.split(' ').collect::<Vec<_>>()[..] {
            // A rename has two paths, and changes no content.
            let path = words.nth(usize::from(status.starts_with('R')));
            if let (Some(commit), Some(path), "A" | "M") = (commits.last_mut(), path, status) {
                commit.files.push(FileChange {
                    path: path.into(),
                    old: old.into(),
                    new: new.into(),
                });
            }
        }
    }
    commits
}

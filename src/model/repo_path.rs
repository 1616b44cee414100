//! The one answer to "is this path in the project?".

use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

/// A path within the project, relative to its root, with no `.` or `..` in it.
///
/// It displays with forward slashes on every system. The root itself is the empty path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RepoPath(PathBuf);

/// How [`RepoPath::resolve`] treats symbolic links, and with them `..` and missing files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkPolicy {
    /// Takes the path below the root as it is spelled, so the file need not exist. Refuses `..`.
    Ignore,
    /// Refuses a link below the root, and `..`. The file must exist. The answer does not tell
    /// what exists outside the root, other than a link to the root itself.
    Refuse,
    /// Follows links and `..` as the system does. The file must exist.
    Follow,
    /// Like `Follow`, but the path may end in names that do not exist yet. A dangling link is
    /// refused, since a write would go through it.
    FollowAllowingNew,
    /// Follows only links that stay inside, and reads `..` by its spelling. The file must exist.
    /// Every failure is `Outside`, so that the answer does not tell what exists out there.
    FollowInside,
}

/// Why a path is not a [`RepoPath`].
#[derive(Debug)]
pub enum RepoPathError {
    Outside,
    /// It has a `..` where the policy allows none.
    ParentDir,
    /// It is, or leads through, a symbolic link, and the policy allows none.
    Symlink,
    /// It does not exist, or cannot be looked up.
    Io(io::Error),
}

type Resolved = Result<PathBuf, RepoPathError>;

impl RepoPath {
    /// Returns where `path` is within `root`. A relative `path` starts at `root`.
    ///
    /// `root` is canonical. An absolute `path` may reach it through a symbolic link, under every
    /// policy but [`LinkPolicy::FollowInside`].
    pub fn resolve(root: &Path, path: &Path, links: LinkPolicy) -> Result<Self, RepoPathError> {
        let abs_path = root.join(path);
        let relative = match links {
            LinkPolicy::Ignore => as_spelled(root, &abs_path),
            LinkPolicy::Refuse => without_links(root, &abs_path),
            LinkPolicy::Follow => follow_links(root, &abs_path),
            LinkPolicy::FollowAllowingNew => follow_existing_part(root, &abs_path),
            LinkPolicy::FollowInside => follow_links_inside(root, &abs_path),
        }?;
        // Rebuilding it drops a trailing separator.
        Ok(Self(relative.components().collect()))
    }

    pub fn is_root(&self) -> bool {
        self.0.as_os_str().is_empty()
    }

    /// Returns the path to open. Unlike the displayed form, it keeps names that are not UTF-8.
    pub fn abs_path(&self, root: &Path) -> PathBuf {
        root.components().chain(self.0.components()).collect()
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter().map(|name| name.to_string_lossy()).collect();
        f.write_str(&names.join("/"))
    }
}

fn as_spelled(root: &Path, abs_path: &Path) -> Resolved {
    if has_parent_dir(abs_path) {
        return Err(RepoPathError::ParentDir);
    }
    if abs_path.starts_with(root) {
        return strip_root(root, abs_path);
    }
    let alias = find_root_alias(root, abs_path).ok_or(RepoPathError::Outside)?;
    strip_root(alias, abs_path)
}

/// Returns the shortest start of `abs_path` that leads to `root` through a symbolic link.
fn find_root_alias<'a>(root: &Path, abs_path: &'a Path) -> Option<&'a Path> {
    // On Windows, looking up `\\host\share` logs in to that host, and a cloned file can name one.
    if is_network_path(abs_path) && !is_network_path(root) {
        return None;
    }
    abs_path
        .ancestors()
        .filter(|ancestor| dunce::canonicalize(ancestor).is_ok_and(|real| real == root))
        .last()
}

fn is_network_path(path: &Path) -> bool {
    use std::path::Prefix::{Disk, VerbatimDisk};
    match path.components().next() {
        Some(Component::Prefix(prefix)) => !matches!(prefix.kind(), Disk(_) | VerbatimDisk(_)),
        _ => false,
    }
}

/// Walks down from `root`, and stops at the first link without following it.
fn without_links(root: &Path, abs_path: &Path) -> Resolved {
    let relative = as_spelled(root, abs_path)?;
    let mut current = root.to_path_buf();
    for name in &relative {
        current.push(name);
        let metadata = current.symlink_metadata().map_err(RepoPathError::Io)?;
        if metadata.is_symlink() {
            return Err(RepoPathError::Symlink);
        }
    }
    Ok(relative)
}

fn follow_links(root: &Path, abs_path: &Path) -> Resolved {
    // Not `dunce`, which would spell a short root and a long path differently on Windows.
    let real_root = root.canonicalize().map_err(RepoPathError::Io)?;
    let real_path = abs_path.canonicalize().map_err(RepoPathError::Io)?;
    strip_root(&real_root, &real_path)
}

fn follow_existing_part(root: &Path, abs_path: &Path) -> Resolved {
    let existing = abs_path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())
        .ok_or(RepoPathError::Outside)?;
    let new_part = strip_root(existing, abs_path)?;
    if has_parent_dir(&new_part) {
        return Err(RepoPathError::ParentDir);
    }
    Ok(follow_links(root, existing)?.join(new_part))
}

fn follow_links_inside(root: &Path, abs_path: &Path) -> Resolved {
    // If the system settled `..`, then `../x/../project` would tell whether x exists.
    let spelled = strip_root(root, &collapse_parent_dirs(abs_path))?;
    // A name at a time, so that no link leads out and back in.
    let mut current = root.to_path_buf();
    for name in &spelled {
        current = match dunce::canonicalize(current.join(name)) {
            Ok(real) if real.starts_with(root) => real,
            _ => return Err(RepoPathError::Outside),
        };
    }
    strip_root(root, &current)
}

/// Removes each `..` along with the name before it, without asking the file system.
pub fn collapse_parent_dirs(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            collapsed.pop();
        } else {
            collapsed.push(component);
        }
    }
    collapsed
}

fn has_parent_dir(path: &Path) -> bool {
    path.components().any(|part| part == Component::ParentDir)
}

fn strip_root(root: &Path, abs_path: &Path) -> Resolved {
    match abs_path.strip_prefix(root) {
        Ok(relative) => Ok(relative.to_path_buf()),
        Err(_) => Err(RepoPathError::Outside),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::LinkPolicy::{Follow, FollowAllowingNew, FollowInside, Ignore, Refuse};
    use super::*;

    /// Makes `project/` and its surroundings in a temporary folder, and returns that folder too.
    fn fixture() -> (tempfile::TempDir, PathBuf) {
        let temp = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(temp.path()).unwrap();
        for file in ["project/src/a.rs", "project-2/a.rs", "other/a.rs"] {
            fs::create_dir_all(base.join(file).parent().unwrap()).unwrap();
            fs::write(base.join(file), "").unwrap();
        }
        for (link, target) in [
            ("alias", "project"),
            ("other/back", "../project"),
            ("project/in", "src"),
            ("project/out", "../other"),
            ("project/dangling", "../other/new.rs"),
        ] {
            symlink(target, base.join(link)).unwrap();
        }
        (temp, base)
    }

    #[test]
    fn each_policy_treats_links_parent_dirs_and_new_files_in_its_own_way() {
        const A: &str = "src/a.rs";
        const OUT: &str = "<outside>";
        const DOTS: &str = "<parent dir>";
        const LINK: &str = "<symlink>";
        const IO: &str = "<io>";
        const NEW: &str = "src/new/b.rs";
        let (_temp, base) = fixture();
        let root = base.join("project");
        let policies = [Ignore, Refuse, Follow, FollowAllowingNew, FollowInside];
        for (path, expected) in [
            ("src/a.rs", [A; 5]),
            ("./src//./a.rs", [A; 5]),
            ("src/", ["src"; 5]),
            (".", [""; 5]),
            ("BASE/project/src/a.rs", [A; 5]),
            ("BASE/project-2/a.rs", [OUT; 5]),
            ("BASE/other/new.rs", [OUT, OUT, IO, OUT, OUT]),
            ("BASE/alias/src/a.rs", [A, A, A, A, OUT]),
            ("BASE/alias/src/new/b.rs", [NEW, IO, IO, NEW, OUT]),
            ("src/new/b.rs", [NEW, IO, IO, NEW, OUT]),
            ("src/../src/a.rs", [DOTS, DOTS, A, A, A]),
            ("../other/../project/src/a.rs", [DOTS, DOTS, A, A, A]),
            ("../none/../project/src/a.rs", [DOTS, DOTS, IO, DOTS, A]),
            ("../other/a.rs", [DOTS, DOTS, OUT, OUT, OUT]),
            ("in/a.rs", ["in/a.rs", LINK, A, A, A]),
            ("out/a.rs", ["out/a.rs", LINK, OUT, OUT, OUT]),
            ("out/new.rs", ["out/new.rs", LINK, IO, OUT, OUT]),
            ("out/back/src", ["out/back/src", LINK, "src", "src", OUT]),
            ("dangling", ["dangling", LINK, IO, IO, OUT]),
        ] {
            let path = PathBuf::from(path.replace("BASE", base.to_str().unwrap()));
            let answers = policies.map(|links| match RepoPath::resolve(&root, &path, links) {
                Ok(resolved) => resolved.to_string(),
                Err(RepoPathError::Outside) => OUT.into(),
                Err(RepoPathError::ParentDir) => DOTS.into(),
                Err(RepoPathError::Symlink) => LINK.into(),
                Err(RepoPathError::Io(_)) => IO.into(),
            });
            assert_eq!(answers, expected, "{}", path.display());
        }
    }

    #[test]
    fn the_root_is_the_empty_path() {
        let (_temp, base) = fixture();
        let root = base.join("project");
        let resolved = RepoPath::resolve(&root, &base.join("alias"), Ignore).unwrap();
        assert!(resolved.is_root());
        assert_eq!(resolved.abs_path(&root).as_os_str(), root.as_os_str());
    }
}
